package io.bactrian.camel.relational;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** SQL Server's change data capture, imitated. A table's key is its first column. */
public final class SqlServerImitation extends CapturingImitation {
    private static final byte[] MASK = {};
    private int command;

    SqlServerImitation() {
        super("MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE", "sqlserver.sql");
    }

    /** For {@code sys.fn_cdc_increment_lsn}. */
    public static byte[] increment(byte[] lsn) {
        return ByteBuffer.allocate(10)
                .putLong(2, new BigInteger(1, lsn).longValueExact() + 1)
                .array();
    }

    /** For {@code has_perms_by_name}: a table named secret cannot be read. */
    public static int permits(String securable, String kind, String permission) {
        return securable.contains("secret") ? 0 : 1;
    }

    @Override
    public String uri() {
        return "bactrian:debezium-sqlserver:shop?databaseNames=" + name + "&" + login();
    }

    @Override
    public String fold(String word) {
        return word;
    }

    @Override
    public String schema() {
        return "dbo";
    }

    @Override
    protected SQLException refusedLogin() {
        return new SQLException("Login failed for user 'cdc'.", "S0001", 18456);
    }

    @Override
    protected byte[] lsn(long number) {
        return Arrays.copyOfRange(super.lsn(number), 6, 16);
    }

    @Override
    protected String rewrite(String sql) {
        return sql.replace("[" + name + "].", "")
                .replace(" WITH (TABLOCKX)", "")
                .replace("TOP(0)", "TOP 0")
                .replace("SET LOCK_TIMEOUT -1", "select 1")
                .replace("SYSDATETIMEOFFSET()))", "))")
                .replace("SYSDATETIMEOFFSET()", "current_timestamp")
                .replaceAll("TODATETIMEOFFSET\\(.*TZOFFSET, \\)\\)", "current_timestamp")
                .replace("OBJECT_SCHEMA_NAME(source_object_id, DB_ID(?))", "coalesce('dbo', cast(? as varchar))")
                .replace("OBJECT_NAME(source_object_id, DB_ID(?))", "coalesce(source_name, cast(? as varchar))")
                .replace("db_name()", "current_catalog")
                .replace("getdate()", "localtimestamp")
                .replace("sys.fn_cdc_get_max_lsn()", "max(start_lsn) from cdc.lsn_time_mapping");
    }

    @Override
    protected boolean asksForProgress(String sql) {
        return sql.contains("dm_cdc_log_scan_sessions");
    }

    @Override
    protected void register(String table) {
        String instance = "dbo_" + table;
        run("create table cdc." + instance
                + "_CT as select cast(null as binary(10)) [__$start_lsn], cast(null as binary(10)) [__$seqval], 0 [__$operation],"
                + " cast(null as varbinary(128)) [__$update_mask], 0 [__$command_id], t.* from dbo." + table
                + " t where 1 = 0");
        byte[] start = nextChange();
        int id = new BigInteger(start).intValue();
        run(
                "insert into cdc.captured_columns select ?, name, column_id from sys.columns where object_id = ora_hash(?, 99999999)",
                id,
                table);
        run(
                "insert into cdc.change_tables values (?, ora_hash(?, 99999999), ?, ?, ?, localtimestamp, true)",
                id,
                table,
                table,
                instance,
                start);
    }

    /** As {@code sys.sp_cdc_disable_table}. */
    synchronized void disable(String table) {
        run("drop trigger dbo.log_" + table);
        run("delete from cdc.change_tables where source_name = ?", table);
        run("drop table cdc.dbo_" + table + "_CT");
    }

    /** As the clean-up job, once all changes are older than its retention. */
    synchronized void cleanUp() {
        run("delete from cdc.lsn_time_mapping where start_lsn < (select max(start_lsn) from cdc.lsn_time_mapping)");
        run("update cdc.change_tables set start_lsn = (select max(start_lsn) from cdc.lsn_time_mapping)");
    }

    /** An update of the key is a delete and an insert with one sequence number. A statement's deletes all come first. */
    @Override
    protected void capture(List<Logged> rows, byte[] commit) {
        List<Runnable> inserts = new ArrayList<>();
        for (Logged row : rows) {
            String table = "cdc.dbo_" + row.table() + "_CT";
            byte[] change = nextChange();
            if (row.before() != null && row.after() != null && row.before()[0].equals(row.after()[0])) {
                insert(table, oldImage(row), commit, change, 3, MASK, ++command);
                insert(table, row.after(), commit, change, 4, MASK, command);
                continue;
            }
            if (row.before() != null) {
                insert(table, row.before(), commit, change, 1, MASK, ++command);
            }
            if (row.after() != null) {
                inserts.add(() -> insert(table, row.after(), commit, change, 2, MASK, ++command));
            }
        }
        inserts.forEach(Runnable::run);
    }

    /** An update's old image has NULL for each {@code (max)} column that it left alone. */
    private Object[] oldImage(Logged row) {
        Object[] image = row.before().clone();
        column("select column_id from sys.columns where max_length = -1 and object_id = ora_hash('" + row.table()
                        + "', 99999999)")
                .stream()
                .map(id -> Integer.parseInt(id) - 1)
                .filter(i -> Objects.equals(image[i], row.after()[i]))
                .forEach(i -> image[i] = null);
        return image;
    }

    /** The commit's time is long past, so that only the scans show how far the job has come. */
    @Override
    protected void captured(byte[] commit) {
        run("insert into cdc.lsn_time_mapping values (?, timestamp '2020-01-01 00:00:00', 0x01)", (Object) commit);
    }

    @Override
    protected void idle() {
        run("update sys.dm_cdc_log_scan_sessions set end_time = localtimestamp");
    }
}
