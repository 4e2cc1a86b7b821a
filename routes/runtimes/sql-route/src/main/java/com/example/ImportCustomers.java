package com.example;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.DuplicateKeyProcessor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.apache.camel.model.dataformat.CsvDataFormat;
import org.postgresql.ds.PGSimpleDataSource;

/** A camel-sql route that imports CSV files. It used to end in {@code to(INSERT)}, and failed on the first duplicate. */
public class ImportCustomers extends RouteBuilder {
    static final String INSERT = "sql:insert into customers (id, note) values (cast(:#id as int), :#note)";

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().addRoutesBuilder(new Warehouse());
        main.configure().addRoutesBuilder(new ImportCustomers());
        main.run(arguments);
    }

    @Override
    public void configure() {
        CsvDataFormat csv = new CsvDataFormat();
        csv.setUseMaps("true");

        from("file:in?moveFailed=.failed")
                .routeId("import")
                .unmarshal(csv)
                .process(DuplicateKeyProcessor.around(INSERT + "?batch=true&dataSource=#warehouse")
                        .strategy(InsertConflictStrategy.SKIP)
                        .build());
    }

    /** Binds the database, in whose place a test binds H2. */
    private static final class Warehouse extends RouteBuilder {
        @Override
        public void configure() {
            PGSimpleDataSource warehouse = new PGSimpleDataSource();
            warehouse.setUrl(getContext().resolvePropertyPlaceholders("{{warehouse.url}}"));
            warehouse.setUser(getContext().resolvePropertyPlaceholders("{{warehouse.user}}"));
            warehouse.setPassword(getContext().resolvePropertyPlaceholders("{{warehouse.password}}"));
            bindToRegistry("warehouse", warehouse);
        }
    }
}
