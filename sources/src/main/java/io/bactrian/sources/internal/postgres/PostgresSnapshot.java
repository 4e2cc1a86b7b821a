package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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
    private final Map<String, PostgresTable> tables;

    /** {@code slot} is what follows {@code CREATE_REPLICATION_SLOT}. */
    PostgresSnapshot(PostgresConnector connector, String slot) {
        this.options = connector.options();
        this.sql = connector.open(false);
        try (PostgresConnection replication = connector.open(true)) {
            LOG.info(
                    "Taking a snapshot of {}, once the transactions that are open there have ended.",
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
            this.tables = new PostgresCatalog(sql, connector).byEntity();
            if (PostgresSettings.locksAll(options)) {
                tables.values().stream().filter(PostgresTable::readable).forEach(this::lock);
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

    private PostgresTable table(String entity) {
        PostgresTable table = tables.get(entity);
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
                + options.snapshotOverride(entity)
                        .map(select -> "(" + select + ") t")
                        .orElse(from(table))
                + (cursor.isEmpty() ? "" : " where (" + key + ") > " + tuple(table, literals(cursor)))
                + (key.isEmpty() ? "" : " order by " + key);
        CopyLines lines = new CopyLines(shape, sql.copy("copy (" + query + ") to stdout"));
        return new Rows() {
            private @Nullable Row last;

            @Override
            public Shape shape() {
                return shape;
            }

            @Override
            public @Nullable Row next() {
                last = lines.next();
                return last;
            }

            @Override
            public String cursor() {
                Output out = new Output();
                shape.key().forEach(column -> out.text(text(requireNonNull(last), column)));
                return Base64.getEncoder().encodeToString(out.toBytes());
            }
        };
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
                "select " + tuple(table, names) + " <= " + tuple(table, literals(cursor)) + " from unnest("
                        + String.join(", ", Collections.nCopies(key.size(), "?::text[]")) + ") with ordinality as k("
                        + String.join(", ", names) + ", n) order by n",
                row -> row.getBoolean(1),
                columns);
    }

    private static String text(Row row, String column) {
        return PostgresTypes.format(requireNonNull(row.get(column), "a change lacks its key"));
    }

    private static List<String> literals(String cursor) {
        List<String> literals = new ArrayList<>();
        for (Input in = new Input(Base64.getDecoder().decode(cursor)); in.hasMore(); ) {
            literals.add(PostgresConnection.literal(in.text()));
        }
        return literals;
    }

    /** Texts as a row that compares the way the table's key does. */
    private static String tuple(PostgresTable table, List<String> texts) {
        List<String> key = table.shape().key();
        if (texts.size() != key.size()) {
            throw new ConfigurationException("The key of " + table.shape().entity()
                    + " changed in the middle of its snapshot. Remove the pipeline, and start it anew.");
        }
        return IntStream.range(0, key.size())
                .mapToObj(i -> texts.get(i) + "::"
                        + table.attribute(key.get(i)).orElseThrow().cast())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    public void close() {
        sql.close();
    }
}
