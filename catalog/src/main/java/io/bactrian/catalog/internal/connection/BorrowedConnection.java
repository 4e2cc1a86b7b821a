package io.bactrian.catalog.internal.connection;

import io.bactrian.catalog.jdbc.Link;
import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection, which goes back as it was found or not at all. */
public final class BorrowedConnection {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedConnection.class);

    private final Connection connection;
    private final boolean autoCommit;
    private int isolation = Connection.TRANSACTION_READ_COMMITTED;

    /** Leaves the connection committing each statement. */
    public BorrowedConnection(Connection connection) throws SQLException {
        this.connection = connection;
        autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
    }

    Connection connection() {
        return connection;
    }

    void beginTransactions() throws SQLException {
        if (connection.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED)) {
            isolation = connection.getTransactionIsolation();
            if (isolation != Connection.TRANSACTION_READ_COMMITTED) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
        }
        connection.setAutoCommit(false);
    }

    /** No transaction may be under way. */
    void giveBack(Link.Action restore) throws SQLException {
        connection.setAutoCommit(true);
        restore.run();
        if (isolation != Connection.TRANSACTION_READ_COMMITTED && isolation != Connection.TRANSACTION_NONE) {
            connection.setTransactionIsolation(isolation);
        }
        connection.setAutoCommit(autoCommit);
        connection.close();
    }

    /** Breaks a connection, so that a call that waits on it fails, and a pool does not lend it again. */
    static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException | RuntimeException | AbstractMethodError e) {
            LOG.debug("Cannot abort a connection", e);
        }
    }

    public static void discard(Connection connection) {
        abort(connection);
        try (connection) {
            connection.getAutoCommit(); // fails, which tells a pool that it is broken
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Discarded a connection", e);
        }
    }
}
