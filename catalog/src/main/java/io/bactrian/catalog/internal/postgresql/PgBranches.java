package io.bactrian.catalog.internal.postgresql;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Link;
import java.sql.SQLException;
import java.util.List;

/** Prepared transactions. */
record PgBranches(Link link) implements Branches {
    /** Set for the length of a branch, which may not touch temporary tables. */
    static final String IN_BRANCH = "bactrian.branch";

    static PgBranches of(Link link) throws SQLException {
        if (link.strings("show max_prepared_transactions").contains("0")) {
            throw new ConfigurationException(
                    "Cannot commit in two phases: the target's max_prepared_transactions is 0."
                            + " Raise it to the number of threads and restart the server, or use commitScope THREAD or SUBTASK.");
        }
        return new PgBranches(link);
    }

    @Override
    public void begin(String branch, String scope) throws SQLException {
        link.execute("set local " + IN_BRANCH + " = on");
    }

    @Override
    public void prepare(String branch, String scope) throws SQLException {
        link.execute("prepare transaction '" + branch + "." + scope + "'");
    }

    @Override
    public void end(String branch, String scope, boolean commit) throws SQLException {
        if (commit) {
            link.connection().commit();
        } else {
            link.connection().rollback();
        }
    }

    @Override
    public boolean finish(String branch, String scope, boolean commit) throws SQLException {
        try {
            link.outsideTransaction(
                    () -> link.execute((commit ? "commit" : "rollback") + " prepared '" + branch + "." + scope + "'"));
            return true;
        } catch (SQLException e) {
            if ("42704".equals(e.getSQLState()) || "55000".equals(e.getSQLState())) { // unknown, or being finished
                return false;
            }
            throw e;
        }
    }

    @Override
    public List<String> prepared(String scope) throws SQLException {
        return link.strings(
                "select split_part(gid, '.', 1) from pg_prepared_xacts where database = current_database() and split_part(gid, '.', 2) = ?",
                scope);
    }
}
