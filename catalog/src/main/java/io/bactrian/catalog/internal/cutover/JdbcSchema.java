package io.bactrian.catalog.internal.cutover;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.catalog.internal.mariadb.MariaDb;
import io.bactrian.catalog.internal.mysql.MySql;
import io.bactrian.catalog.internal.postgresql.PostgreSql;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.internal.Values;
import io.bactrian.internal.transform.TargetDates;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A SQL database as an end of a cutover. Each of its statements commits. */
public abstract class JdbcSchema extends SchemaDatabase {
    private static final Duration ONE_SEARCH = Duration.ofSeconds(10);
    private static final Duration ALL_SEARCHES = Duration.ofSeconds(60);

    /** PostgreSQL's SQLSTATE for a statement that has timed out. */
    private static final String CANCELLED = "57014";

    private final Connection connection;
    private final String place;
    private Duration searched = Duration.ZERO;

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    JdbcSchema(Connection connection, String place) {
        this.connection = connection;
        this.place = place;
    }

    /**
     * Takes a connection over.
     *
     * @param place what messages call the database
     * @throws ConfigurationException unless it is PostgreSQL, MySQL or MariaDB
     */
    public static SchemaDatabase of(Connection connection, String place) {
        try {
            connection.setAutoCommit(true);
            Fingerprint server = Fingerprint.of(connection);
            if (new PostgreSql().recognizes(server)) {
                return new PgSchema(connection, place);
            } else if (new MariaDb().recognizes(server) || new MySql().recognizes(server)) {
                return new MySqlSchema(
                        connection, place, new MariaDb().recognizes(server) ? Server.MARIADB : Server.MYSQL);
            }
            connection.close();
            throw unsupported(place);
        } catch (SQLException e) {
            throw new OutageException(
                    place + " is not available: " + Values.oneLine(String.valueOf(e.getMessage())), e);
        }
    }

    /** Says that a database cannot be an end of a cutover. */
    public static ConfigurationException unsupported(String place) {
        return new ConfigurationException("Cannot cut over with " + place
                + ": cutover reads and writes the schemas of PostgreSQL, MySQL, MariaDB and MongoDB only."
                + " Run bactrian verify, and add the indexes and constraints with that database's own tools.");
    }

    @Override
    public Map<String, String> declarations(Shape table) {
        return table(table.schema(), table.table()).fields().stream()
                .collect(Collectors.toMap(
                        Field::name,
                        field -> field.type().replaceFirst("(?s)( CHARACTER SET \\w+)?( COLLATE \\w+)?$", "")));
    }

    /** The condition that a quoted date column holds no day from the year 1 to 9999. */
    abstract String isOddDate(String column);

    /** All searches of one connection share a time limit, since each reads a whole table. */
    @Override
    public Optional<Map<String, List<String>>> oddDates(Shape table) {
        List<String> columns = table.columns().stream()
                .filter(TargetDates::isDate)
                .map(Column::name)
                .toList();
        if (columns.isEmpty()) {
            return Optional.of(Map.of());
        } else if (searched.compareTo(ALL_SEARCHES) > 0) {
            return Optional.empty();
        }
        String sql = columns.stream()
                .map(column -> "(case when " + isOddDate(quote(column)) + " then concat(" + quote(column) + ") end)")
                .map(odd -> "min" + odd + ", max" + odd)
                .collect(Collectors.joining(", ", "select ", " from " + quote(table.schema(), table.table())));
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout((int) ONE_SEARCH.toSeconds());
            try (ResultSet row = statement.executeQuery(sql)) {
                row.next();
                Map<String, List<String>> found = new LinkedHashMap<>();
                for (int i = 0; i < columns.size(); i++) {
                    if (row.getString(2 * i + 1) != null) {
                        found.put(columns.get(i), List.of(row.getString(2 * i + 1), row.getString(2 * i + 2)));
                    }
                }
                return Optional.of(found);
            }
        } catch (SQLException e) {
            if (e instanceof SQLTimeoutException || CANCELLED.equals(e.getSQLState())) {
                return Optional.empty();
            }
            throw failure(e);
        } finally {
            searched = searched.plusNanos(System.nanoTime() - start);
        }
    }

    abstract String quote(String name);

    abstract String literal(String text);

    String quote(String schema, String name) {
        return quote(schema) + "." + quote(name);
    }

    <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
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

    List<String> strings(String sql, Object... parameters) {
        return query(sql, row -> row.getString(1), parameters);
    }

    /** One column of a query without parameters, which may therefore hold any name. */
    List<String> column(String sql, int index) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet rows = statement.executeQuery(sql)) {
                List<String> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(rows.getString(index));
                }
                return result;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(SQLException error) {
        String message =
                place + " answered: " + String.valueOf(error.getMessage()).replaceAll("\\s+", " ");
        return String.valueOf(error.getSQLState()).startsWith("08")
                ? new OutageException(message, error)
                : RefusalException.other(message, error, null);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
