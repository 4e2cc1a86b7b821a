package io.bactrian.sources.internal.db2;

import static io.bactrian.ColumnType.UNLIMITED;

import io.bactrian.Change;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.ChangeTables;
import io.bactrian.sources.internal.relational.EntityAlerts;
import io.bactrian.sources.internal.relational.Marker;
import io.bactrian.sources.internal.relational.TableDefinition;
import io.bactrian.sources.internal.relational.TableDefinitions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A Db2 database's catalog, and the tables of its Capture program. Bactrian creates nothing there. */
final class Db2Capture extends ChangeTables {
    private static final String OWN = " t.type = 'T' and t.tabschema not like 'SYS%'";

    private final String place;
    private final String control;
    private final String register;

    /** {@code control} is the schema of the Capture program's tables. */
    Db2Capture(Connection connection, String place, String control) {
        super(connection, place);
        this.place = place;
        this.control = control.toUpperCase(Locale.ROOT);
        this.register = quote(this.control) + ".IBMSNAP_REGISTER";
    }

    private static String quote(String name) {
        return "\"" + name.stripTrailing().replace("\"", "\"\"") + "\"";
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return "42501".equals(failure.getSQLState());
    }

    private boolean isSetUp() {
        return !query(
                        "select 1 from syscat.tables where tabschema = ? and tabname = 'IBMSNAP_REGISTER'",
                        row -> true,
                        control)
                .isEmpty();
    }

    @Override
    public List<Finding> findings() {
        if (!isSetUp()) {
            return List.of(
                    Finding.error(
                            place + " has no table " + control
                                    + ".IBMSNAP_REGISTER, so nothing captures its changes. Turn on"
                                    + " archive logging and set up the Capture program, as Debezium's manual says under \"Setting up Db2\"; or set cdcControlSchema."));
        }
        List<Finding> findings = new ArrayList<>();
        if (newest().isEmpty()) {
            findings.add(Finding.warning(
                    "The Capture program of " + place + " has never run, and the pipeline waits for it. Run VALUES"
                            + " ASNCDC.ASNCDCSERVICES('start', 'asncdc')."));
        }
        findings.add(Finding.info(place
                + " captures neither TRUNCATE nor LOAD, and prunes changes after the Capture program's RETENTION_LIMIT."
                + " So each entity carries a warning until a verify finds it equal. Set verifyEvery."));
        return findings;
    }

    @Override
    protected Map<String, List<Capture>> describeCaptured(TableDefinitions tables) {
        Map<String, List<Capture>> captures = new HashMap<>();
        Map<String, List<String>> captured = new HashMap<>();
        query(
                "select t.tabschema, t.tabname, c.colname, c.typename, c.length, c.scale, c.nulls, c.codepage from syscat.tables t"
                        + " join syscat.columns c on c.tabschema = t.tabschema and c.tabname = t.tabname where" + OWN
                        + " order by 1, 2, c.colno",
                tables.reader((table, row) -> {
                    column(table, row);
                    captured.computeIfAbsent(table.entity(), unused -> new ArrayList<>())
                            .add(row.getString(3));
                }));
        query(
                "select t.tabschema, t.tabname, concat(i.indschema, i.indname), k.colname from syscat.tables t"
                        + " join syscat.indexes i on i.tabschema = t.tabschema and i.tabname = t.tabname"
                        + " join syscat.indexcoluse k on k.indschema = i.indschema and k.indname = i.indname"
                        + " where" + OWN
                        + " and i.uniquerule in ('P', 'U') and k.colorder <> 'I' order by 1, 2, i.uniquerule, 3, k.colseq",
                tables.reader((table, row) -> table.unique(row.getString(3), row.getString(4))));
        query(
                "select t.tabschema, t.tabname, t.create_time from syscat.tables t where" + OWN,
                tables.reader((table, row) -> {
                    table.mark(new Marker(
                            "source.identity",
                            row.getString(3),
                            Marker.Response.RELOAD,
                            "The table was dropped and created again."));
                    table.mark(Marker.daily("Db2's Capture program does not see TRUNCATE or LOAD."));
                }));
        query(
                "select t.tabschema, t.tabname, g.trigname from syscat.tables t join syscat.triggers g"
                        + " on g.tabschema = t.tabschema and g.tabname = t.tabname where" + OWN + " order by 1, 2, 3",
                tables.reader((table, row) -> table.trigger(row.getString(3))));
        if (isSetUp()) {
            query(
                    "select r.source_owner, r.source_table, r.cd_owner, r.cd_table, t.create_time, r.cd_old_synchpoint, r.state, r.chg_upd_to_del_ins,"
                            + " t.colcount from " + register
                            + " r join syscat.tables t on t.tabschema = r.cd_owner and t.tabname = r.cd_table",
                    tables.reader((table, row) -> {
                        captures.put(
                                table.entity(),
                                List.of(new Capture(
                                        quote(row.getString(3)) + "." + quote(row.getString(4)),
                                        row.getString(5),
                                        text(row.getBytes(6)))));
                        assess(
                                table,
                                row,
                                captured.getOrDefault(table.entity(), List.of()).size());
                    }));
        }
        tables.all().stream()
                .filter(table -> !captures.containsKey(table.entity()))
                .forEach(table -> table.refuse("is not registered with the Capture program. " + addTable(table)
                        + "; or leave it out with tableExcludeList."));
        return captures;
    }

