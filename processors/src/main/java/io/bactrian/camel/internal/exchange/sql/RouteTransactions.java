package io.bactrian.camel.internal.exchange.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the connection on which a {@code transacted()} route has its transaction. */
final class RouteTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(RouteTransactions.class);
    private static final boolean HAS_SPRING = hasSpring();

    /** {@code lent}: it was taken from the data source for us, and goes back when we are done. */
    record Joined(Connection connection, boolean lent) {
        void release() {
            try {
                if (lent) {
                    connection.close();
                }
            } catch (SQLException e) {
                LOG.debug("Cannot give a connection back", e);
            }
        }
    }

    private RouteTransactions() {}

    /** Nothing if no transaction of this thread covers the data source. */
    static Optional<Joined> find(DataSource dataSource, Exchange exchange) throws SQLException {
        Optional<Connection> bound = HAS_SPRING ? Spring.connection(dataSource) : Optional.empty();
        if (bound.isPresent()) {
            return bound.get().getAutoCommit() ? Optional.empty() : Optional.of(new Joined(bound.get(), false));
        } else if (!exchange.isTransacted() && !(HAS_SPRING && Spring.isActive())) {
            return Optional.empty();
        }
        Joined candidate = new Joined(dataSource.getConnection(), true);
        boolean enlisted = false;
        try {
            enlisted = isEnlisted(candidate.connection);
            return enlisted ? Optional.of(candidate) : Optional.empty();
        } finally {
            if (!enlisted) {
                candidate.release();
            }
        }
    }

    /**
     * The route's transaction may be a broker's alone, and a pool may turn auto-commit off by habit: joining that would
     * commit nothing. Only a connection of a JTA transaction refuses to turn it on.
     */
    private static boolean isEnlisted(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            return false;
        }
        try {
            connection.setAutoCommit(true);
        } catch (SQLException enlisted) {
            return !connection.isClosed();
        }
        connection.setAutoCommit(false);
        return false;
    }

    /** The data source whose connections are the caller's alone. */
    static DataSource bare(DataSource dataSource) {
        return HAS_SPRING ? Spring.bare(dataSource) : dataSource;
    }

    private static boolean hasSpring() {
        try {
            Class.forName(
                    "org.springframework.jdbc.datasource.ConnectionHolder",
                    false,
                    RouteTransactions.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    /** Loaded only where Spring is. */
    private static final class Spring {
        private Spring() {}

        static Optional<Connection> connection(DataSource dataSource) {
            return isActive()
                            && TransactionSynchronizationManager.getResource(dataSource)
                                    instanceof ConnectionHolder holder
                            && holder.getConnectionHandle() != null
                    ? Optional.of(holder.getConnection())
                    : Optional.empty();
        }

        static boolean isActive() {
            return TransactionSynchronizationManager.isActualTransactionActive();
        }

        static DataSource bare(DataSource dataSource) {
            return dataSource instanceof TransactionAwareDataSourceProxy proxy && proxy.getTargetDataSource() != null
                    ? proxy.getTargetDataSource()
                    : dataSource;
        }
    }
}
