package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The selected tables as the log last described them, for Debezium's decoder. Debezium's own store builds a Kafka Connect schema
 * for each description, and drops tables whose names it misreads.
 */
final class LoggedTables extends PostgresSchema {
    private final DebeziumOptions options;
    private final Renames renames;
    private final Map<Integer, Table> byRelation = new HashMap<>();
    private final Map<String, Table> byName = new HashMap<>();

    @SuppressWarnings("unchecked") // Debezium's naming strategy is a raw type
    LoggedTables(CdcSourceTaskContext<PostgresConnectorConfig> context, DebeziumOptions options, Renames renames) {
        super(
                context,
                null,
                context.getConfig().getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY),
                null,
                new CustomConverterRegistry(List.of()));
        this.options = options;
        this.renames = renames;
    }

    @Override
    public void applySchemaChangesForTable(int relation, Table table) {
        TableId id = table.id();
        Table earlier = byRelation.remove(relation);
        if (earlier != null && !earlier.id().equals(id)) {
            renames.add(PostgresEvents.repair(earlier.id().schema()) + "."
                    + PostgresEvents.repair(earlier.id().table()));
        }
        if (options.selects(PostgresEvents.repair(id.schema()), PostgresEvents.repair(id.table()))) {
            byRelation.put(relation, table);
            byName.put(id.toDoubleQuotedString(), table);
        }
    }

    @Override
    public @Nullable Table tableFor(int relation) {
        return byRelation.get(relation);
    }

    @Override
    public @Nullable Table tableFor(TableId id) {
        return named(id.toDoubleQuotedString());
    }

    /** By the quoted name that a message gives. It is the same object until the log describes the table again. */
    @Nullable
    Table named(String quoted) {
        return byName.get(quoted);
    }
}
