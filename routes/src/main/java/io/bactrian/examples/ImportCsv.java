package io.bactrian.examples;

import com.zaxxer.hikari.HikariDataSource;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.DuplicateKeyProcessor;
import org.apache.camel.builder.RouteBuilder;

/** An ordinary route with no change source: it imports CSV files, and keeps the customers that the table already has. */
public final class ImportCsv extends RouteBuilder {
    @Override
    public void configure() {
        HikariDataSource warehouse = new HikariDataSource();
        warehouse.setJdbcUrl(getContext().resolvePropertyPlaceholders("{{warehouse.url}}"));
        warehouse.setUsername(getContext().resolvePropertyPlaceholders("{{warehouse.user}}"));
        warehouse.setPassword(getContext().resolvePropertyPlaceholders("{{warehouse.password}}"));

        from("file:{{import.folder}}?moveFailed=.failed&charset=UTF-8")
                .unmarshal(dataFormat()
                        .csv()
                        .useOrderedMaps(true)
                        .delimiter(",")
                        .ignoreSurroundingSpaces(true)
                        .allowMissingColumnNames(true)
                        .end())
                .process(DuplicateKeyProcessor.into(warehouse)
                        .table("customers")
                        .strategy(InsertConflictStrategy.SKIP)
                        .build())
                .log("${header.CamelBactrianInserted} inserted, skipped ${header.CamelBactrianSkippedKeys}");
    }
}
