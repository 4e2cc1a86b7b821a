package com.example;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.DuplicateKeyProcessor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.apache.camel.model.dataformat.CsvDataFormat;
import org.postgresql.ds.PGSimpleDataSource;

/** A camel-sql route that imports CSV files. It used to end in {@code to(INSERT)}, and failed on the first duplicate. */
public class ImportCustomers extends RouteBuilder {
    private static final String INSERT =
            "sql:insert into customers (id, note) values (cast(:#id as int), :#note)?batch=true";

    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().addRoutesBuilder(new ImportCustomers());
        main.run(arguments);
    }

    @Override
    public void configure() {
        PGSimpleDataSource warehouse = new PGSimpleDataSource();
        warehouse.setUrl(getContext().resolvePropertyPlaceholders("{{warehouse.url}}"));
        warehouse.setUser(getContext().resolvePropertyPlaceholders("{{warehouse.user}}"));
        warehouse.setPassword(getContext().resolvePropertyPlaceholders("{{warehouse.password}}"));
        bindToRegistry("warehouse", warehouse);
        CsvDataFormat csv = new CsvDataFormat();
        csv.setUseMaps("true");

        from("file:in")
                .unmarshal(csv)
                .process(DuplicateKeyProcessor.around(INSERT + "&dataSource=#warehouse")
                        .table("customers")
                        .keyColumns("id")
                        .strategy(InsertConflictStrategy.SKIP)
                        .build());
    }
}