    private static String addTable(TableDefinition table) {
        return "Run CALL ASNCDC.ADDTABLE('" + table.schema().replace("'", "''") + "', '"
                + table.table().replace("'", "''")
                + "') and VALUES ASNCDC.ASNCDCSERVICES('reinit', 'asncdc'), and resume";
    }

    /** Debezium reads a change table's columns by position, after three of the Capture program's. */
    private static void assess(TableDefinition table, ResultSet registration, int columns) throws SQLException {
        String anew = " Remove its registration with ASNCDC.REMOVETABLE. " + addTable(table) + ".";
        if (!"A".equals(registration.getString(7))) {
            table.refuse("has a registration that is not active (STATE is " + registration.getString(7) + ")." + anew);
        } else if (!"Y".equals(registration.getString(8))) {
            table.refuse("is registered without CHG_UPD_TO_DEL_INS, so Debezium cannot read its updates." + anew);
        } else if (registration.getInt(9) != columns + 3) {
            table.refuse("has other columns than its change table." + anew);
        }
    }

    private static void column(TableDefinition table, ResultSet row) throws SQLException {
        String name = row.getString(3);
        String declared = row.getString(4).strip();
        Optional<ColumnType> type = type(declared, row.getInt(5), row.getInt(6), row.getInt(8) == 0);
        if (declared.equals("BOOLEAN")) {
            table.refuse(
                    "has the BOOLEAN column " + name
                            + ", and SQL replication captures no such table. Change its type, or leave the table out with tableExcludeList.");
        }
        if (type.isEmpty()) {
            table.refuseColumn(name, "a change table holds no value of the type " + declared + ".");
        } else if (declared.equals("TIMESTAMP") && row.getInt(6) > 9) {
            table.refuseColumn(name, "the driver cuts the digits after the nanoseconds.");
        } else {
            table.column(name, type.get(), "Y".equals(row.getString(7)), true);
        }
    }

    @Override
    public ChangeAssembler assembler(Consumer<Change> next, EntityAlerts alerts) {
        return new Db2Assembler(next);
    }

    /** Nothing for a type that is not captured. {@code bits}: whether a string is FOR BIT DATA. */
    private static Optional<ColumnType> type(String name, int length, int scale, boolean bits) {
        return Optional.ofNullable(
                switch (name) {
                    case "SMALLINT" -> ColumnType.of(Kind.SMALLINT);
                    case "INTEGER" -> ColumnType.of(Kind.INTEGER);
                    case "BIGINT" -> ColumnType.of(Kind.BIGINT);
                    case "DECIMAL" -> ColumnType.of(Kind.DECIMAL, length, scale);
                    case "DECFLOAT" -> ColumnType.of(Kind.DECIMAL);
                    case "REAL" -> ColumnType.of(Kind.REAL);
                    case "DOUBLE" -> ColumnType.of(Kind.DOUBLE);
                    case "CHARACTER" -> ColumnType.of(bits ? Kind.BINARY : Kind.CHAR, length, UNLIMITED);
                    case "VARCHAR", "LONG VARCHAR" -> ColumnType.of(bits ? Kind.BINARY : Kind.TEXT, length, UNLIMITED);
                    case "GRAPHIC" -> ColumnType.of(Kind.CHAR, length, UNLIMITED);
                    case "VARGRAPHIC", "LONG VARGRAPHIC" -> ColumnType.of(Kind.TEXT, length, UNLIMITED);
                    case "BINARY", "VARBINARY" -> ColumnType.of(Kind.BINARY, length, UNLIMITED);
                    case "DATE" -> ColumnType.of(Kind.DATE);
                    case "TIME" -> ColumnType.of(Kind.TIME, UNLIMITED, 0);
                    case "TIMESTAMP" -> ColumnType.of(Kind.TIMESTAMP, UNLIMITED, Math.min(scale, 9));
                    default -> null;
                });
    }

    @Override
    protected Optional<String> newest() {
        return lsn("select max(point) from (select cd_new_synchpoint as point from " + register
                + " union all select synchpoint from " + register + ") points");
    }

    @Override
    protected boolean hasRows(Capture table, byte[] after, byte[] upTo) {
        return any(table, "ibmsnap_commitseq > ? and ibmsnap_commitseq <= ?", after, upTo);
    }

    @Override
    protected boolean hasRowsAfter(Capture table, byte[] commit, byte[] change) {
        return any(table, "ibmsnap_commitseq = ? and ibmsnap_intentseq > ?", commit, change);
    }

    private boolean any(Capture table, String condition, byte[] first, byte[] second) {
        return !query(
                        "select 1 from " + table.name() + " where " + condition + " fetch first 1 row only",
                        row -> true,
                        first,
                        second)
                .isEmpty();
    }

    @Override
    protected boolean beats() {
        return false;
    }

    /** The global row has the time of the last log record that was read, and at the log's end the present. */
    @Override
    public Supplier<Optional<String>> present() {
        String now = value("select current timestamp from sysibm.sysdummy1");
        return () -> query(
                                "select 1 from " + register
                                        + " where global_record = 'Y' and synchtime > cast(? as timestamp)",
                                row -> true,
                                now)
                        .isEmpty()
                ? Optional.empty()
                : newest();
    }
}
