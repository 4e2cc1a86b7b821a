package io.bactrian.catalog.internal.session;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.connection.BorrowedConnection;
import io.bactrian.catalog.internal.connection.BorrowedTransaction;
import io.bactrian.catalog.internal.connection.LoginFailures;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.internal.connection.Watchdog;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.internal.TransactionPooling;
import io.bactrian.internal.Values;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the sessions of one target, and keeps what they share. */
public final class SessionFactory implements Target {
    private final String name;
    private final DataSource dataSource;
    private final List<Dialect> dialects;
    private final Map<String, Table> stateTables = new ConcurrentHashMap<>();
    private volatile @Nullable Dialect dialect;
    private volatile boolean ownsSessions;

    public SessionFactory(String name, DataSource dataSource, List<Dialect> dialects, @Nullable Dialect chosen) {
        this.name = name;
        this.dataSource = dataSource;
        this.dialects = dialects;
        this.dialect = chosen;
    }

    /** {@code targetId} names the catalog's entry to treat the database as; null to recognise it. */
    public static SessionFactory of(String name, DataSource dataSource, Catalog catalog, @Nullable String targetId) {
        List<Dialect> all = catalog.dialects();
        if (targetId == null) {
            return new SessionFactory(name, dataSource, all, null);
        }
        CatalogEntry entry = catalog.entry(targetId);
        return new SessionFactory(
                name,
                dataSource,
                all,
                all.stream()
                        .filter(dialect -> dialect.entry().equals(entry))
                        .findFirst()
                        .orElseThrow(() -> new ConfigurationException(entry.name()
                                + " is not written through JDBC. Use one of: "
                                + all.stream().map(each -> each.entry().id()).collect(Collectors.joining(", "))
                                + ".")));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Session open() {
        return open(Watchdog.INTERVAL);
    }

    /** Opens a session whose watchdog looks this often. */
    public Session open(Duration interval) {
        if (!ownsSessions) {
            refusePooler();
        }
        return open(connect(), interval, unused -> SessionConnection.Settings.TUNED);
    }

    /** The lease is a lock of its session, and the session's settings would reach the pooler's other clients. */
    private void refusePooler() {
        try (Connection connection = connect()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            ownsSessions = !recognize(connection).poolsTransactions(connection, dataSource);
            connection.setAutoCommit(autoCommit);
        } catch (SQLException e) {
            throw LoginFailures.failure(name, e);
        }
        if (!ownsSessions) {
            throw new ConfigurationException("Cannot write to \"" + name + "\": " + TransactionPooling.NAME
                    + " stands in front of it, and a pipeline needs sessions of its own. Connect to the server itself, or"
                    + " to a pool in session mode.");
        }
    }

    /**
     * Opens a session for one transaction.
     *
     * @param borrowed the connection of a transaction to join; null for a transaction of its own
     * @param asFound whether the connection keeps its settings, except while Bactrian's own statements run
     */
    public SqlSession open(@Nullable BorrowedTransaction borrowed, boolean asFound) {
        return open(borrowed == null ? connect() : borrowed.connection(), Watchdog.INTERVAL, known -> {
            if (!known.tunesInTransaction()) {
                return borrowed == null ? SessionConnection.Settings.TUNED : SessionConnection.Settings.AS_FOUND;
            }
            return asFound ? SessionConnection.Settings.TUNED_FOR_ROWS : SessionConnection.Settings.TUNED;
        });
    }

    /** What it means that a connection could not be had. */
    public RuntimeException failure(SQLException error) {
        return LoginFailures.failure(name, error);
    }

    private SqlSession open(
            Connection connection, Duration interval, Function<Dialect, SessionConnection.Settings> settings) {
        try {
            BorrowedConnection lease = new BorrowedConnection(connection);
            Dialect known = recognize(connection);
            return new JdbcSession(
                    new SessionConnection(name, known, lease, dataSource, interval, settings.apply(known)),
                    stateTables);
        } catch (SQLException e) {
            BorrowedConnection.discard(connection);
            throw LoginFailures.failure(name, e);
        } catch (RuntimeException e) {
            BorrowedConnection.discard(connection);
            throw e;
        }
    }

    public Dialect dialect() {
        Dialect known = dialect;
        if (known != null) {
            return known;
        }
        try (Connection connection = connect()) {
            return recognize(connection);
        } catch (SQLException e) {
            throw LoginFailures.failure(name, e);
        }
    }

    private Connection connect() {
        try {
            return dataSource.getConnection();
        } catch (SQLException | RuntimeException e) {
            throw LoginFailures.failure(name, e);
        }
    }

    private Dialect recognize(Connection connection) throws SQLException {
        Dialect known = dialect;
        if (known == null) {
            Fingerprint server = Fingerprint.of(connection);
            // A user's own dialect may claim a fork that one of ours takes for the original.
            known = dialects.stream()
                    .filter(candidate -> candidate.recognizes(server))
                    .min(Comparator.comparing(
                            candidate -> candidate.getClass().getName().startsWith("io.bactrian.")))
                    .orElseThrow(() -> new ConfigurationException("Cannot write to \"" + name + "\": "
                            + Values.oneLine(server.product() + " " + server.version())
                            + " is not in the catalog. Name the target that it behaves like, or add a dialect for it. The SQL"
                            + " targets are: "
                            + dialects.stream().map(each -> each.entry().id()).collect(Collectors.joining(", "))
                            + "."));
            dialect = known;
        }
        return known;
    }
}
