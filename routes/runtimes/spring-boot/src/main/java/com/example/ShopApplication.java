package com.example;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Replicates PostgreSQL into the DataSource that Spring Boot has set up. */
@SpringBootApplication
public class ShopApplication extends RouteBuilder {
    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }

    @Override
    public void configure() {
        from("bactrian:debezium-postgres:shop?databaseHostname={{source.host}}&databasePort={{source.port:5432}}"
                        + "&databaseUser={{source.user}}&databasePassword=RAW({{source.password}})"
                        + "&databaseDbname={{source.database}}")
                .routeId("shop")
                .to("bactrian:jdbc:dataSource?entity.public.customers.insertConflictStrategy=SKIP"
                        + "&entity.public.payments.insertConflictStrategy=FAIL");
    }
}
