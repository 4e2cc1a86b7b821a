package io.bactrian.examples;

import com.zaxxer.hikari.HikariDataSource;
import io.bactrian.ChangeBatch;
import java.util.Locale;
import org.apache.camel.builder.RouteBuilder;

/** Leaves a table and a column out, and changes a value on the way. */
public final class ChangeRows extends RouteBuilder {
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
                .routeId("cleaned")
                .transform()
                .body(
                        ChangeBatch.class,
                        batch -> batch.filter(change -> !change.entity().equals("public.payments"))
                                .mapRows(
                                        "public.customers",
                                        row -> row.without("region")
                                                .map(
                                                        "note",
                                                        note -> note.toString().toUpperCase(Locale.ROOT))))
                .to("bactrian:jdbc:warehouse");
    }
}
