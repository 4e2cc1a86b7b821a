package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.debezium.config.Configuration;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.postgresql.core.Oid;

/**
 * Debezium's task, made to hand on each value as the text that the server sent. Its own parsing loses a {@code timetz}'s
 * offset and the date {@code infinity}, among others. The decoder chooses a parser by asking the type registry for a
 * column's type by name, so this task gives it a registry that always answers "text".
 *
 * <p>The decoded messages go to a tap. Building Kafka Connect's records from them would take most of the reader's time.
 */
final class TextTask extends PostgresConnectorTask {
    private final DebeziumOptions options;
    private final PostgresCatalog catalog;
    private final Renames renames;
    private final Function<LoggedTables, TappedConnection.Tap> taps;

    TextTask(
            DebeziumOptions options,
            PostgresCatalog catalog,
            Renames renames,
            Function<LoggedTables, TappedConnection.Tap> taps) {
        this.options = options;
        this.catalog = catalog;
        this.renames = renames;
        this.taps = taps;
    }

    @Override
    protected ReplicationConnection buildReplicationConnection(
            PostgresConnection connection, PostgresSchema schema, PostgresConnectorConfig config) {
        Configuration settings = Configuration.from(context.configs());
        TypeRegistry allText = new TypeRegistry(connection) {
            private final PostgresType text = get(Oid.TEXT);

            @Override
            public PostgresType get(String name) {
                return text != null ? text : get(Oid.TEXT); // the superclass's constructor asks too
            }
        };
        // The decoder warns of each column that it selects and was told nothing about.
        PostgresConnectorConfig noColumns = new PostgresConnectorConfig(
                settings.edit().with("column.exclude.list", ".*").build());
        LoggedTables tables =
                new LoggedTables(new CdcSourceTaskContext<>(settings, config, Map.of()), options, renames);
        ReplicationConnection replication = ReplicationConnection.builder(noColumns)
                .withSlot(config.slotName())
                .withPublication(settings.getString("publication.name"))
                .withTableFilter(config.getTableFilters())
                .withPublicationAutocreateMode(PostgresConnectorConfig.AutoCreateMode.DISABLED)
                .withPlugin(PostgresConnectorConfig.LogicalDecoder.PGOUTPUT)
                .dropSlotOnClose(false)
                .streamParams(settings.getString("slot.stream.params"))
                .statusUpdateInterval(Duration.ofMillis(settings.getLong("status.update.interval.ms")))
                .withTypeRegistry(allText)
                .withSchema(tables)
                .jdbcMetadataConnection(new KnownKeys(connection, catalog))
                .build();
        return new TappedConnection(replication, taps.apply(tables));
    }
}
