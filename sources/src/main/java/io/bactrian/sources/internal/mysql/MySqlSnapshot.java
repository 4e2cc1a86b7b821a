package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.KeyCursor;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.sources.internal.mysql.MySqlConnector.Locking;
import io.bactrian.spi.OutageException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One InnoDB read view, and the place in the binlog that it shows. */
final class MySqlSnapshot implements Snapshot {
    private static final int COMPARISONS = 500;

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

    /** {@code wanted} tells the entities that will be read. */
    MySqlSnapshot(MySqlConnector connector, Purpose purpose, Predicate<String> wanted) {
        this.connector = connector;
        this.options = connector.options();
        this.purpose = purpose;
        this.wanted = wanted;
        this.sql = open();
        try {
            BinlogPosition taken = purpose == Purpose.BESIDE ? view() : take();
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

    /** Opens the read view, and returns a position that is no earlier. */
    private BinlogPosition view() {
        sql.execute("set session transaction isolation level repeatable read");
        sql.execute("start transaction with consistent snapshot, read only");
        BinlogPosition latest = BinlogPosition.present(sql);
        tables = wantedTables(sql);
        return latest;
    }

    private BinlogPosition take() {
        MySqlSql guard = open();
        Collection<MySqlCatalog.Entry> entries = wantedTables(guard).values();
        List<MySqlCatalog.Entry> restless =
                entries.stream().filter(entry -> !entry.transactional()).toList();
        MySqlSql pins = restless.isEmpty() ? null : open();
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

    private MySqlCatalog.Entry entry(String entity) {
        MySqlCatalog.Entry entry = tables.get(entity);
        if (entry == null || entry.table().obstacle(options).isPresent()) {
            throw new OutageException(
                    "The table " + entity + " was dropped, renamed or altered as the snapshot began.", null);
        }
        return entry;
    }

    @Override
    public Rows read(String entity, String cursor) {
        MySqlTable table = entry(entity).table();
        String key = keyOf(table);
        Shape shape = table.shape(options);
        Supplier<@Nullable Row> rows = select(
                entity,
                options.snapshotOverride(entity)
                                .map(query -> "(" + query + ") t")
                                .orElse(table.quoted())
                        + (cursor.isEmpty() ? "" : " where (" + key + ") > " + literal(table, cursor))
                        + (key.isEmpty() ? "" : " order by " + key));
        return KeyCursor.rows(shape, rows, Values::text);
    }

    /** The rows that have some keys, each as {@link #keyLiteral} gives it. */
    List<Row> find(String entity, List<String> keys) {
        MySqlTable table = entry(entity).table();
        Supplier<@Nullable Row> rows =
                select(entity, table.quoted() + " where (" + keyOf(table) + ") in (" + String.join(", ", keys) + ")");
        List<Row> found = new ArrayList<>();
        for (Row row = rows.get(); row != null; row = rows.get()) {
            found.add(row);
        }
        return found;
    }

    private Supplier<@Nullable Row> select(String entity, String from) {
        MySqlCatalog.Entry entry = entry(entity);
        List<MySqlColumn> columns = entry.table().selected(options);
        Charsets.learn(sql, columns);
        Shape shape = entry.table().shape(options);
        // The driver would run out of memory on a value that is too large, so the server sends its size instead.
        long limit = 2 * SizeLimit.bytes();
        List<String> sizes = new ArrayList<>(List.of("0", "0"));
        StringJoiner values = new StringJoiner(", ");
        for (MySqlColumn column : columns) {
            Optional<String> size = MySqlValues.size(column);
            size.ifPresent(sizes::add);
            values.add(size.map(bytes -> "if(" + bytes + " > " + limit + ", null, " + MySqlValues.select(column) + ")")
                    .orElse(MySqlValues.select(column)));
        }
        String query = "select " + values + ", greatest(" + String.join(", ", sizes) + ") from " + from;
        return (entry.transactional() || pinned == null ? sql : pinned).stream(query, row -> {
            if (sizes.size() > 2 && row.getLong(columns.size() + 1) > limit) {
                throw new UndecodableException(SizeLimit.refusal(entity, row.getLong(columns.size() + 1)), null);
            }
            @Nullable Object[] cells = new Object[columns.size()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = MySqlValues.fromQuery(
                        row,
                        i + 1,
                        columns.get(i),
                        shape.columns().get(i).type().kind());
            }
            return Row.of(shape, cells);
        });
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        Shape now = entry(entity).table().shape(options);
        if (rows.stream()
                .map(Row::shape)
                .distinct()
                .anyMatch(shape -> !keyColumns(shape).equals(keyColumns(now)))) {
            // The log's reader is about to meet the ALTER TABLE, and the copy then starts over.
            return Collections.nCopies(rows.size(), false);
        }
        String limit = literal(entry(entity).table(), cursor);
        List<Boolean> answers = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += COMPARISONS) {
            sql.value(rows.subList(from, Math.min(rows.size(), from + COMPARISONS)).stream()
                            .map(row -> keyLiteral(row) + " <= " + limit)
                            .collect(Collectors.joining(", ", "select concat('', ", ")")))
                    .chars()
                    .forEach(answer -> answers.add(answer == '1'));
        }
        return answers;
    }

    private static List<Column> keyColumns(Shape shape) {
        return shape.key().stream()
                .map(name -> shape.columns().get(shape.indexOf(name)))
                .toList();
    }

    private static String keyOf(MySqlTable table) {
        return table.key().stream().map(MySqlSql::quote).collect(Collectors.joining(", "));
    }

    String keyLiteral(Row row) {
        return tuple(row.shape().entity(), column -> requireNonNull(row.get(column.name()), "a change lacks its key"));
    }

    private String literal(MySqlTable table, String cursor) {
        Iterator<String> texts = KeyCursor.texts(cursor, table.shape(options)).iterator();
        return tuple(table.entity(), column -> Values.parse(texts.next(), column.kind()));
    }

    private String tuple(String entity, Function<MySqlColumn, Object> values) {
        MySqlCatalog.Entry entry = entry(entity);
        StringJoiner tuple = new StringJoiner(", ", "(", ")");
        for (String name : entry.table().key()) {
            MySqlColumn column = entry.table().column(name);
            tuple.add(MySqlValues.literal(
                    values.apply(column), column, entry.collations().getOrDefault(column.name(), "")));
        }
        return tuple.toString();
    }

    @Override
    public void close() {
        connections.forEach(MySqlSql::close);
    }
}
