package io.bactrian.internal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Finds out whether a pooler gives the transactions of one PostgreSQL connection to changing server processes. */
public final class TransactionPooling {
    /** What messages call it. */
    public static final String NAME = "a connection pooler in transaction mode, such as PgBouncer,";

    /** Opens another connection like the first. */
    @FunctionalInterface
    public interface Connector {
        Connection connect() throws SQLException;
    }

    private TransactionPooling() {}

    /**
     * A pooler announces a process id of its own. Behind one, a second connection is given the process that the first has
     * just used, or keeps the first from getting that again. In session mode, neither happens.
     *
     * @param connection one that commits each statement
     * @param announced the process id that the driver was told as it connected
     */
    public static boolean isBetween(Connection connection, int announced, Connector second) throws SQLException {
        int process = process(connection);
        if (process == announced) {
            return false;
        }
        try (Connection other = second.connect()) {
            other.setAutoCommit(false);
            try {
                return process(other) == process || process(connection) != process;
            } finally {
                other.rollback();
            }
        }
    }

    private static int process(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            row.next();
            return row.getInt(1);
        }
    }
}
