package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.relational.Table;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the messages that Debezium has decoded into changes. It runs on Debezium's thread. */
final class PostgresEvents {
    /**
     * How the messages of one table, with one set of columns, are read.
     *
     * @param fields for each column of the shape, its position in a message
     */
    private record Layout(Table table, Shape shape, List<Integer> fields, boolean logsWholeRows) {}

    private final DebeziumOptions options;
    private final PostgresCatalog catalog;
    private final LoggedTables descriptions;
    private final Log.Listener listener;
    private final boolean skipsUnchanged;

    /** By the quoted name that a message gives. */
    private final Map<String, Layout> layouts = new HashMap<>();

    private @Nullable Transaction transaction;

    PostgresEvents(DebeziumOptions options, PostgresCatalog catalog, LoggedTables descriptions, Log.Listener listener) {
        this.options = options;
        this.catalog = catalog;
        this.descriptions = descriptions;
        this.listener = listener;
        this.skipsUnchanged = options.config().getBoolean("skip.messages.without.change", false);
    }

    /** Reads the next message, and returns whether there was one. */
    boolean readFrom(ReplicationStream stream) throws SQLException, InterruptedException {
        return stream.readPending(
                message -> hear(message, stream.lastReceivedLsn().asLong()));
    }

    private void hear(ReplicationMessage message, long lsn) {
        switch (message.getOperation()) {
            case BEGIN ->
                transaction = new Transaction(
                        Long.toString(message.getTransactionId().orElseThrow()),
                        position(lsn),
                        message.getCommitTime().toEpochMilli(),
                        false);
            case COMMIT -> {
                transaction = null;
                listener.end(position(lsn));
            }
            case INSERT, UPDATE, DELETE, TRUNCATE -> {
                if (!message.isSkippedMessage()) {
                    Transaction within = requireNonNull(transaction, "a change came outside a transaction");
                    change(message, layout(message.getTable(), within), within);
                }
            }
            default -> {}
        }
    }

    /** As the server prints it. The driver's own method goes through a formatter, which is slow. */
    private static String position(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Long.toHexString(lsn & 0xFFFFFFFFL)).toUpperCase(Locale.ROOT);
    }

    private void change(ReplicationMessage message, Layout layout, Transaction within) {
        if (message.getOperation() == ReplicationMessage.Operation.TRUNCATE) {
            listener.change(Change.truncate(layout.shape, within));
            return;
        }
        Object[] old = message.getOldTupleList() == null ? null : oldValues(layout, message.getOldTupleList());
        Row before = old == null ? null : Row.of(layout.shape, old);
        if (message.getOperation() == ReplicationMessage.Operation.DELETE) {
            listener.change(Change.delete(requireNonNull(before), within));
            return;
        }
        Object[] now = values(layout, message.getNewTupleList());
        if (old != null) {
            // A large value that did not change is only in the old row, if it is anywhere.
            Arrays.setAll(now, i -> now[i] == Row.ABSENT ? old[i] : now[i]);
        }
        if (message.getOperation() == ReplicationMessage.Operation.INSERT) {
            listener.change(Change.insert(Row.of(layout.shape, now), within));
        } else if (!(skipsUnchanged && layout.logsWholeRows && Arrays.deepEquals(old, now))) {
            listener.change(Change.update(before, Row.of(layout.shape, now), within));
        }
    }

    /** An old row that holds only the key has NULL for the rest. The table's identity may have changed since, so look. */
    private static Object[] oldValues(Layout layout, List<ReplicationMessage.Column> tuple) {
        Object[] values = values(layout, tuple);
        int keys = layout.shape.key().size();
        if (!layout.logsWholeRows
                || (keys > 0 && Arrays.stream(values).filter(Objects::nonNull).count() <= keys)) {
            Arrays.setAll(values, i -> values[i] == null ? Row.ABSENT : values[i]);
        }
        return values;
    }

    private static Object[] values(Layout layout, List<ReplicationMessage.Column> tuple) {
        List<Column> columns = layout.shape.columns();
        Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            ReplicationMessage.Column field = tuple.get(layout.fields.get(i));
            Object value = field.isToastedColumn() ? Row.ABSENT : field.getValue(null, true);
            if (value instanceof String text) {
                values[i] = PostgresTypes.parse(text, columns.get(i).type().kind());
            } else if (value == Row.ABSENT) {
                values[i] = value;
            } else if (value != null) {
                throw new ConfigurationException("This version of Debezium does not hand on the text of "
                        + layout.shape.entity() + "." + columns.get(i).name()
                        + ". Use the Camel version that Bactrian was built with.");
            }
        }
        return values;
    }

    @SuppressWarnings("ReferenceEquality") // a table is one object until the log describes it again
    private Layout layout(String quoted, Transaction within) {
        Layout layout = layouts.get(quoted);
        Table table = requireNonNull(descriptions.named(quoted));
        if (layout == null || layout.table != table) {
            layout = describe(table, within);
            layouts.put(quoted, layout);
        }
        return layout;
    }

    /** The log says which columns a table has. The catalog adds their sizes and the key, as far as it still agrees. */
    private Layout describe(Table logged, Transaction within) {
        String namespace = repair(logged.id().schema());
        String name = repair(logged.id().table());
        List<io.debezium.relational.Column> fields = logged.columns().stream()
                .filter(field -> options.selects(namespace, name, repair(field.name())))
                .toList();
        String entity = namespace + "." + name;
        Optional<PostgresTable> known = catalog.lastRead(entity);
        if (!catalog.wasReadAfter(within.committedAt())
                || !fields.stream().allMatch(field -> column(known, field).isPresent())) {
            catalog.tables();
        }
        Optional<PostgresTable> table = catalog.lastRead(entity);
        List<Column> columns = fields.stream()
                .map(field -> column(table, field)
                        .orElseGet(() ->
                                new Column(repair(field.name()), PostgresTypes.of(field.nativeType(), -1, null, "U"))))
                .toList();
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> keyColumns = table.map(PostgresTable::identityKey)
                .filter(names::containsAll)
                .orElseGet(() -> logged.primaryKeyColumnNames().stream()
                        .map(PostgresEvents::repair)
                        .toList());
        return new Layout(
                logged,
                new Shape(namespace, name, columns, keyColumns),
                fields.stream().map(logged.columns()::indexOf).toList(),
                table.map(PostgresTable::logsWholeRows).orElse(keyColumns.isEmpty()));
    }

    private static Optional<Column> column(Optional<PostgresTable> table, io.debezium.relational.Column field) {
        return table.flatMap(known -> known.attribute(repair(field.name())))
                .filter(attribute -> attribute.rootType() == field.nativeType())
                .map(PostgresTable.Attribute::column);
    }

    /** Debezium takes each byte of a name in the log for a character, and extends its sign. */
    static String repair(String name) {
        if (name.chars().noneMatch(c -> c >= 0xFF80) || name.chars().anyMatch(c -> c >= 0x80 && c < 0xFF80)) {
            return name;
        }
        byte[] bytes = new byte[name.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) name.charAt(i);
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
