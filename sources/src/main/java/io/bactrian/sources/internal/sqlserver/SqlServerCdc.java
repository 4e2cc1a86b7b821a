package io.bactrian.sources.internal.sqlserver;

import io.bactrian.Change;
import io.bactrian.ColumnType;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.ChangeTables;
import io.bactrian.sources.internal.relational.EntityAlerts;
import io.bactrian.sources.internal.relational.KeyChangeAssembler;
import io.bactrian.sources.internal.relational.Marker;
import io.bactrian.sources.internal.relational.TableDefinition;
import io.bactrian.sources.internal.relational.TableDefinitions;
import io.debezium.connector.sqlserver.SqlServerConnectorConfig.SnapshotIsolationMode;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A SQL Server database's catalog and change data capture. Bactrian creates nothing there. */
final class SqlServerCdc extends ChangeTables {
    private static final Set<Integer> DENIALS = Set.of(229, 230, 262, 297, 300, 916);
    private static final String TABLES = " from sys.tables t join sys.schemas s on s.schema_id = t.schema_id";

    private final SqlServerSource source;
    private final Map<String, Map<String, OldImages.Kept>> largeColumns = new HashMap<>();

    SqlServerCdc(SqlServerSource source, Connection connection) {
        super(connection, source.place());
        this.source = source;
    }

    private static String quote(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    private static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return DENIALS.contains(failure.getErrorCode());
    }

    private boolean isEnabled() {
        return test("select is_cdc_enabled from sys.databases where name = db_name()");
    }

    private boolean seesScans() {
        return test("select has_perms_by_name(quotename(db_name()), 'DATABASE', 'VIEW DATABASE STATE')");
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        String place = source.place();
        if (source.mode() == SnapshotIsolationMode.SNAPSHOT
                && !source.readsAReplica()
                && !value("select snapshot_isolation_state from sys.databases where name = db_name()")
                        .equals("1")) {
            findings.add(Finding.error(place
                    + " does not allow snapshot isolation, which snapshotIsolationMode=snapshot needs. Run ALTER DATABASE "
                    + quote(source.database()) + " SET ALLOW_SNAPSHOT_ISOLATION ON."));
        }
        if (!isEnabled()) {
            findings.add(Finding.error(
                    place + " has no change data capture. Run EXEC sys.sp_cdc_enable_db in that database."));
            return findings;
        }
        if (newest().isEmpty()) {
            findings.add(Finding.warning("The capture job of " + place
                    + " has never run, and the pipeline waits for it. Start SQL Server Agent."));
        }
        if (!seesScans()) {
            findings.add(Finding.warning(source.user() + " cannot see how far the capture job of " + place
                    + " has come, so a snapshot of an idle"
                    + " database ends up to five minutes late. Run GRANT VIEW DATABASE STATE TO " + quote(source.user())
                    + "."));
        }
        findings.add(Finding.info(
                place + " does not keep its changes for the pipeline, which fails if it is stopped for longer than the"
                        + " clean-up job's retention: three days, unless sys.sp_cdc_change_job has changed that."));
        return findings;
    }

