package io.bactrian.camel.internal.source.postgres;

import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import java.time.Duration;
import java.util.Map;
import org.postgresql.core.Oid;

/**
 * Debezium's task, made to hand on each value as the text that the server sent. Its own parsing comes before any
 * converter, and loses a {@code timetz}'s offset and the date {@code infinity}, among others. The decoder chooses a parser by
 * asking the type registry for a column's type by name, so this task gives it a registry that always answers "text".
 */
final class TextTask extends PostgresConnectorTask {
    static void configure(Map<String, String> properties) {
        // Only a column's default can fail to convert now, and defaults are not used.
        properties.putAll(Map.of(
                "converters",
                "text",
                "text.type",
                TextConverter.class.getName(),
                "include.unknown.datatypes",
                "true",
                "event.converting.failure.handling.mode",
                "skip"));
    }

    @Override
    protected ReplicationConnection buildReplicationConnection(
            PostgresConnection connection, PostgresSchema schema, PostgresConnectorConfig config) {
        Configuration settings = Configuration.from(context.configs());
        TypeRegistry allText = new TypeRegistry(connection) {
            @Override
            public PostgresType get(String name) {
                return get(Oid.TEXT);
            }
        };
        return ReplicationConnection.builder(config)
                .withSlot(config.slotName())
                .withPublication(settings.getString("publication.name"))
                .withTableFilter(config.getTableFilters())
                .withPublicationAutocreateMode(PostgresConnectorConfig.AutoCreateMode.DISABLED)
                .withPlugin(PostgresConnectorConfig.LogicalDecoder.PGOUTPUT)
                .dropSlotOnClose(false)
                .streamParams(settings.getString("slot.stream.params"))
                .statusUpdateInterval(Duration.ofMillis(settings.getLong("status.update.interval.ms")))
                .withTypeRegistry(allText)
                .withSchema(schema)
                .jdbcMetadataConnection(connection)
                .build();
    }
}
