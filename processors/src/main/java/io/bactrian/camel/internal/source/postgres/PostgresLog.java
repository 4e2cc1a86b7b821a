package io.bactrian.camel.internal.source.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Transaction;
import io.bactrian.camel.internal.source.DebeziumTask;
import io.bactrian.camel.internal.source.Log;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** PostgreSQL's log, as Debezium's connector streams it. */
final class PostgresLog implements Log {
    private final PostgresEvents events;
    private final DebeziumTask task;
    private @Nullable Transaction transaction;

    PostgresLog(PostgresConnector connector, PostgresCatalog catalog, String position) {
        Map<String, PostgresTable> tables = catalog.byEntity();
        this.events = new PostgresEvents(connector.options(), catalog, tables);
        Map<String, String> properties = connector.options().taskProperties(connector.slot);
        properties.putAll(Map.of(
                "plugin.name",
                "pgoutput",
                "slot.name",
                connector.slot,
                "publication.name",
                connector.publication,
                "publication.autocreate.mode",
                "disabled",
                "slot.max.retries",
                "0",
                "lsn.flush.mode",
                "connector",
                "message.prefix.exclude.list",
                ".*",
                "driver.options",
                connector.sessionOptions()));
        properties.keySet().removeAll(List.of("database.options", "message.prefix.include.list"));
        properties.put(
                "status.update.interval.ms",
                connector.options().given("status.update.interval.ms").orElse("2000"));
        TextTask.configure(properties);
        if (!tables.keySet().stream().allMatch(StandardCharsets.US_ASCII.newEncoder()::canEncode)) {
            // Debezium misreads such names, and its own filters would drop their tables' changes.
            properties.keySet().removeIf(name -> name.matches("(table|schema)\\.(in|ex)clude\\.list"));
        }
        this.task = new DebeziumTask(new TextTask(), connector.place(), properties, offset(position));
    }

    /**
     * With no {@code lsn_proc}, Debezium leaves it to the server where to go on. With one, it searches for that number
     * among the rows, and takes a row of a transaction that was open at the time for it: the rows before are lost.
     */
    private static Map<String, Object> offset(String position) {
        long lsn = PostgresDatabase.lsn(position);
        return Map.of("lsn", lsn, "lsn_commit", lsn);
    }

    @Override
    public boolean poll(Listener listener) {
        List<SourceRecord> records = task.poll();
        for (SourceRecord record : records) {
            if (!(record.value() instanceof Struct value)) {
                continue;
            }
            if (value.schema().field("op") != null) {
                events.decode(record, requireNonNull(transaction, "a change came outside a transaction"), listener);
            } else if (value.schema().field("status") != null) {
                String position = LogSequenceNumber.valueOf(
                                (Long) requireNonNull(record.sourceOffset().get("lsn")))
                        .asString();
                boolean begins = value.getString("status").equals("BEGIN");
                transaction = begins
                        ? new Transaction(
                                String.valueOf(record.sourceOffset().get("txId")),
                                position,
                                value.getInt64("ts_ms"),
                                false)
                        : null;
                if (!begins) {
                    listener.end(position);
                }
            }
        }
        return !records.isEmpty();
    }

    @Override
    public void acknowledge(String position) {
        task.confirm(() -> offset(position));
    }

    @Override
    public void close() {
        task.close();
    }
}
