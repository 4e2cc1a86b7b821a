package io.bactrian.examples;

import com.zaxxer.hikari.HikariDataSource;
import org.apache.camel.builder.RouteBuilder;

/** Replicates PostgreSQL into a SQL database, with one strategy for each table. */
public final class Strategies extends RouteBuilder {
    @Override
    public void configure() {
        HikariDataSource warehouse = new HikariDataSource();
        warehouse.setJdbcUrl(getContext().resolvePropertyPlaceholders("{{warehouse.url}}"));
        warehouse.setUsername(getContext().resolvePropertyPlaceholders("{{warehouse.user}}"));
        warehouse.setPassword(getContext().resolvePropertyPlaceholders("{{warehouse.password}}"));
        bindToRegistry("warehouse", warehouse);

        from("bactrian:debezium-postgres:shop?databaseHostname={{source.host}}&databasePort={{source.port:5432}}"
                        + "&databaseUser={{source.user}}&databasePassword=RAW({{source.password}})"
                        + "&databaseDbname={{source.database}}")
                .routeId("shop-java")
                .to("bactrian:jdbc:warehouse?insertConflictStrategy=UPSERT"
                        + "&entity.public.customers.insertConflictStrategy=SKIP"
                        + "&entity.public.payments.insertConflictStrategy=FAIL");
    }
}
