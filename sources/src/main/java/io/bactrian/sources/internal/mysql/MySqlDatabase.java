package io.bactrian.sources.internal.mysql;

import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.capture.SecondReader;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.capture.SourceDatabase;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB source. Nothing is created there: the binlog carries every table, and is kept for a set time. */
final class MySqlDatabase implements SourceDatabase {
    /** The catalog is slow to read. It is read again after a statement in the binlog, and at this age. */
    private static final Duration CATALOG_AGE = Duration.ofMinutes(1);

    /** A reset need not end the connection of a reader. */
    private static final Duration IDENTITY_AGE = Duration.ofSeconds(30);

    private final MySqlConnector connector;
    private final MySqlSql sql;
    private final MySqlCatalog catalog;
    private final Map<BinlogPosition, Optional<BinlogPosition>> takeovers = new HashMap<>();
    private final Set<TableName> leftOut = new HashSet<>();
    private final MySqlBehaviours behaviours;
    private final TablesAtPosition atPosition;
    private @Nullable Feed feed;
    private @Nullable List<SourceTable> tables;
    private long readAt;

    /** Whether the binlog was found to be the position's own, and when. */
    private boolean identified;

    private long identifiedAt;

    MySqlDatabase(MySqlConnector connector) {
        this.connector = connector;
        this.sql = connector.open();
        this.catalog = new MySqlCatalog(sql, connector.options());
        this.behaviours = new MySqlBehaviours(sql);
        this.atPosition = new TablesAtPosition(sql, connector.options());
        sql.timeOutAfter(MySqlSql.QUERY_TIMEOUT);
    }

    @Override
    public List<Finding> findings() {
        return MySqlSettings.of(connector, sql);
    }

    @Override
    public void serve(Feed pipeline) {
        feed = pipeline;
    }

    @Override
    public List<SourceTable> tables() {
        Feed pipeline = feed;
        if (pipeline == null || !BinlogPosition.isOne(pipeline.position())) {
            return present();
        }
        return here(pipeline.position())
                .map(position -> atPosition.of(present(), position, pipeline))
                .orElseGet(this::present);
    }

    @Override
    public Map<String, TableBehaviour> behaviours() {
        return behaviours.of(present());
    }

    private List<SourceTable> present() {
        if (tables == null || System.nanoTime() - readAt > CATALOG_AGE.toNanos()) {
            tables = readTables();
            readAt = System.nanoTime();
        }
        return tables;
    }

    private List<SourceTable> readTables() {
        Map<String, MySqlCatalog.Entry> all = catalog.tables();
        List<MySqlCatalog.Entry> entries = all.values().stream()
                .filter(entry -> !isWorkingTable(entry.table().tableName(), all.keySet()))
                .toList();
        Map<String, List<MySqlCatalog.Cascade>> unlogged = MySqlSettings.logsCascades(sql)
                ? Map.of()
                : catalog.cascades(
                        entries.stream().map(MySqlCatalog.Entry::table).toList());
        Predicate<String> logged = MySqlSettings.loggedDatabases(sql);
        return entries.stream()
                .map(entry -> assess(
                        entry,
                        logged.test(entry.table().schema()),
                        unlogged.getOrDefault(entry.table().entity(), List.of())))
                .toList();
    }

    /** One of gh-ost's or pt-online-schema-change's, unless it is an entity already or tableIncludeList spells it out. */
    private boolean isWorkingTable(TableName name, Set<String> selected) {
        Feed pipeline = feed;
        boolean working = name.workedOn()
                        .filter(table -> selected.contains(table.entity()))
                        .isPresent()
                && !connector.config().getString("table.include.list", "").contains(name.name())
                && (pipeline == null || pipeline.copy(name.entity()) == null);
        if (working && pipeline != null && leftOut.add(name)) {
            pipeline.say(
                    Level.INFO,
                    null,
                    "Working table " + name.entity() + " is left out",
                    "It has the name of a working table of gh-ost or pt-online-schema-change. To capture it, name it in tableIncludeList.");
        }
        return working;
    }

    private SourceTable assess(MySqlCatalog.Entry entry, boolean logged, List<MySqlCatalog.Cascade> unlogged) {
        MySqlTable table = entry.table();
        Optional<String> refusal;
        if (!entry.readable()) {
            refusal = Optional.of("the user may not read it. Run GRANT SELECT ON " + table.quoted() + " TO "
                    + MySqlSql.quote(connector.user()));
        } else if (!logged) {
            refusal = Optional.of(
                    "binlog_do_db or binlog_ignore_db keeps its database out of the binlog. Change that, and restart the server");
        } else if (entry.versioned()) {
            refusal = Optional.of(
                    "it is system-versioned, so the binlog mixes its history with its rows. Drop its versioning");
        } else {
            refusal = table.obstacle(connector.options());
        }
        List<String> notes = new ArrayList<>();
        unlogged.stream()
                .map(MySqlCatalog.Cascade::parent)
                .distinct()
                .forEach(
                        parent -> notes.add(
                                "A foreign key cascades from " + parent
                                        + " to " + table.entity()
                                        + ", and this server's binlog omits the rows that a cascade changes. Give the target's table"
                                        + " the same foreign key, with the same ON DELETE and ON UPDATE, or such a change leaves it with a warning."));
        if (!entry.transactional()) {
            notes.add("The table " + table.entity()
                    + " has no transactions, as with MyISAM, so its snapshot locks it against writes"
                    + " in every snapshotLockingMode. Convert it to InnoDB, or read from a replica.");
        }
        if (entry.engine().matches("(?i)blackhole|mrg_myisam|federated|connect|spider")) {
            notes.add("The table " + table.entity() + " has the engine " + entry.engine()
                    + ", which keeps no rows of its own. The target gets what is written through it, and may differ from what it shows."
                    + " Capture the tables that hold the rows instead.");
        }
        table.selected(connector.options()).stream()
                .filter(HiddenLabels::mayHide)
                .forEach(column -> notes.add("A label of " + table.entity() + "." + column.name()
                        + " shows a question mark, which may stand for"
                        + " an emoji. The stream takes such a label from a row that holds it, and carries the question mark if none does any"
                        + " longer. If it is an emoji, use a varchar."));
        return new SourceTable(
                table.shape(connector.options()),
                logged,
                refusal.map(reason -> "Cannot capture " + table.entity() + ": " + reason
                                + "; or leave the table out with tableExcludeList.")
                        .orElse(null),
                !entry.readable(),
                notes);
    }

