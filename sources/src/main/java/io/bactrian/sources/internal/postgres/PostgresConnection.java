package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.spi.OutageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.copy.CopyOut;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to the source, whose failures are told in Bactrian's terms. */
final class PostgresConnection extends SourceSql {
    /** The end of the server's log, as an expression. */
    static final String PRESENT =
            "case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_insert_lsn() end";

    /** How long a question about the catalog or the slot may take. */
    static final Duration ANSWER = Duration.ofSeconds(45);

    private static final Logger LOG = LoggerFactory.getLogger(PostgresConnection.class);

    private final String place;
    private final PGConnection driver;

    PostgresConnection(Connection connection, String place) throws SQLException {
        super(connection, place);
        this.place = place;
        this.driver = connection.unwrap(PGConnection.class);
    }

    String place() {
        return place;
    }

    /** The server's major version. */
    int version() {
        try {
            return connection.getMetaData().getDatabaseMajorVersion();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    ServerText text() {
        return ServerText.of(String.valueOf(driver.getParameterStatus("server_encoding")));
    }

    boolean isStandby() {
        return test("select pg_is_in_recovery()");
    }

    /** Ends a transaction in the log. A message changes no table. A standby takes none, and waits for its primary. */
    void nudge() {
        execute(
                "select set_config('synchronous_commit', 'local', true), pg_logical_emit_message(true, 'bactrian', '') where not pg_is_in_recovery()");
    }

    /** Ends a transaction that only read. A connection that is lost has none, and its next use tells. */
    void rollback() {
        try {
            execute("rollback");
        } catch (OutageException e) {
            LOG.debug("A connection to the source is lost", e);
        }
    }

    /** Closes the socket, also while another thread waits on it. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LOG.debug("A connection to the source could not be aborted", e);
        }
    }

    CopyDual copyBoth(String command) {
        try {
            return driver.getCopyAPI().copyDual(command);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** No wait mends what the server says of data (class 22), of a feature or function that it lacks, or of a syntax error. */
    @Override
    protected RuntimeException failure(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return state.matches("22...|0A...|42601|42883")
                ? new ConfigurationException(
                        place + " answered: " + words(failure) + " (SQLSTATE " + state + ").", failure)
                : super.failure(failure);
    }

    /** For one who takes the connection over, and closes it. */
    Connection jdbc() {
        return connection;
    }

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** A string literal that is right whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return "42501".equals(failure.getSQLState());
    }

    /** Runs a {@code COPY ... TO STDOUT}. The supplier gives its lines, and null after the last. */
    Supplier<byte @Nullable []> copy(String sql) {
        try {
            CopyOut copy = driver.getCopyAPI().copyOut(sql);
            return () -> {
                try {
                    return copy.readFromCopy();
                } catch (SQLException e) {
                    throw failure(e);
                }
            };
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
