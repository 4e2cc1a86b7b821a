package io.bactrian.catalog.internal.mysql;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What differs between Connector/J and MariaDB's driver. Both are optional, so they are reached by name. */
final class MySqlDriver {
    private final boolean connectorJ;
    private final boolean countsFoundRows;

    MySqlDriver(Connection connection) throws SQLException {
        connectorJ = connection.getMetaData().getDriverName().startsWith("MySQL");
        // MariaDB's driver puts every option into the URL, however it was given.
        String options = connectorJ
                ? String.valueOf(invoke(connection, "com.mysql.cj.jdbc.JdbcConnection", "getProperties", null)
                        .orElse(""))
                : connection.getMetaData().getURL();
        countsFoundRows = !Pattern.compile("(?i)(useAffectedRows|useBulkStmts)(=(true|yes|1)|&|$)")
                .matcher(options)
                .find();
    }

    /** Closes the socket of MariaDB's driver, whose own abort first waits for the read that it should end. */
    static void sever(Connection connection) throws SQLException {
        try {
            Object client = invoke(connection, "org.mariadb.jdbc.Connection", "getClient", null)
                    .orElse(null);
            Object single = field(client, "currentClient");
            if (field(single == null ? client : single, "socket") instanceof Socket socket) {
                socket.close();
            }
        } catch (IllegalAccessException | IOException | RuntimeException e) {
            throw new SQLException(e);
        }
    }

    private static @Nullable Object field(@Nullable Object owner, String name) throws IllegalAccessException {
        for (Class<?> type = owner == null ? null : owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field.get(owner);
                }
            }
        }
        return null;
    }

    /** Whether each statement of a batch tells how many rows it found, changed or not. */
    boolean countsFoundRows() {
        return countsFoundRows;
    }

    /** The bytes that a value takes in a statement. */
    long bytes(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length + (connectorJ ? bytes.length : escapes(bytes));
        }
        byte[] text = String.valueOf(value).getBytes(StandardCharsets.UTF_8);
        return text.length + escapes(text);
    }

    private static long escapes(byte[] bytes) {
        long count = 0;
        for (byte b : bytes) {
            count += b == 0 || b == '\'' || b == '"' || b == '\\' || b == '\n' || b == '\r' || b == 26 ? 1 : 0;
        }
        return count;
    }

    /** Gives a LOAD DATA LOCAL statement its input; false if the driver has no way to. */
    boolean feed(Statement statement, InputStream input) throws SQLException {
        String type = connectorJ ? "com.mysql.cj.jdbc.JdbcStatement" : "org.mariadb.jdbc.Statement";
        return invoke(statement, type, "setLocalInfileInputStream", input).isPresent();
    }

    private static Optional<Object> invoke(
            java.sql.Wrapper wrapper, String typeName, String method, @Nullable InputStream argument)
            throws SQLException {
        try {
            Object inner =
                    wrapper instanceof Connection ? wrapper.unwrap(Connection.class) : wrapper.unwrap(Statement.class);
            Class<?> type = Class.forName(typeName, false, inner.getClass().getClassLoader());
            Object own = wrapper.unwrap(type);
            Object result = argument == null
                    ? type.getMethod(method).invoke(own)
                    : type.getMethod(method, InputStream.class).invoke(own, argument);
            return Optional.of(result == null ? true : result);
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
