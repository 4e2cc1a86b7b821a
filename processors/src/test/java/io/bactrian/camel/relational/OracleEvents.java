package io.bactrian.camel.relational;

import io.bactrian.sources.internal.oracle.OracleSource;
import io.bactrian.sources.internal.oracle.UnmergedLobEvents;
import io.bactrian.sources.internal.relational.CheckedConverters;
import io.debezium.config.CommonConnectorConfig;
import io.debezium.config.Configuration;
import io.debezium.connector.common.CdcSourceTaskContext;
import io.debezium.connector.oracle.OracleConnection;
import io.debezium.connector.oracle.OracleConnectorConfig;
import io.debezium.connector.oracle.OracleDatabaseSchema;
import io.debezium.connector.oracle.OracleValueConverters;
import io.debezium.connector.oracle.StreamingAdapter.TableNameCaseSensitivity;
import io.debezium.connector.oracle.antlr.OracleDdlParser;
import io.debezium.pipeline.txmetadata.TransactionStatus;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.DefaultValueConverter;
import io.debezium.relational.RelationalChangeRecordEmitter;
import io.debezium.relational.TableSchema;
import io.debezium.relational.TableSchemaBuilder;
import io.debezium.relational.Tables;
import io.debezium.relational.history.MemorySchemaHistory;
import io.debezium.relational.mapping.ColumnMappers;
import io.debezium.schema.SchemaFactory;
import io.debezium.schema.SchemaNameAdjuster;
import io.debezium.schema.SchemaTopicNamingStrategy;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The records that Debezium's Oracle connector makes for one table. Its own DDL parser, converters and schemas make them,
 * under a task's properties, of values as LogMiner spells them.
 */
final class OracleEvents {
    private final OracleConnectorConfig config;
    private final OracleValueConverters converters;
    private final Tables tables = new Tables();
    private TableSchema table;
    String commitScn = "0";

    OracleEvents(Map<String, String> properties) throws SQLException {
        config = new OracleConnectorConfig(Configuration.from(properties));
        try (OracleConnection connection = new OracleConnection(config)) {
            converters = new OracleValueConverters(config, connection);
        }
    }

    private CustomConverterRegistry checked() {
        return new CheckedConverters(() -> converters, OracleSource::exact);
    }

    /** The connector's schema of the table, with Bactrian's switch. */
    OracleDatabaseSchema schema(Map<String, String> properties) {
        Configuration given = Configuration.from(properties)
                .edit()
                .with("schema.history.internal", MemorySchemaHistory.class.getName())
                .build();
        OracleConnectorConfig own = new OracleConnectorConfig(given);
        OracleDatabaseSchema schema = new OracleDatabaseSchema(
                own,
                converters,
                DefaultValueConverter.passthrough(),
                SchemaNameAdjuster.NO_OP,
                own.getTopicNamingStrategy(CommonConnectorConfig.TOPIC_NAMING_STRATEGY),
                TableNameCaseSensitivity.SENSITIVE,
                false,
                checked(),
                new CdcSourceTaskContext<>(given, own, Map.of()));
        UnmergedLobEvents.enable(schema);
        schema.refresh(tables.forTable(table.id()));
        return schema;
    }

    /** Applies a statement to the table, and gives its record. */
    SourceRecord ddl(String statement, Map<String, ?> offset) {
        OracleDdlParser parser = new OracleDdlParser(true, false, false, converters, Tables.TableFilter.includeAll());
        parser.setCurrentDatabase("PDB");
        parser.setCurrentSchema("SHOP");
        parser.parse(statement, tables);
        table = new TableSchemaBuilder(
                        converters,
                        SchemaNameAdjuster.NO_OP,
                        checked(),
                        config.getSourceInfoStructMaker().schema(),
                        config.getFieldNamer(),
                        false)
                .create(
                        SchemaTopicNamingStrategy.create(config),
                        tables.forTable(tables.tableIds().iterator().next()),
                        null,
                        ColumnMappers.create(config),
                        null);
        Schema schema = SchemaBuilder.struct()
                .field("source", config.getSourceInfoStructMaker().schema())
                .field("ddl", Schema.OPTIONAL_STRING_SCHEMA)
                .field("tableChanges", SchemaBuilder.array(Schema.STRING_SCHEMA).build());
        return record(new Struct(schema).put("source", source(null)).put("ddl", statement), offset);
    }

    private Struct source(String transaction) {
        return new Struct(config.getSourceInfoStructMaker().schema())
                .put("version", "3")
                .put("connector", "oracle")
                .put("name", "shop")
                .put("ts_ms", 1L)
                .put("db", "PDB")
                .put("schema", "SHOP")
                .put("table", table.id().table())
                .put("txId", transaction)
                .put("commit_scn", commitScn);
    }

    SourceRecord read(Object[] row) {
        return record(
                table.getEnvelopeSchema().read(table.valueFromColumnData(row), source(null), Instant.EPOCH), Map.of());
    }

    SourceRecord insert(String transaction, Object[] row) {
        return record(
                table.getEnvelopeSchema().create(table.valueFromColumnData(row), source(transaction), Instant.EPOCH),
                Map.of());
    }

    SourceRecord update(String transaction, Object[] before, Object[] after) {
        return record(
                table.getEnvelopeSchema()
                        .update(
                                table.valueFromColumnData(before),
                                table.valueFromColumnData(after),
                                source(transaction),
                                Instant.EPOCH),
                Map.of());
    }

    SourceRecord delete(String transaction, Object[] row) {
        return record(
                table.getEnvelopeSchema().delete(table.valueFromColumnData(row), source(transaction), Instant.EPOCH),
                Map.of());
    }

    List<SourceRecord> changeKey(String transaction, Object[] before, Object[] after) {
        SourceRecord delete = delete(transaction, before);
        delete.headers()
                .add(
                        RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD,
                        table.keyFromColumnData(after),
                        table.keySchema());
        SourceRecord insert = insert(transaction, after);
        insert.headers()
                .add(
                        RelationalChangeRecordEmitter.PK_UPDATE_OLDKEY_FIELD,
                        table.keyFromColumnData(before),
                        table.keySchema());
        return List.of(delete, insert);
    }

    SourceRecord truncate(String transaction) {
        return record(table.getEnvelopeSchema().truncate(source(transaction), Instant.EPOCH), Map.of());
    }

    static SourceRecord boundary(TransactionStatus status, Map<String, ?> offset) {
        return record(
                new Struct(SchemaFactory.get().transactionValueSchema(SchemaNameAdjuster.NO_OP))
                        .put("status", status.name()),
                offset);
    }

    static SourceRecord heartbeat(Map<String, ?> offset) {
        return record(new Struct(SchemaFactory.get().heartbeatValueSchema(SchemaNameAdjuster.NO_OP)), offset);
    }

    private static SourceRecord record(Struct value, Map<String, ?> offset) {
        return new SourceRecord(Map.of(), offset, "topic", value.schema(), value);
    }
}
