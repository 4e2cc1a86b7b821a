package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.KeyCursor;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The snapshot that PostgreSQL exports when it creates a slot, which is exactly where that slot's log begins. */
final class PostgresSnapshot implements Snapshot {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresSnapshot.class);

    /** Whether a table or a partition has other files now than it had in the snapshot. */
    private static final String REWRITTEN = """
            select c.relfilenode is distinct from pg_relation_filenode(c.oid) from pg_class c
            where c.relkind = 'r' and (c.oid = ?::oid or c.oid in (select relid from pg_partition_tree(?::oid)))""";

    private final DebeziumOptions options;
    private final PostgresConnection sql;
    private final String position;
    private final CatalogReading catalog;
    private final ServerText text;
    private final boolean first;
    private boolean closed;

    /** {@code slot} is what follows {@code CREATE_REPLICATION_SLOT}. {@code first}: the pipeline's log begins with it. */
    PostgresSnapshot(PostgresConnector connector, String slot, boolean first) {
        this.first = first;
        this.options = connector.options();
        this.sql = connector.open(false);
        try (PostgresConnection replication = connector.open(true)) {
            LOG.info(
                    "Opening a consistent view of {}, once the transactions that are open there have ended.",
                    connector.place());
            List<String> created = replication
                    .query(
                            "CREATE_REPLICATION_SLOT " + slot,
                            row -> List.of(row.getString("consistent_point"), row.getString("snapshot_name")))
                    .get(0);
            this.position = created.get(0);
            sql.execute("begin isolation level repeatable read read only");
            sql.execute("set transaction snapshot " + PostgresConnection.literal(created.get(1)));
            sql.execute("set local row_security = off");
            this.catalog = new PostgresCatalog(sql, connector).readInTransaction();
            this.text = sql.text();
            if (PostgresSettings.locksAll(options)) {
                catalog.byOid().values().stream()
                        .filter(PostgresTable::readable)
                        .forEach(this::lock);
            }
        } catch (RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public boolean includes(String end) {
        return PostgresDatabase.lsn(end) <= PostgresDatabase.lsn(position);
    }

    @Override
    public boolean endsAt(String end) {
        return end.equals(position);
    }

    /** The tables as they are at its position. */
    CatalogReading catalog() {
        return catalog;
    }

    boolean isClosed() {
        return closed;
    }

    /** The versions of a later snapshot come with the log that leads up to it. */
    @Override
    public void remember(Feed feed) {
        if (first) {
            List<PostgresTable> known = catalog.byEntity().values().stream()
                    .filter(table -> feed.copy(table.entity()) != null)
                    .toList();
            feed.declare(known.stream().map(PostgresTable::shape).toList(), true);
            known.forEach(table -> feed.addFact(
                    table.entity(), TableVersion.FACT, TableVersion.of(table).encode()));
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
        sql.execute("select from " + from(table) + " limit 0");
        if (sql.test(REWRITTEN, table.oid(), table.oid())) {
            throw new OutageException(
                    "The table " + table.shape().entity()
                            + " was rewritten during the snapshot, which goes on from a newer one.",
                    null);
        }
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
    public Rows read(String entity, String cursor) {
        PostgresTable table = table(entity);
        lock(table);
        Shape shape = table.shape();
        String key = shape.key().stream().map(PostgresConnection::quote).collect(Collectors.joining(", "));
        String query = "select "
                + shape.columns().stream()
                        .map(column -> PostgresConnection.quote(column.name()))
                        .collect(Collectors.joining(", "))
                + " from "
                + rows(table)
                + (cursor.isEmpty() ? "" : " and (" + key + ") > " + tuple(table, literals(table, cursor)))
                + (key.isEmpty() ? "" : " order by " + key);
        CopyLines lines = new CopyLines(
                shape, text, sql.copy("copy (" + query + ") to stdout (encoding '" + text.encoding() + "')"));
        return KeyCursor.rows(shape, lines::next, PostgresTypes::format);
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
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

    @Override
    public void close() {
        closed = true;
        sql.close();
    }
}
