package io.bactrian.catalog.jdbc;

import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A session's connection. Statements go through here, so that a slow call can be told from a dead network. */
public final class Link {
    private final Connection connection;
    private final Syntax syntax;
    private final Codec codec;
    private final AtomicLong progress = new AtomicLong();
    private final UndoLog undoLog = new UndoLog();
    private Tuning tuning = Tuning.NONE;

    /** Work on a connection. */
    public interface Action {
        void run() throws SQLException;
    }

    /** Reads the current row. */
    public interface Reader<T extends @Nullable Object> {
        T read(ResultSet row) throws SQLException;
    }

    /** Sets a connection up for a dialect. It must be committing each statement. */
    public static Link tuned(Connection connection, Dialect dialect) throws SQLException {
        Link link = new Link(connection, dialect);
        link.tuning = dialect.tune(link);
        return link;
    }

    /** Leaves a connection's settings as they are. */
    public static Link asFound(Connection connection, Dialect dialect) {
        return new Link(connection, dialect);
    }

    private Link(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.syntax = dialect.syntax();
        this.codec = dialect.codec();
    }

    public Connection connection() {
        return connection;
    }

    public Syntax syntax() {
        return syntax;
    }

    public Codec codec() {
        return codec;
    }

    public Tuning tuning() {
        return tuning;
    }

    /** A number that rises while a call gets on. */
    public long progress() {
        return progress.get();
    }

    /** Says that a part of a long transfer is done. */
    public void advance() {
        progress.incrementAndGet();
    }

    public PreparedStatement prepare(String sql) throws SQLException {
        advance();
        return connection.prepareStatement(sql);
    }

    /** Runs a statement that has no markers, and gives the number of rows that it changed. */
    public int execute(String sql) throws SQLException {
        advance();
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }

    /** Creates, changes or drops something. The caller commits next. */
    public void define(String sql) throws SQLException {
        if (syntax.ddlInTransactions()) {
            execute(sql);
        } else {
            outsideTransaction(() -> execute(sql));
        }
    }

    /** What a rollback does on a target without transactions. */
    public UndoLog undoLog() {
        return undoLog;
    }

    /** Runs a query whose parameters are strings and numbers. */
    public <T> List<T> query(String sql, Reader<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    rows.add(reader.read(result));
                }
            }
            return rows;
        }
    }

    /** The first column of a query's rows, as text. */
    public List<String> strings(String sql, Object... parameters) throws SQLException {
        return query(sql, row -> Objects.requireNonNullElse(row.getString(1), ""), parameters);
    }

    /** Runs work that cannot be part of a transaction. None may be under way. */
    public void outsideTransaction(Action work) throws SQLException {
        connection.setAutoCommit(true);
        try {
            work.run();
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(false);
            }
        }
    }

    /** These columns' quoted names, with commas. */
    public String names(List<TableColumn> columns) {
        return columns.stream().map(column -> syntax.quote(column.name())).collect(Collectors.joining(", "));
    }

    /** A select list that starts with a comma, and that {@link #read} reads. */
    public String selection(String prefix, List<TableColumn> columns) {
        return columns.stream()
                .map(column -> ", " + codec.select(prefix + syntax.quote(column.name()), column))
                .collect(Collectors.joining());
    }

    /** The values of these columns in the current row, where they stand from position {@code first} on. */
    public @Nullable Object[] read(ResultSet row, int first, List<TableColumn> columns) throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = codec.read(row, first + i, columns.get(i));
        }
        return values;
    }

    /** Binds the first values of each row, one row after another, as values of these columns. */
    public void bind(PreparedStatement statement, List<TableColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        int index = 1;
        for (@Nullable Object[] row : rows) {
            for (int i = 0; i < columns.size(); i++) {
                codec.bind(statement, index++, row[i], columns.get(i));
            }
        }
    }

    /** Splits rows into runs of at most {@code maxRows} that each fit one statement. */
    public List<List<@Nullable Object[]>> chunks(List<@Nullable Object[]> rows, int maxRows) {
        int most = Math.max(1, Math.min(maxRows, syntax.maxBinds() / Math.max(1, rows.get(0).length)));
        return split(rows, most, Math.min(tuning.maxStatementBytes() / 3, 8L << 20));
    }

    /** Splits rows into runs of at most {@code most} rows, and of {@code room} in {@link #weight}, or else of one row. */
    public static List<List<@Nullable Object[]>> split(List<@Nullable Object[]> rows, int most, long room) {
        List<List<@Nullable Object[]>> chunks = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < rows.size(); i++) {
            long weight = weight(rows.get(i));
            if (i > start && (i - start == most || bytes + weight > room)) {
                chunks.add(rows.subList(start, i));
                start = i;
                bytes = 0;
            }
            bytes += weight;
        }
        chunks.add(rows.subList(start, rows.size()));
        return chunks;
    }

    /** At least half the bytes that a row takes in a statement. */
    public static long weight(@Nullable Object[] row) {
        long bytes = 0;
        for (Object value : row) {
            bytes += Values.weight(value);
        }
        return bytes;
    }
}
