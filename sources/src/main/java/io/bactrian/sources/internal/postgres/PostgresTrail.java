package io.bactrian.sources.internal.postgres;

import io.bactrian.Change;
import io.bactrian.Transaction;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.SecondReader;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a temporary copy of the pipeline's slot, which only the connection that made the copy can. */
final class PostgresTrail implements SecondReader {
    private final PostgresConnection sql;
    private final PostgresConnector connector;
    private final Map<Long, PostgresTable> tables;
    private final ServerText text;
    private final String copy = "bactrian_" + UUID.randomUUID().toString().replace("-", "");
    private final Map<Long, RowMessages> readers = new HashMap<>();
    private @Nullable Transaction transaction;

    PostgresTrail(PostgresConnection sql, PostgresConnector connector, CatalogReading catalog) {
        this.sql = sql;
        this.connector = connector;
        this.tables = catalog.byOid();
        this.text = sql.text();
        sql.value(
                "select slot_name from pg_copy_logical_replication_slot(?::name, ?::name, true)", connector.slot, copy);
    }

    @Override
    public void read(String position, Consumer<Change> changes) {
        long applied = PostgresDatabase.lsn(position);
        SlotQuery.read(connector, sql, copy, 0, (message, length) -> {
            if (length <= message.limit()) {
                hear(message, applied, changes);
            }
            return true;
        });
        sql.execute("set client_encoding = 'UTF8'");
    }

    private void hear(ByteBuffer message, long applied, Consumer<Change> changes) {
        byte type = message.get();
        Transaction within = transaction;
        if (type == 'R') {
            LoggedTable logged = LoggedTable.read(message, text);
            Optional.ofNullable(tables.get(logged.oid()))
                    .ifPresent(table ->
                            readers.put(table.oid(), new RowMessages(logged, table.shape(), table, text, List.of())));
        } else if (type == 'B') {
            // This is where its commit record begins, and a position is where one ends.
            transaction = message.getLong(1) < applied
                    ? null
                    : new Transaction(
                            Integer.toUnsignedString(message.getInt(17)), "", System.currentTimeMillis(), false);
        } else if (within != null && type == 'T') {
            LoggedTable.truncated(message).stream()
                    .map(tables::get)
                    .filter(Objects::nonNull)
                    .forEach(table -> changes.accept(Change.truncate(table.shape(), within)));
        } else if (within != null && (type == 'I' || type == 'U' || type == 'D')) {
            Optional.ofNullable(readers.get(LoggedTable.oid(message)))
                    .flatMap(rows -> change(rows, type, message, within))
                    .ifPresent(changes);
        }
    }

    /** The pipeline stops an entity at a change that cannot be decoded, so that change explains no difference. */
    private static Optional<Change> change(RowMessages rows, byte type, ByteBuffer message, Transaction within) {
        try {
            return Optional.of(rows.read(type, message, within));
        } catch (UndecodableException e) {
            return Optional.empty();
        }
    }
}
