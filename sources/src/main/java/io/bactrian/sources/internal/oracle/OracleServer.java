package io.bactrian.sources.internal.oracle;

import io.bactrian.Change;
import io.bactrian.ColumnType;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.relational.Boundaries;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.EntityAlerts;
import io.bactrian.sources.internal.relational.Marker;
import io.bactrian.sources.internal.relational.Message;
import io.bactrian.sources.internal.relational.TableDefinition;
import io.bactrian.sources.internal.relational.TableDefinitions;
import io.bactrian.sources.internal.relational.VendorServer;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An Oracle database's catalog and redo log. A position is a {@link RedoPosition}. */
final class OracleServer extends SourceSql implements VendorServer {
    /** No such view, as far as the user may know, and insufficient privileges. */
    private static final Set<Integer> DENIALS = Set.of(942, 1031);

    /** LogMiner passes over a table that has a longer name, or a column with one. */
    private static final int LONGEST_NAME = 30;

    /** In bytes. A longer VARCHAR2 is an extended string, which is stored as a LOB. */
    private static final int LONGEST_PLAIN_STRING = 4000;

    private static final String OWN =
            " from all_tables t join all_users u on u.username = t.owner and u.oracle_maintained = 'N'";
    private static final String ORDINARY =
            " t.temporary = 'N' and t.nested = 'NO' and t.secondary = 'N' and t.dropped = 'NO' and t.iot_name is null";

    private final OracleSource source;

    /** By entity, the LOB columns and the extended strings, which the log treats alike. */
    private final Map<String, Set<String>> lobColumns = new HashMap<>();

    /** The XMLTYPE columns that are not carried, as patterns. The driver may be unable to read them. */
    private final List<String> unreadXml = new ArrayList<>();

    private boolean carriesLobs;

    OracleServer(OracleSource source, Connection connection) {
        super(connection, source.place());
        this.source = source;
    }

    static String quote(String name) {
        return "\"" + name + "\"";
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return DENIALS.contains(failure.getErrorCode());
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        String place = source.place();
        List<String> held = query("select privilege from session_privs", row -> row.getString(1));
        String user = source.options().config().getString("database.user");
        if (!held.contains("LOGMINING")) {
            findings.add(Finding.error(
                    user + " may not read the log of " + place + ". Run GRANT LOGMINING TO " + user + "."));
        }
        Map<String, String> needs = new TreeMap<>(Map.of(
                "FLASHBACK ANY TABLE", "the snapshot fails, unless it has FLASHBACK on each table",
                "SELECT ANY TABLE", "only the tables that it may read are captured",
                "SELECT ANY TRANSACTION", "the transactions that are open at the snapshot may not be found"));
        if (source.locks()) {
            needs.put("LOCK ANY TABLE", "the snapshot fails on a table that it may not lock");
        }
        if (!hasFlushTable()) {
            needs.put(
                    "CREATE TABLE",
                    "Debezium cannot create " + source.flushTable() + ", which it writes to while it reads the log");
        }
        needs.forEach((privilege, consequence) -> {
            if (!held.contains(privilege)) {
                findings.add(Finding.warning(user + " lacks " + privilege + ", so " + consequence + ". Run GRANT "
                        + privilege + " TO " + user + "."));
            }
        });
        if (!value("select log_mode from v$database").equals("ARCHIVELOG")) {
            findings.add(
                    Finding.error(
                            place
                                    + " does not archive its log. Run ALTER DATABASE ARCHIVELOG while the database is mounted but not open."));
        }
        if (value("select supplemental_log_data_min from v$database").equals("NO")) {
            findings.add(
                    Finding.error(
                            place
                                    + " has no supplemental logging, so LogMiner finds no rows. Run ALTER DATABASE ADD SUPPLEMENTAL LOG DATA."));
        }
        if (value("select force_logging from v$database").equals("NO")) {
            findings.add(
                    Finding.warning(
                            place
                                    + " lets a NOLOGGING load bypass its log, and such rows never arrive. Run ALTER DATABASE FORCE LOGGING."));
        }
        findings.add(
                Finding.info(
                        place
                                + " does not keep its archived logs for the pipeline, which fails if one that it needs has been deleted."));
        return findings;
    }

