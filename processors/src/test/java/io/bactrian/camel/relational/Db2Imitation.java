package io.bactrian.camel.relational;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Db2's Capture program, imitated, with tables registered as Debezium's {@code ASNCDC.ADDTABLE} does. */
final class Db2Imitation extends CapturingImitation {
    Db2Imitation() {
        super("MODE=DB2", "db2.sql");
    }

    @Override
    public String uri() {
        return "bactrian:debezium-db2:shop?databaseDbname=" + name + "&" + login();
    }

    @Override
    public String fold(String word) {
        return word.toUpperCase(Locale.ROOT);
    }

    @Override
    public String schema() {
        return "SHOP";
    }

    @Override
    protected SQLException refusedLogin() {
        return new SQLException("Connection authorization failure occurred.", "28000", -4214);
    }

    @Override
    protected String rewrite(String sql) {
        return sql.replace(" WITH CS", "")
                .replace("CURRENT SERVER", "current_catalog")
                .replace("CD_OWNER CONCAT '.' CONCAT CD_TABLE", "CD_TABLE");
    }

    @Override
    protected boolean asksForProgress(String sql) {
        return sql.contains("synchtime >");
    }

    @Override
    protected void register(String table) {
        run("create table asncdc.cdc_shop_" + table
                + " as select cast(null as varbinary(16)) ibmsnap_commitseq, cast(null as varbinary(16)) ibmsnap_intentseq,"
                + " ' ' ibmsnap_operation, t.* from shop." + table + " t where 1 = 0");
        run(
                "insert into asncdc.ibmsnap_register (source_owner, source_table, cd_owner, cd_table) values ('SHOP', ?, 'ASNCDC', ?)",
                table,
                "CDC_SHOP_" + table);
    }

    /** Every update is a delete and an insert. */
    @Override
    protected void capture(List<Logged> rows, byte[] commit) {
        for (Logged row : rows) {
            if (row.before() != null) {
                insert("asncdc.cdc_shop_" + row.table(), row.before(), commit, nextChange(), "D");
            }
            if (row.after() != null) {
                insert("asncdc.cdc_shop_" + row.table(), row.after(), commit, nextChange(), "I");
            }
            run("update asncdc.ibmsnap_register set cd_new_synchpoint = ? where source_table = ?", commit, row.table());
        }
    }

    @Override
    protected void captured(byte[] commit) {
        run("update asncdc.ibmsnap_register set synchpoint = ? where global_record = 'Y'", (Object) commit);
    }

    @Override
    protected void idle() {
        run("update asncdc.ibmsnap_register set synchtime = localtimestamp where global_record = 'Y'");
    }
}
