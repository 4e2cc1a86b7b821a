package io.bactrian.sources.internal.capture;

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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JDBC connection to a source, whose failures are told in Bactrian's terms. */
public abstract class SourceSql implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceSql.class);

    /** Reads one row of a result. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    protected final Connection connection;
    private final String place;

    protected SourceSql(Connection connection, String place) {
        this.connection = connection;
        this.place = place;
    }

    /** Opens connections for a snapshot's readers, as many as the server grants. */
    public static <T extends SourceSql> List<T> several(int most, Supplier<T> open) {
        List<T> opened = new ArrayList<>();
        try {
            while (opened.size() < most) {
                opened.add(open.get());
            }
        } catch (OutageException | ConfigurationException e) {
            LOG.warn("Only {} of the snapshot's {} readers got a connection. {}", opened.size(), most, e.getMessage());
        }
        return opened;
    }

    public static String words(SQLException failure) {
        return String.valueOf(failure.getMessage()).replaceAll("\\s+", " ").replaceFirst("\\.$", "");
    }

    /** Whether a failure is for lack of a privilege. */
    protected abstract boolean isDenial(SQLException failure);

    public <T> List<T> query(String sql, Reader<T> reader, Object... parameters) {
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
    public String value(String sql, Object... parameters) {
        return query(sql, row -> row.getString(1), parameters).get(0);
    }

    public boolean test(String sql, Object... parameters) {
        return query(sql, row -> row.getBoolean(1), parameters).contains(true);
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Gives up on a server that does not answer for this long. */
    public void timeOutAfter(Duration time) {
        try {
            connection.setNetworkTimeout(Runnable::run, (int) time.toMillis());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    protected RuntimeException failure(SQLException failure) {
        String message = place + " answered: " + words(failure) + " (SQLSTATE " + failure.getSQLState() + ").";
        return isDenial(failure)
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