    @Override
    protected Map<String, List<Capture>> describeCaptured(TableDefinitions tables) {
        Map<String, List<Capture>> captures = new HashMap<>();
        Map<String, Set<Integer>> captured = new HashMap<>();
        Set<String> switchable = new HashSet<>();
        if (isEnabled()) {
            // By id, because a column that was dropped and added again stays NULL in its old capture instance.
            Map<Integer, Set<Integer>> columns = new HashMap<>();
            query(
                    "select object_id, column_id from cdc.captured_columns",
                    row -> columns.computeIfAbsent(row.getInt(1), unused -> new HashSet<>())
                            .add(row.getInt(2)));
            each(
                    "select s.name, t.name, c.capture_instance, c.object_id, c.start_lsn, c.partition_switch" + TABLES
                            + " join cdc.change_tables c on c.source_object_id = t.object_id order by c.create_date",
                    tables,
                    (table, row) -> {
                        captures.computeIfAbsent(table.entity(), unused -> new ArrayList<>())
                                .add(new Capture(
                                        "cdc." + quote(row.getString(3) + "_CT"),
                                        row.getString(4),
                                        text(row.getBytes(5))));
                        if (row.getBoolean(6)) {
                            switchable.add(table.entity());
                        }
                        // Debezium reads the columns of the newest.
                        captured.put(table.entity(), columns.getOrDefault(row.getInt(4), Set.of()));
                    });
        }
        each(
                "select s.name, t.name, c.name, coalesce(b.name, u.name), c.max_length, c.precision, c.scale, c.is_nullable, c.is_computed, c.column_id"
                        + TABLES
                        + " join sys.columns c on c.object_id = t.object_id left join sys.types b on b.user_type_id = c.system_type_id"
                        + " left join sys.types u on u.user_type_id = c.user_type_id where t.is_ms_shipped = 0 order by t.object_id, c.column_id",
                tables,
                (table, row) -> column(table, row, captured.get(table.entity())));
        each(
                "select s.name, t.name, i.name, c.name" + TABLES + " join sys.indexes i on i.object_id = t.object_id"
                        + " join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id"
                        + " join sys.columns c on c.object_id = k.object_id and c.column_id = k.column_id"
                        + " where t.is_ms_shipped = 0 and i.is_unique = 1 and i.has_filter = 0 and i.is_disabled = 0 and k.key_ordinal > 0"
                        + " order by t.object_id, i.is_primary_key desc, i.index_id, k.key_ordinal",
                tables,
                (table, row) -> table.unique(row.getString(3), row.getString(4)));
        each(
                "select s.name, t.name" + TABLES + " where t.is_ms_shipped = 0"
                        + " and has_perms_by_name(concat(quotename(s.name), '.', quotename(t.name)), 'OBJECT', 'SELECT') = 0",
                tables,
                (table, row) -> table.deny(
                        "cannot be read. Run GRANT SELECT ON " + quote(table.schema()) + "." + quote(table.table())
                                + " TO " + quote(source.user()) + ", or leave it out with tableExcludeList."));
        each(
                "select s.name, t.name, g.name" + TABLES + " join sys.triggers g on g.parent_id = t.object_id"
                        + " where t.is_ms_shipped = 0 and g.is_disabled = 0 order by g.name",
                tables,
                (table, row) -> table.trigger(row.getString(3)));
        markStorage(tables, switchable);
        tables.all().stream()
                .filter(table -> !captures.containsKey(table.entity()))
                .forEach(table ->
                        table.refuse("has no change data capture. Run EXEC sys.sp_cdc_enable_table @source_schema = "
                                + literal(table.schema()) + ", @source_name = " + literal(table.table())
                                + ", @role_name = NULL, and resume; or leave it out with tableExcludeList."));
        return captures;
    }

    /** ALTER TABLE ... SWITCH moves rows without capturing them. Its only trace is that the table's storage is another. */
    private void markStorage(TableDefinitions tables, Set<String> switchable) {
        Map<TableDefinition, List<String>> storage = new HashMap<>();
        each(
                "select s.name, t.name, p.hobt_id" + TABLES + " join sys.partitions p on p.object_id = t.object_id"
                        + " where t.is_ms_shipped = 0 and p.index_id in (0, 1) order by p.hobt_id",
                tables,
                (table, row) -> storage.computeIfAbsent(table, unused -> new ArrayList<>())
                        .add(row.getString(3)));
        storage.keySet().removeIf(table -> !switchable.contains(table.entity()));
        storage.forEach((table, ids) -> table.mark(new Marker(
                "source.storage",
                Digests.hex(8, String.join(",", ids)),
                Marker.Response.WARN,
                "The source has switched one of its partitions or rebuilt it. Change data capture does not see the rows"
                        + " of a switch. Run bactrian verify, or set verifyEvery.")));
    }

