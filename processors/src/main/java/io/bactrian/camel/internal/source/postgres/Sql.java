package io.bactrian.camel.internal.source.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.OutageException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to the source, whose failures are told in Bactrian's terms. */
final class Sql implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sql.class);

    /** Reads one row of a result. */
    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final String place;

    Sql(Connection connection, String place) {
        this.connection = connection;
        this.place = place;
    }

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** A string literal that is right whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    static String words(SQLException failure) {
        return String.valueOf(failure.getMessage()).replaceAll("\\s+", " ").replaceFirst("\\.$", "");
    }

    <T> List<T> query(String sql, Reader<T> reader, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.read(rows));
                }
                return result;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The one value of a query, as text. */
    String value(String sql, Object... parameters) {
        return query(sql, row -> row.getString(1), parameters).get(0);
    }

    boolean test(String sql, Object... parameters) {
        return query(sql, row -> row.getBoolean(1), parameters).contains(true);
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Gives up on a server that does not answer for this long. */
    void timeOutAfter(Duration time) {
        try {
            connection.setNetworkTimeout(Runnable::run, (int) time.toMillis());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs a {@code COPY ... TO STDOUT}. The supplier gives its lines, and null after the last. */
    Supplier<byte @Nullable []> copy(String sql) {
        try {
            CopyOut copy = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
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

    private RuntimeException failure(SQLException failure) {
        String message = place + " answered: " + words(failure) + " (SQLSTATE " + failure.getSQLState() + ").";
        return "42501".equals(failure.getSQLState())
                ? new ConfigurationException(message + " Grant the source's user that privilege.", failure)
                : new OutageException(message, failure);
    }

    /** Safe while another thread reads. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.debug("A connection to the source did not close cleanly", e);
        }
    }
}
