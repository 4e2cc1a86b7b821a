package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.sources.internal.capture.KeyCursor;
import io.bactrian.sources.internal.capture.RangeReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads tables on one connection, whose transaction shows a snapshot. */
final class SnapshotReader implements RangeReader {
    /** Whether a table or a partition has other files now than it had in the snapshot. */
    private static final String REWRITTEN = """
            select c.relfilenode is distinct from pg_relation_filenode(c.oid) from pg_class c
            where c.relkind = 'r' and (c.oid = ?::oid or c.oid in (select relid from pg_partition_tree(?::oid)))""";

    private static final String LOCK_TIMEOUT = "55P03";

    private final DebeziumOptions options;
    private final PostgresConnection sql;
    private final CatalogReading catalog;
    private final ServerText text;
    private final Set<Long> locked = new HashSet<>();

    SnapshotReader(DebeziumOptions options, PostgresConnection sql, CatalogReading catalog) {
        this.options = options;
        this.sql = sql;
        this.catalog = catalog;
        this.text = sql.text();
        if (PostgresSettings.locksAll(options)) {
            catalog.byOid().values().stream().filter(PostgresTable::readable).forEach(this::lock);
        }
    }

    private PostgresTable table(String entity) {
        PostgresTable table = catalog.byEntity().get(entity);
        if (table == null) {
            throw new OutageException("The table " + entity + " was dropped or renamed as the snapshot began.", null);
        }
        return table;
    }

    /** Takes the lock that any reader takes. After a TRUNCATE or a rewriting ALTER TABLE, an older snapshot sees no rows. */
    private void lock(PostgresTable table) {
        if (locked.contains(table.oid())) {
            return;
        }
        try {
            sql.execute("select from " + from(table) + " limit 0");
        } catch (OutageException e) {
            throw e.getCause() instanceof SQLException cause && LOCK_TIMEOUT.equals(cause.getSQLState())
                    ? new Snapshot.ExpiredException(
                            "Another session holds or awaits an exclusive lock on " + table.entity()
                                    + ". The snapshot gives way, and goes on from a newer one.",
                            e)
                    : e;
        }
        if (sql.test(REWRITTEN, table.oid(), table.oid())) {
            throw new OutageException(
                    "The table " + table.entity()
                            + " was rewritten during the snapshot, which goes on from a newer one.",
                    null);
        }
        locked.add(table.oid());
    }

    private static String from(PostgresTable table) {
        return (table.partitioned() ? "" : "only ") + table.quoted();
    }

    /** The rows that the log has the changes of, unless the route says otherwise. */
    private String rows(PostgresTable table) {
        String filter = table.membership().filter();
        return options.snapshotOverride(table.entity())
                .map(select -> "(" + select + ") t where true")
                .orElse(from(table) + " where " + (filter.isEmpty() ? "true" : "(" + filter + ")"));
    }

    @Override
    public String skip(String entity, String cursor, int rows) {
        PostgresTable table = table(entity);
        Shape shape = table.shape();
        if (shape.key().isEmpty() || options.snapshotOverride(entity).isPresent()) {
            return "";
        }
        List<Column> key = shape.key().stream()
                .map(name -> shape.columns().get(shape.indexOf(name)))
                .toList();
        return select(
                        table,
                        new Shape(shape.schema(), shape.table(), key, shape.key()),
                        bound(table, ">", cursor),
                        " offset " + (rows - 1) + " limit 1")
                .lastCursor();
    }

    @Override
    public KeyCursor.Rows read(String entity, String cursor, String through) {
        PostgresTable table = table(entity);
        return select(table, table.shape(), bound(table, ">", cursor) + bound(table, "<=", through), "");
    }

    private static String bound(PostgresTable table, String comparison, String cursor) {
        return cursor.isEmpty()
                ? ""
                : " and (" + names(table.shape().key()) + ") " + comparison + " "
                        + tuple(table, literals(table, cursor));
    }

    private static String names(List<String> columns) {
        return columns.stream().map(PostgresConnection::quote).collect(Collectors.joining(", "));
    }

    private KeyCursor.Rows select(PostgresTable table, Shape shape, String conditions, String limit) {
        lock(table);
        String query =
                "select " + names(shape.columns().stream().map(Column::name).toList()) + " from " + rows(table)
                        + conditions + (shape.key().isEmpty() ? "" : " order by " + names(shape.key())) + limit;
        Supplier<byte @Nullable []> copy =
                sql.copy("copy (" + query + ") to stdout (encoding '" + text.encoding() + "')");
        CopyLines lines = new CopyLines(shape, text);
        // The user's own query may give values that are not of their columns' types.
        boolean typed = options.snapshotOverride(table.entity()).isEmpty();
        return new KeyCursor.Rows(
                shape,
                () -> {
                    byte[] line = copy.get();
                    return line == null ? null : typed ? lines.read(line) : lines.parsed(line);
                },
                PostgresTypes::format);
    }

    /** See {@link Snapshot#precede}. */
    List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        PostgresTable table = table(entity);
        List<String> key = table.shape().key();
        List<String> names =
                IntStream.range(0, key.size()).mapToObj(i -> "k" + i).toList();
        Object[] columns = key.stream()
                .map(column -> rows.stream().map(row -> text(row, column)).toArray(String[]::new))
                .toArray();
        return sql.query(
                "select " + tuple(table, names) + " <= " + tuple(table, literals(table, cursor)) + " from unnest("
                        + String.join(", ", Collections.nCopies(key.size(), "?::text[]")) + ") with ordinality as k("
                        + String.join(", ", names) + ", n) order by n",
                row -> row.getBoolean(1),
                columns);
    }

    private static String text(Row row, String column) {
        return PostgresTypes.format(requireNonNull(row.get(column), "a change lacks its key"));
    }

    private static List<String> literals(PostgresTable table, String cursor) {
        return KeyCursor.texts(cursor, table.shape()).stream()
                .map(PostgresConnection::literal)
                .toList();
    }

    /** Texts as a row that compares the way the table's key does. */
    private static String tuple(PostgresTable table, List<String> texts) {
        List<String> key = table.shape().key();
        return IntStream.range(0, key.size())
                .mapToObj(i -> texts.get(i) + "::"
                        + table.attribute(key.get(i)).orElseThrow().cast())
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