    @Override
    public void describe(TableDefinitions tables) {
        lobColumns.clear();
        unreadXml.clear();

        query(
                "select t.owner, t.table_name, c.column_name, c.data_type, c.char_length, c.data_length, c.data_precision, c.data_scale, c.nullable,"
                        + " c.default_length, c.virtual_column, c.hidden_column" + OWN
                        + " join all_tab_cols c on c.owner = t.owner and c.table_name = t.table_name"
                        + " where" + ORDINARY
                        + " and c.user_generated = 'YES' order by t.owner, t.table_name, c.column_id",
                tables.reader(this::column));
        query(
                "select t.owner, t.table_name, k.constraint_name, c.column_name" + OWN
                        + " join all_constraints k on k.owner = t.owner and k.table_name = t.table_name"
                        + " join all_cons_columns c on c.owner = k.owner and c.constraint_name = k.constraint_name"
                        + " where" + ORDINARY + " and k.constraint_type in ('P', 'U') and k.status = 'ENABLED'"
                        + " order by t.owner, t.table_name, k.constraint_type, k.constraint_name, c.position",
                tables.reader((table, row) -> table.unique(row.getString(3), row.getString(4))));
        query(
                "select t.owner, t.table_name, g.trigger_name" + OWN
                        + " join all_triggers g on g.table_owner = t.owner and g.table_name = t.table_name where"
                        + ORDINARY + " and g.status = 'ENABLED' order by g.trigger_name",
                tables.reader((table, row) -> table.trigger(row.getString(3))));
        mark(tables);
        Set<String> whole = new HashSet<>(query(
                "select owner, table_name from all_log_groups where log_group_type = 'ALL COLUMN LOGGING'",
                row -> row.getString(1) + "." + row.getString(2)));
        boolean everywhere =
                value("select supplemental_log_data_all from v$database").equals("YES");

        for (TableDefinition table : tables.all()) {
            if (!everywhere && !whole.contains(table.entity())) {

                table.refuse(
                        "does not log whole rows, so an update would arrive with NULL in the columns that it left alone. Run ALTER TABLE "
                                + quote(table.schema()) + "." + quote(table.table())
                                + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS, and resume; or leave it out with tableExcludeList.");
            } else if (lobColumns.containsKey(table.entity())
                    && table.shape().key().isEmpty()) {
                table.refuse("has the LOB column "
                        + lobColumns.get(table.entity()).iterator().next()
                        + " and no key. Without a key, Bactrian can neither read its LOBs nor tell which inserts were"
                        + " rolled back. Give it a primary key, and resume; or leave it out with tableExcludeList.");
            }
        }
        carriesLobs = tables.all().stream()
                .anyMatch(table -> !lobColumns.getOrDefault(table.entity(), Set.of()).stream()
                        .allMatch(table::omits));
    }

    private void mark(TableDefinitions tables) {
        boolean forced = !value("select force_logging from v$database").equals("NO");
        query(
                "select t.owner, t.table_name, o.object_id, coalesce(t.logging, (select min(p.logging) from"
                        + " all_tab_partitions p where p.table_owner = t.owner and p.table_name = t.table_name))" + OWN
                        + " join all_objects o on o.owner = t.owner and o.object_name = t.table_name"
                        + " and o.object_type = 'TABLE' where" + ORDINARY,
                tables.reader((table, row) -> {
                    table.mark(new Marker(
                            "source.identity",
                            row.getString(3),
                            Marker.Response.RELOAD,
                            "The table was dropped and created again, or another has taken its name."));
                    if (!forced && "NO".equals(row.getString(4))) {
                        table.mark(Marker.daily("The table is NOLOGGING, so a direct load bypasses the log. Run ALTER"
                                + " DATABASE FORCE LOGGING."));
                    }
                }));
    }

    /** With LOBs on, every pass mines the redo again from the oldest open transaction. */
    @Override
    public void configure(Map<String, String> properties) {
        properties.put("lob.enabled", String.valueOf(carriesLobs));
        if (!unreadXml.isEmpty()) {
            properties.put("column.exclude.list", String.join(",", unreadXml));
        }
    }

    @Override
    public ChangeAssembler assembler(Consumer<Change> next, EntityAlerts alerts) {
        return new LobAssembler(lobColumns::get, new CommittedRows(this), next, alerts);
    }

    @Override
    public void follow(Message statement, Supplier<TableDefinitions> tables, Feed feed) {
        UnloggedDdl.follow(String.valueOf(statement.value().getString("ddl")), statement.entity(), tables, feed);
    }

    private void column(TableDefinition table, ResultSet row) throws SQLException {
        String name = row.getString(3);
        String declared = row.getString(4);
        if (name.length() > LONGEST_NAME || table.table().length() > LONGEST_NAME) {
            table.refuse(
                    "has a table or column name of more than 30 characters, so LogMiner ignores it. Shorten that name, or leave the table out with tableExcludeList.");
        }
        Optional<ColumnType> type =
                OracleTypes.of(declared, row.getInt(declared.equals("RAW") ? 6 : 5), number(row, 7), number(row, 8));
        boolean xml = declared.equals("XMLTYPE");
        boolean lob = OracleTypes.LOBS.contains(declared)
                || (declared.endsWith("VARCHAR2") && row.getInt(6) > LONGEST_PLAIN_STRING);
        // An XMLTYPE counts as virtual, since it is stored in a hidden column.
        if ("YES".equals(row.getString(11)) && !xml) {
            table.omit(name, "Debezium does not read a virtual column. Compute it in the target.");
            return;
        } else if ("YES".equals(row.getString(12))) {
            table.refuseColumn(name, "Debezium does not read an invisible column. Make it visible.");
        } else if (type.isEmpty()) {
            table.refuseColumn(name, "Debezium does not read the type " + declared + ".");
        } else if (lob && !OracleSource.readsLobs(source.options())) {
            table.omit(name, "lobEnabled is false. Remove that option.");
        } else if (xml && !OracleSource.readsXml()) {
            table.refuseColumn(
                    name,
                    "the driver needs com.oracle.database.xml:xdb and com.oracle.database.xml:xmlparserv2 for an"
                            + " XMLTYPE. Add both to the class path, in the driver's version.");
        } else {
            // A new LOB column needs a new task, which the reload starts.
            table.column(name, type.get(), "Y".equals(row.getString(9)), row.getInt(10) > 0 || lob);
            if (declared.endsWith("WITH TIME ZONE")) {
                table.limit(name, "arrives as a point in time, without its zone.");
            }
        }
        if (lob) {
            lobColumns
                    .computeIfAbsent(table.entity(), unused -> new TreeSet<>())
                    .add(name);
        }
        if (xml && table.omits(name)) {
            unreadXml.add(Pattern.quote(table.entity() + "." + name).replace(",", "\\E\\x2c\\Q"));
        }
    }

    private static @Nullable Integer number(ResultSet row, int column) throws SQLException {
        int number = row.getInt(column);
        return row.wasNull() ? null : number;
    }

    @Override
    public Optional<String> gapAt(String text) {
        RedoPosition position = RedoPosition.parse(text);
        BigInteger first = new BigInteger(value(
                "select min(scn) from (select min(first_change#) as scn from v$log where first_change# > 0 union all"
                        + " select min(first_change#) from v$archived_log where status = 'A' and name is not null"
                        + " and resetlogs_change# = (select resetlogs_change# from v$database)) logs"));
        if (first.compareTo(position.oldest().add(BigInteger.ONE)) > 0) {
            return Optional.of(
                    "The logs of " + source.place() + " begin at SCN " + first + ", after the pipeline's position "
                            + position.oldest() + ". Archived logs that it needs have been deleted.");
        }
        BigInteger now = new BigInteger(currentScn());
        return now.compareTo(position.reached()) < 0
                ? Optional.of(source.place() + " is at SCN " + now + ", before the pipeline's position "
                        + position.reached() + ". The source was restored or replaced.")
                : Optional.empty();
    }

    private String currentScn() {
        return value("select current_scn from v$database");
    }

    @Override
    public int compare(String position, String other) {
        return RedoPosition.parse(position)
                .reached()
                .compareTo(RedoPosition.parse(other).reached());
    }

    @Override
    public Map<String, Object> offset(String position) {
        return new HashMap<>(RedoPosition.parse(position).offset());
    }

    @Override
    public String position(@Nullable String soFar, Map<String, ?> offset) {
        return RedoPosition.of(soFar == null ? null : RedoPosition.parse(soFar), offset)
                .toString();
    }

    @Override
    public Boundaries boundaries(String position) {
        return new RedoBoundaries(RedoPosition.parse(position));
    }

    @Override
    public Supplier<Optional<String>> present() {
        Optional<String> now = Optional.of(RedoPosition.at(currentScn()).toString());
        return () -> now;
    }

    @Override
    public boolean hasChangeTables() {
        return false;
    }

    private boolean hasFlushTable() {
        return !query("select 1 from user_tables where table_name = ?", row -> true, source.flushTable())
                .isEmpty();
    }

    /** A flush table that the route names may serve others too. */
    @Override
    public List<String> traces() {
        return source.options().given("log.mining.flush.table.name").isEmpty() && hasFlushTable()
                ? List.of("table " + source.flushTable() + " on " + source.place())
                : List.of();
    }

    @Override
    public void removeTraces() {
        if (!traces().isEmpty()) {
            execute("drop table " + quote(source.flushTable()) + " purge");
        }
    }
}