    @Override
    public List<String> traces() {
        return List.of();
    }

    @Override
    public void removeTraces() {}

    @Override
    public void checkUnused() {}

    @Override
    public void publish(List<SourceTable> captured) {}

    @Override
    public Snapshot begin() {
        return begin(1);
    }

    @Override
    public Snapshot begin(int readers) {
        return new MySqlSnapshot(connector, MySqlSnapshot.Purpose.FIRST, entity -> true, readers);
    }

    @Override
    public boolean hasOrphan(Shape child, Shape parent, List<String> value) {
        return MySqlBehaviours.hasOrphan(sql, child, parent, value);
    }

    @Override
    public void checkStart(String start) {
        new StartPosition(connector, sql, start).locate();
    }

    @Override
    public String startAt(String start, Feed pipeline) {
        return new StartPosition(connector, sql, start).begin(pipeline).toString();
    }

    @Override
    public Snapshot snapshot() {
        return new MySqlSnapshot(connector, MySqlSnapshot.Purpose.BESIDE, entity -> true, 1);
    }

    @Override
    public Snapshot snapshotOf(Collection<String> entities, int readers) {
        return new MySqlSnapshot(connector, MySqlSnapshot.Purpose.LATER, Set.copyOf(entities)::contains, readers);
    }

    /** Where a position is in this server's binlog. */
    private Optional<BinlogPosition> here(String text) {
        BinlogPosition position = BinlogPosition.parse(text);
        return position.server().equals(BinlogPosition.serverOf(sql))
                ? Optional.of(position)
                : takeovers.computeIfAbsent(position, old -> GtidPosition.afterFailover(connector, sql, old));
    }

    @Override
    public Optional<String> gapAt(String text) {
        sql.checkAlive();
        BinlogPosition position = here(text).orElse(null);
        if (position == null) {
            BinlogPosition old = BinlogPosition.parse(text);
            return Optional.of(
                    connector.place() + " is another server than the one whose binlog the target's position "
                            + old.place()
                            + " is in, and "
                            + (old.gtids().equals(Gtids.UNKNOWN)
                                    ? "without GTIDs that position cannot be found there."
                                    : "its binlog has no place after exactly the transactions " + old.gtids()
                                            + ". If it is a replica that is catching up, start the pipeline again once it has."));
        }
        Long size = sql.binlogFiles().get(position.file());
        if (size == null) {
            return Optional.of("The binlog " + position.file() + " of " + connector.place()
                    + " has been purged, and the target's position is in it. "
                    + BinlogRetention.of(sql, sql.show("show global variables")).remedy());
        } else if (size < position.offset()) {
            return Optional.of("The binlog of " + connector.place() + " ends before the target's position "
                    + position.place() + ". It was reset.");
        }
        return difference(position)
                .map(how -> "The binlog " + position.file() + " of " + connector.place()
                        + " is not the one that the target's position " + position.place() + " is in: " + how
                        + ". It was reset, or the server was restored from a backup.");
    }

    /** All of it is looked at once on a connection, since it may take reading a file. After that, its time will do. */
    private Optional<String> difference(BinlogPosition position) {
        if (identified && System.nanoTime() - identifiedAt < IDENTITY_AGE.toNanos()) {
            return Optional.empty();
        }
        BinlogIdentity identity = new BinlogIdentity(connector, sql);
        Optional<String> difference =
                identified && identity.hasTimeOf(position) ? Optional.empty() : identity.difference(position);
        identified = difference.isEmpty();
        identifiedAt = System.nanoTime();
        return difference;
    }

    @Override
    public Log log(String position, Feed pipeline) {
        BinlogPosition from = here(position)
                .orElseThrow(
                        () -> new OutageException("Another server has taken over " + connector.place() + ".", null));
        if (!from.toString().equals(position)) {
            pipeline.say(
                    Level.WARNING,
                    null,
                    "The source has failed over",
                    connector.place() + " is another server now. The pipeline goes on at " + from.place()
                            + " of its binlog, after the same transactions.");
            pipeline.commit(from.toString(), Map.of());
        }
        return new MySqlLog(connector, sql, pipeline, from, () -> tables = null);
    }

    /** The binlog's reader reports every place between two transactions by itself. */
    @Override
    public void nudge() {}

    @Override
    public boolean retainsAfter(String position) {
        return false;
    }

    @Override
    public long estimateRows(Shape table) {
        return Long.parseLong(sql.value(
                "select coalesce(max(table_rows), 0) from information_schema.tables where table_schema = ? and table_name = ?",
                table.schema(),
                table.table()));
    }

    @Override
    public Optional<SecondReader> trail() {
        return Optional.of(new MySqlTrail(
                connector, sql, position -> gapAt(position).isPresent() ? Optional.empty() : here(position)));
    }

    @Override
    public void close() {
        sql.close();
    }
}
