package io.bactrian.sources.internal.postgres;

import io.bactrian.Row;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.RangeReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceSql;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The snapshot that PostgreSQL exports when it creates a slot, which is exactly where that slot's log begins. */
final class PostgresSnapshot implements Snapshot {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresSnapshot.class);

    private final PostgresConnector connector;
    private final PostgresConnection sql;
    private final String position;
    private final CatalogReading catalog;
    private final SnapshotReader reader;
    private final List<PostgresConnection> others = new ArrayList<>();
    private final boolean first;
    private boolean closed;

    /** {@code slot} is what follows {@code CREATE_REPLICATION_SLOT}. {@code first}: the pipeline's log begins with it. */
    PostgresSnapshot(PostgresConnector connector, String slot, boolean first) {
        this.first = first;
        this.connector = connector;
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
            adopt(sql, created.get(1));
            this.catalog = new PostgresCatalog(sql, connector).readInTransaction();
            this.reader = new SnapshotReader(connector.options(), sql, catalog);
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

    @Override
    public Rows read(String entity, String cursor) {
        return reader.read(entity, cursor, "");
    }

    /**
     * One of them may queue for a lock behind an ALTER TABLE that waits for another. The server sees no deadlock in that,
     * so they wait only so long.
     */
    @Override
    public List<RangeReader> readers(int most) {
        String name = sql.value("select pg_export_snapshot()");
        List<RangeReader> readers = new ArrayList<>();
        others.addAll(SourceSql.several(most, () -> connector.open(false)));
        for (PostgresConnection other : others) {
            adopt(other, name);
            other.execute("set local lock_timeout = '5s'");
            readers.add(new SnapshotReader(connector.options(), other, catalog));
        }
        return readers;
    }

    private static void adopt(PostgresConnection connection, String snapshot) {
        connection.execute("begin isolation level repeatable read read only");
        connection.execute("set transaction snapshot " + PostgresConnection.literal(snapshot));
        connection.execute("set local row_security = off");
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        return reader.precede(entity, rows, cursor);
    }

    @Override
    public void close() {
        closed = true;
        others.forEach(PostgresConnection::abort);
        sql.close();
    }
}
