package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import io.bactrian.Row;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.RangeReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.mysql.MySqlConnector.Locking;
import io.bactrian.spi.OutageException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One InnoDB read view, and the place in the binlog that it shows. */
final class MySqlSnapshot implements Snapshot {
    /** What a snapshot is taken for. */
    enum Purpose {
        /** The log is read from its position on. */
        FIRST,
        /** The log is followed up to its position. */
        LATER,
        /** Verify and rehearse learn from the log what is under way, so they need no exact position, and no lock. */
        BESIDE
    }

    private final MySqlConnector connector;
    private final DebeziumOptions options;
    private final Deque<MySqlSql> connections = new ArrayDeque<>();
    private final MySqlSql sql;
    private final Purpose purpose;
    private final Predicate<String> wanted;
    private BinlogPosition position;
    private Map<String, MySqlCatalog.Entry> tables = Map.of();

    /** Holds the locks of the tables that have no transactions, and reads them: a waiting writer would block any other. */
    private @Nullable MySqlSql pinned;

    /** Further views of the same moment. Only a lock that keeps writers out makes them so. */
    private List<MySqlSql> twins = List.of();

    /** {@code wanted} tells the entities that will be read, by at most so many readers. */
    MySqlSnapshot(MySqlConnector connector, Purpose purpose, Predicate<String> wanted, int readers) {
        this.connector = connector;
        this.options = connector.options();
        this.purpose = purpose;
        this.wanted = wanted;
        this.sql = open();
        try {
            BinlogPosition taken = purpose == Purpose.BESIDE ? view() : take(readers);
            boolean lookUp = purpose == Purpose.FIRST && sql.isMariaDb();
            taken = purpose == Purpose.BESIDE ? taken : new BinlogIdentity(connector, sql).stamped(taken);
            this.position =
                    taken.with(schema().id(), lookUp ? Gtids.before(sql, taken.file(), taken.offset()) : taken.gtids());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private MySqlSql open() {
        MySqlSql opened = connector.open();
        connections.push(opened);
        long seconds = Math.max(1, connector.config().getLong("snapshot.lock.timeout.ms", 10_000) / 1000);
        opened.execute("set lock_wait_timeout = " + seconds
                + (opened.isMariaDb() ? ", max_statement_time = 0" : ", max_execution_time = 0"));
        return opened;
    }

    private Map<String, MySqlCatalog.Entry> wantedTables(MySqlSql through) {
        Map<String, MySqlCatalog.Entry> found = new MySqlCatalog(through, options).tables();
        found.keySet().removeIf(wanted.negate());
        return found;
    }

    private static void openView(MySqlSql connection) {
        connection.execute("set session transaction isolation level repeatable read");
        connection.execute("start transaction with consistent snapshot, read only");
    }

    /** Opens the read view, and returns a position that is no earlier. */
    private BinlogPosition view() {
        openView(sql);
        BinlogPosition latest = BinlogPosition.present(sql);
        tables = wantedTables(sql);
        return latest;
    }

    private BinlogPosition take(int readers) {
        MySqlSql guard = open();
        Collection<MySqlCatalog.Entry> entries = wantedTables(guard).values();
        List<MySqlCatalog.Entry> restless =
                entries.stream().filter(entry -> !entry.transactional()).toList();
        MySqlSql pins = restless.isEmpty() ? null : open();
        List<MySqlSql> spare = pins == null ? SourceSql.several(readers - 1, this::open) : List.of();
        boolean locked = new SnapshotLocks(connector, guard).take(entries, purpose == Purpose.FIRST);
        if (pins != null) {
            // Second, since a writer that waits for one of these would keep the global lock from being granted.
            pins.execute(SnapshotLocks.statement(restless));
            pinned = pins;
        }
        BinlogPosition earliest = BinlogPosition.present(guard);
        boolean tells = !sql.show("show status like 'binlog_snapshot_file'").isEmpty();
        if (!locked && !tells) {
            awaitVisibility();
        }
        BinlogPosition latest = view();
        if (locked) {
            spare.forEach(MySqlSnapshot::openView);
            twins = spare;
        } else {
            spare.forEach(MySqlSql::close);
        }
        String executed = Gtids.executed(guard);
        boolean still = !BinlogPosition.present(guard).isAfter(earliest);
        if (connector.locking != Locking.EXTENDED) {
            guard.execute("unlock tables");
        }
        BinlogPosition exact;
        if (tells) {
            Map<String, String> told = sql.show("show status like 'binlog_snapshot_%'");
            exact = earliest.at(
                    requireNonNull(told.get("binlog_snapshot_file")),
                    Long.parseLong(requireNonNull(told.get("binlog_snapshot_position"))));
        } else {
            exact = locked || !latest.isAfter(earliest) ? earliest : locate(guard, earliest, latest);
        }
        return exact.with("", still && !earliest.isAfter(exact) ? executed : Gtids.UNKNOWN);
    }

    /** A transaction is in the binlog before it is visible: for a moment, or until a semi-synchronous replica answers. */
    private void awaitVisibility() {
        if (!sql.test("select @@global.gtid_mode = 'ON'")) {
            sql.execute("do sleep(1)");
            return;
        }
        String committing = sql.value("select @@global.gtid_owned").replaceAll("#\\d+", "");
        if (sql.test("select wait_for_executed_gtid_set(?, 30)", committing)) {
            throw new OutageException("The snapshot waits for the transactions " + committing + " to commit.", null);
        }
    }

    private BinlogPosition locate(MySqlSql spare, BinlogPosition earliest, BinlogPosition latest) {
        SchemaHistory history = SchemaHistory.unstored();
        BinlogTables.Entities captured = new BinlogTables.Entities() {
            @Override
            public boolean follows(String entity) {
                return tables.containsKey(entity);
            }

            @Override
            public void reload(String entity, String reason) {
                throw new OutageException(
                        "The table " + entity + " changed as the snapshot began, so another is taken. " + reason, null);
            }
        };
        try (Log log =
                new Binlog(connector, spare, history, earliest.with(history.add(schema()), Gtids.UNKNOWN), captured)) {
            BinlogPosition found = UnlockedSnapshotPosition.locate(this, log, latest);
            if (!found.schema().equals(schema().id())) {
                throw new OutageException("A table was altered as the snapshot began, so another is taken.", null);
            }
            return found;
        }
    }

    private SchemaHistory.Version schema() {
        return SchemaHistory.Version.of(tables);
    }

    @Override
    public void remember(Feed feed) {
        if (purpose == Purpose.FIRST) {
            new SchemaHistory(feed).add(schema());
        }
    }

    /** The log's reader knows the transactions so far, and the definitions of the tables that were not locked. */
    @Override
    public String join(Feed feed, String reached) {
        if (!includes(reached)) {
            throw new OutageException(
                    "The source has sent a transaction that its snapshot does not show yet, so another is taken.",
                    null);
        }
        BinlogPosition log = BinlogPosition.parse(reached);
        String version = new SchemaHistory(feed).extend(log.schema(), schema().tables());
        position = position.with(version, log.gtids());
        return position();
    }

    @Override
    public String position() {
        return position.toString();
    }

    @Override
    public boolean includes(String end) {
        return !BinlogPosition.parse(end).isAfter(position);
    }

    @Override
    public boolean endsAt(String end) {
        return !position.isAfter(BinlogPosition.parse(end));
    }

    ViewReader reader() {
        return new ViewReader(options, tables, sql, pinned);
    }

    @Override
    public Rows read(String entity, String cursor) {
        return reader().read(entity, cursor, "");
    }

    @Override
    public List<RangeReader> readers(int most) {
        return twins.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(sql), twins.stream())
                        .limit(most)
                        .<RangeReader>map(view -> new ViewReader(options, tables, view, null))
                        .toList();
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        return reader().precede(entity, rows, cursor);
    }

    @Override
    public void close() {
        connections.forEach(MySqlSql::close);
    }
}
