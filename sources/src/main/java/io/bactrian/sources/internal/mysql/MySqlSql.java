package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.capture.SourceSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection to MySQL or MariaDB. */
final class MySqlSql extends SourceSql {
    static final Duration QUERY_TIMEOUT = Duration.ofSeconds(60);

    private static final Set<Integer> DENIALS = Set.of(1044, 1045, 1142, 1143, 1227);
    private static final Set<Integer> ABSENCES = Set.of(1049, 1146);
    private final Map<Integer, String> charsets = new HashMap<>();
    private volatile boolean streaming;
    private String version = "";

    MySqlSql(Connection connection, String place) {
        super(connection, place);
    }

    /** For one who takes the connection over, and closes it. */
    Connection jdbc() {
        return connection;
    }

    static String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    protected boolean isDenial(SQLException failure) {
        return DENIALS.contains(failure.getErrorCode());
    }

    private String version() {
        if (version.isEmpty()) {
            version = value("select version()");
        }
        return version;
    }

    boolean isMariaDb() {
        return version().contains("MariaDB");
    }

    /** The statement that tells where the binlog ends, and which databases it leaves out. */
    String showBinlogStatus() {
        return isMariaDb() || version().matches("(5|8\\.[01])\\..*") ? "show master status" : "show binary log status";
    }

    /**
     * Fails soon if the connection has gone silent, and gives the next queries their time. Closing a TLS socket waits
     * for the timeout a second time, so a query with the long one would hide the silence for minutes.
     */
    void checkAlive() {
        timeOutAfter(Duration.ofSeconds(20));
        execute("do 0");
        timeOutAfter(QUERY_TIMEOUT);
    }

    /** The binlog's files with their sizes, oldest first. */
    Map<String, Long> binlogFiles() {
        Map<String, Long> files = new LinkedHashMap<>();
        query("show binary logs", row -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(file -> files.put(file.getKey(), file.getValue()));
        return files;
    }

    /** The character set of a collation, by its number. */
    String charsetOf(int collation) {
        return charsets.computeIfAbsent(
                collation,
                id -> value(
                        "select coalesce(max(character_set_name), 'utf8mb4') from information_schema.collations where id = ?",
                        id));
    }

    /** Empty if the table is gone, or is not the user's to see. */
    String showCreateTable(TableName table) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "show create table " + quote(table.schema()) + "." + quote(table.name()))) {
            return row.next() ? row.getString(2) : "";
        } catch (SQLException e) {
            if (ABSENCES.contains(e.getErrorCode()) || isDenial(e)) {
                return "";
            }
            throw failure(e);
        }
    }

    /** The rows of a SHOW VARIABLES or SHOW STATUS, by name in lower case. */
    Map<String, String> show(String statement) {
        Map<String, String> values = new HashMap<>();
        query(statement, row -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")))
                .forEach(entry -> values.put(entry.getKey().toLowerCase(Locale.ROOT), entry.getValue()));
        return values;
    }

    /** Reads a result without holding it. The supplier gives its rows, and null after the last. */
    <T> Supplier<@Nullable T> stream(String sql, Reader<T> reader) {
        try {
            Statement statement = connection.createStatement();
            statement.setFetchSize(Integer.MIN_VALUE);
            streaming = true;
            ResultSet rows = statement.executeQuery(sql);
            return () -> {
                try {
                    if (rows.next()) {
                        return reader.read(rows);
                    }
                    statement.close();
                    streaming = false;
                    return null;
                } catch (SQLException e) {
                    throw failure(e);
                }
            };
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The driver would first read the rest of an open result, however large. */
    @Override
    public void close() {
        try {
            if (streaming) {
                connection.abort(Runnable::run);
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            super.close();
        }
    }
}
