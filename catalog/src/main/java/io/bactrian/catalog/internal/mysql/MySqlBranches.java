package io.bactrian.catalog.internal.mysql;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Link;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** XA transactions, by SQL. */
public final class MySqlBranches implements Branches {
    private static final int UNKNOWN_XID = 1397;
    private static final int WRONG_STATE = 1399;
    private static final int ROLLED_BACK = 1402;
    private static final int OUTSIDE = 1400;

    private final Link link;

    private MySqlBranches(Link link) {
        this.link = link;
    }

    public static MySqlBranches of(Link link) throws SQLException {
        MySqlBranches branches = new MySqlBranches(link);
        try {
            branches.prepared("");
        } catch (SQLException e) {
            if (e.getErrorCode() == 1227 || e.getErrorCode() == 1401) {
                throw new ConfigurationException(
                        "Cannot commit in two phases: the target's user may not list prepared transactions. Grant it"
                                + " XA_RECOVER_ADMIN, or use commitScope THREAD or SUBTASK.",
                        e);
            }
            throw e;
        }
        return branches;
    }

    @Override
    public void begin(String branch, String scope) throws SQLException {
        link.execute("xa start " + xid(branch, scope));
    }

    @Override
    public void prepare(String branch, String scope) throws SQLException {
        link.execute("xa end " + xid(branch, scope));
        link.execute("xa prepare " + xid(branch, scope));
    }

    @Override
    public void end(String branch, String scope, boolean commit) throws SQLException {
        if (commit) {
            link.execute("xa end " + xid(branch, scope));
            link.execute("xa commit " + xid(branch, scope) + " one phase");
        } else {
            // After a deadlock, the server has done a part of this.
            tolerating("xa end " + xid(branch, scope));
            tolerating("xa rollback " + xid(branch, scope));
        }
    }

    private void tolerating(String sql) throws SQLException {
        try {
            link.execute(sql);
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("XA")) {
                throw e;
            }
        }
    }

    @Override
    public boolean finish(String branch, String scope, boolean commit) throws SQLException {
        String sql = (commit ? "xa commit " : "xa rollback ") + xid(branch, scope);
        try {
            return finish(sql);
        } catch (SQLException e) {
            if (e.getErrorCode() != WRONG_STATE && e.getErrorCode() != OUTSIDE) {
                throw e;
            }
            // A branch that does not belong to this connection is only finished outside a transaction.
            AtomicBoolean known = new AtomicBoolean();
            link.outsideTransaction(() -> known.set(finish(sql)));
            return known.get();
        }
    }

    private boolean finish(String sql) throws SQLException {
        try {
            link.execute(sql);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == UNKNOWN_XID || e.getErrorCode() == ROLLED_BACK) { // the latter wrote nothing
                return false;
            }
            throw e;
        }
    }

    @Override
    public List<String> prepared(String scope) throws SQLException {
        List<String> branches = new ArrayList<>();
        try (Statement statement = link.connection().createStatement();
                ResultSet row = statement.executeQuery("xa recover")) {
            while (row.next()) {
                String xid = new String(row.getBytes("data"), StandardCharsets.ISO_8859_1);
                int length = row.getInt("gtrid_length");
                if (xid.substring(length).equals(scope)) {
                    branches.add(xid.substring(0, length));
                }
            }
        }
        return branches;
    }

    private static String xid(String branch, String scope) {
        return "'" + branch + "', '" + scope + "'";
    }
}
