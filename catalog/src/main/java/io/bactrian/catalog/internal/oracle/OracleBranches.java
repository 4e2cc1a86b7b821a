package io.bactrian.catalog.internal.oracle;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Link;
import java.sql.CallableStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** XA transactions through the package DBMS_XA, which needs no XA data source. */
record OracleBranches(Link link) implements Branches {
    private static final int OK = 0;
    private static final int READ_ONLY = 3;
    private static final int UNKNOWN_XID = -4;

    static OracleBranches of(Link link) throws SQLException {
        OracleBranches branches = new OracleBranches(link);
        try {
            branches.prepared("0");
        } catch (SQLException e) {
            if (e.getErrorCode() == 942) {
                throw new ConfigurationException(
                        "Cannot commit in two phases: the target's user may not list prepared transactions. Grant it SELECT on"
                                + " SYS.DBA_PENDING_TRANSACTIONS, or use commitScope THREAD or SUBTASK.",
                        e);
            }
            throw e;
        }
        return branches;
    }

    @Override
    public void begin(String branch, String scope) throws SQLException {
        call("xa_start(%s, dbms_xa.tmnoflags)", branch, scope, OK);
    }

    @Override
    public void prepare(String branch, String scope) throws SQLException {
        call("xa_end(%s, dbms_xa.tmsuccess)", branch, scope, OK);
        call("xa_prepare(%s)", branch, scope, READ_ONLY);
    }

    @Override
    public void end(String branch, String scope, boolean commit) throws SQLException {
        call("xa_end(%s, dbms_xa.tmsuccess)", branch, scope, commit ? OK : UNKNOWN_XID);
        call(commit ? "xa_commit(%s, true)" : "xa_rollback(%s)", branch, scope, commit ? OK : UNKNOWN_XID);
    }

    @Override
    public boolean finish(String branch, String scope, boolean commit) throws SQLException {
        return call(commit ? "xa_commit(%s, false)" : "xa_rollback(%s)", branch, scope, UNKNOWN_XID) == OK;
    }

    @Override
    public List<String> prepared(String scope) throws SQLException {
        return link.strings(
                "select utl_raw.cast_to_varchar2(globalid) from sys.dba_pending_transactions where branchid = utl_raw.cast_to_raw(?)",
                scope);
    }

    private int call(String function, String branch, String scope, int tolerated) throws SQLException {
        String call = function.replace("%s", "dbms_xa_xid(1, utl_raw.cast_to_raw(?), utl_raw.cast_to_raw(?))");
        try (CallableStatement statement =
                link.connection().prepareCall("begin ? := dbms_xa." + call + "; ? := dbms_xa.xa_getlastoer(); end;")) {
            statement.registerOutParameter(1, Types.INTEGER);
            statement.setString(2, branch);
            statement.setString(3, scope);
            statement.registerOutParameter(4, Types.INTEGER);
            statement.execute();
            int result = statement.getInt(1);
            if (result != OK && result != tolerated) {
                throw new SQLException(
                        "DBMS_XA gave " + result + " for the branch " + branch, "XA000", statement.getInt(4));
            }
            return result;
        }
    }
}
