package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.TabSeparated;
import io.bactrian.internal.Values;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** LOAD DATA LOCAL: into a temporary table whose columns are {@code c0, c1, ...}, or straight into a table. */
record MySqlLoader(Link link, MySqlDriver driver) {
    static final String STAGE = "bactrian_stage";

    private static final long CHUNK_BYTES = 16L << 20;

    /**
     * Loads new rows with no staging, and returns whether all went in as they are. If not, none has: the loader only
     * warns of a duplicate or a bad value, so it takes a statement to learn the server's verdict.
     */
    boolean insert(Table table, List<TableColumn> columns, List<@Nullable Object[]> rows) throws SQLException {
        try {
            link.execute("savepoint bactrian_load");
            String sql = statement(
                    link.syntax().quote(table),
                    columns,
                    i -> link.syntax().quote(columns.get(i).name()));
            if (load(sql, rows).isEmpty()) {
                return true;
            }
            link.execute("rollback to savepoint bactrian_load");
            return false;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void stage(Table table, List<TableColumn> columns, List<@Nullable Object[]> rows) throws SQLException {
        String selection = IntStream.range(0, columns.size())
                .mapToObj(i -> "t." + link.syntax().quote(columns.get(i).name()) + " c" + i)
                .collect(Collectors.joining(", "));
        try {
            link.execute("drop temporary table if exists " + STAGE);
            // The outer join makes every column take NULL, so that the table itself judges it.
            link.execute("create temporary table " + STAGE + " select " + selection + " from (select 1) one left join "
                    + link.syntax().quote(table) + " t on false limit 0");
            Optional<String> flaw = load(statement(STAGE, columns, i -> "c" + i), rows);
            if (flaw.isPresent()) {
                throw new LoaderException("LOAD DATA would have changed or dropped a value (" + flaw.get() + ")", null);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private LoaderException failure(SQLException e) throws SQLException {
        if (link.connection().isClosed() || MySqlDialectParts.errors().build().classify(e) == Verdict.OUTAGE) {
            throw e;
        }
        return new LoaderException(
                "LOAD DATA failed: " + Values.oneLine(String.valueOf(e.getMessage())) + " (code " + e.getErrorCode()
                        + "). It needs local_infile on the server, CREATE TEMPORARY TABLES, and with Connector/J"
                        + " allowLoadLocalInfile=true",
                e);
    }

    /** Returns what shows that a value was changed or a row dropped, of which the server only warns with LOCAL. */
    private Optional<String> load(String sql, List<@Nullable Object[]> rows) throws SQLException {
        for (List<@Nullable Object[]> chunk : Link.split(rows, Integer.MAX_VALUE, CHUNK_BYTES)) {
            link.advance();
            try (Statement statement = link.connection().createStatement()) {
                if (!driver.feed(statement, new ByteArrayInputStream(lines(chunk)))) {
                    throw new LoaderException(
                            "this JDBC driver cannot feed LOAD DATA. Use Connector/J or MariaDB's", null);
                }
                int count = statement.executeUpdate(sql);
                SQLWarning warning = statement.getWarnings();
                if (warning != null) {
                    return Optional.of("warning " + warning.getErrorCode());
                } else if (count != chunk.size()) {
                    return Optional.of("it took " + count + " of " + chunk.size() + " rows");
                }
            }
        }
        return Optional.empty();
    }

    private static byte[] lines(List<@Nullable Object[]> rows) {
        StringBuilder lines = new StringBuilder();
        for (@Nullable Object[] row : rows) {
            TabSeparated.append(
                    lines,
                    row,
                    value -> value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : MySqlCodec.text(value));
        }
        return lines.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static String statement(String table, List<TableColumn> columns, IntFunction<String> name) {
        StringJoiner fields = new StringJoiner(", ", " (", ")");
        StringJoiner conversions = new StringJoiner(", ", " set ", "").setEmptyValue("");
        for (int i = 0; i < columns.size(); i++) {
            Kind kind = columns.get(i).type().kind();
            boolean converted = kind == Kind.BINARY || kind == Kind.BITS;
            fields.add(converted ? "@bactrian" + i : name.apply(i));
            if (converted) {
                conversions.add(name.apply(i)
                        + (kind == Kind.BINARY
                                ? " = unhex(@bactrian" + i + ")"
                                : " = cast(@bactrian" + i + " as unsigned)"));
            }
        }
        return "load data local infile 'bactrian' into table " + table
                + " character set utf8mb4 fields terminated by x'09' escaped by x'5c' lines terminated by x'0a'"
                + fields + conversions;
    }
}