    @Override
    public ChangeAssembler assembler(Consumer<Change> next, EntityAlerts alerts) {
        return new OldImages(
                entity -> largeColumns.getOrDefault(entity, Map.of()), new KeyChangeAssembler(next), alerts);
    }

    private void each(String sql, TableDefinitions tables, TableDefinitions.Reader reader) {
        query(sql, tables.reader(reader));
    }

    /** A column is in the log only from when a capture instance has it, so it may have values that are not. */
    private void column(TableDefinition table, ResultSet row, @Nullable Set<Integer> captured) throws SQLException {
        String name = row.getString(3);
        String declared = row.getString(4);
        Optional<ColumnType> type =
                SqlServerTypes.of(String.valueOf(declared), row.getInt(5), row.getInt(6), row.getInt(7));
        OldImages.Kept kept =
                OldImages.Kept.of(String.valueOf(declared), row.getInt(5)).orElse(null);
        if (row.getBoolean(9)) {
            table.omit(name, "change data capture gives NULL for a computed column. Compute it in the target.");
        } else if (type.isEmpty()) {
            table.refuseColumn(name, "Debezium does not read the type " + declared + ".");
        } else if (captured != null && !captured.contains(row.getInt(10))) {
            table.refuseColumn(
                    name, "the table's capture instance lacks it. Add a second instance with sys.sp_cdc_enable_table.");
        } else {
            table.column(name, type.get(), row.getBoolean(8), true);
            largeColumns
                    .computeIfAbsent(table.entity(), unused -> new HashMap<>())
                    .compute(name, (unused, old) -> kept);
            if (type.get().kind() == ColumnType.Kind.INSTANT) {
                table.limit(name, "arrives as a point in time, without its offset.");
            }
        }
    }

    @Override
    protected Optional<String> newest() {
        return lsn("select sys.fn_cdc_get_max_lsn()");
    }

    @Override
    protected boolean hasRows(Capture table, byte[] after, byte[] upTo) {
        return !query(
                        "select top 1 1 from " + table.name() + " where [__$start_lsn] > ? and [__$start_lsn] <= ?",
                        row -> true,
                        after,
                        upTo)
                .isEmpty();
    }

    @Override
    protected boolean beats() {
        return true;
    }

    /** The clean-up job keeps the commit that is its low water mark, and removes those before it. */
    @Override
    protected Optional<String> prunedAt(String position) {
        return lsn("select min(start_lsn) from cdc.lsn_time_mapping")
                .filter(oldest -> number(oldest).compareTo(number(position).add(BigInteger.ONE)) > 0)
                .map(
                        oldest -> "The changes of " + source.place() + " begin at " + oldest
                                + ", after the pipeline's position " + position
                                + ". The clean-up job has removed the changes in between, or change data capture was set up again.");
    }

    @Override
    public Supplier<Optional<String>> present() {
        LocalDateTime now = time("select getdate()").orElseThrow();
        boolean seesScans = seesScans();
        return new Supplier<>() {
            private @Nullable LocalDateTime firstIdle;

            /** The job is past now once it has logged a later commit, or a whole scan since then has found nothing. */
            @Override
            public Optional<String> get() {
                boolean past = time("select top 1 tran_end_time from cdc.lsn_time_mapping order by start_lsn desc")
                        .filter(now::isBefore)
                        .isPresent();
                Optional<LocalDateTime> idle = past || !seesScans
                        ? Optional.empty()
                        : time("select max(end_time) from sys.dm_cdc_log_scan_sessions where session_id > 0 and tran_count = 0 and error_count = 0")
                                .filter(now::isBefore);
                // A scan that ends after now may have begun before. The next one has not.
                firstIdle = firstIdle != null ? firstIdle : idle.orElse(null);
                return past || idle.filter(end -> end.isAfter(firstIdle)).isPresent() ? newest() : Optional.empty();
            }
        };
    }

    private Optional<LocalDateTime> time(String sql) {
        return query(sql, row -> Optional.ofNullable(row.getObject(1, LocalDateTime.class))).stream()
                .flatMap(Optional::stream)
                .findFirst();
    }
}
