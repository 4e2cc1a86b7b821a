package io.bactrian.catalog.mysql;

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
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills a temporary table, whose columns are {@code c0, c1, ...}, by LOAD DATA LOCAL. */
record MyLoader(Link link, MyDriver driver) {
    static final String STAGE = "bactrian_stage";

    private static final long CHUNK_BYTES = 16L << 20;

    void stage(Table table, List<TableColumn> columns, List<@Nullable Object[]> rows) throws SQLException {
        String selection = IntStream.range(0, columns.size())
                .mapToObj(i -> "t." + link.syntax().quote(columns.get(i).name()) + " c" + i)
                .collect(Collectors.joining(", "));
        try {
            link.execute("drop temporary table if exists " + STAGE);
            // The outer join makes every column take NULL, so that the table itself judges it.
            link.execute("create temporary table " + STAGE + " select " + selection + " from (select 1) one left join "
                    + link.syntax().quote(table) + " t on false limit 0");
            String sql = statement(columns);
            for (List<@Nullable Object[]> chunk : Link.split(rows, Integer.MAX_VALUE, CHUNK_BYTES)) {
                load(sql, chunk);
            }
        } catch (SQLException e) {
            if (link.connection().isClosed() || MyParts.errors().build().classify(e) == Verdict.OUTAGE) {
                throw e;
            }
            throw new LoaderException(
                    "LOAD DATA failed: " + Values.oneLine(String.valueOf(e.getMessage())) + " (code " + e.getErrorCode()
                            + "). It needs local_infile on the server, CREATE TEMPORARY TABLES, and with Connector/J"
                            + " allowLoadLocalInfile=true",
                    e);
        }
    }

    private void load(String sql, List<@Nullable Object[]> rows) throws SQLException {
        StringBuilder lines = new StringBuilder();
        for (@Nullable Object[] row : rows) {
            TabSeparated.append(
                    lines,
                    row,
                    value -> value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : MyCodec.text(value));
        }
        link.advance();
        try (Statement statement = link.connection().createStatement()) {
            if (!driver.feed(
                    statement, new ByteArrayInputStream(lines.toString().getBytes(StandardCharsets.UTF_8)))) {
                throw new LoaderException("this JDBC driver cannot feed LOAD DATA. Use Connector/J or MariaDB's", null);
            }
            int count = statement.executeUpdate(sql);
            // With LOCAL, the server changes or drops a bad value, and only warns.
            SQLWarning warning = statement.getWarnings();
            if (warning != null || count != rows.size()) {
                String why = warning == null
                        ? "it took " + count + " of " + rows.size() + " rows"
                        : "warning " + warning.getErrorCode();
                throw new LoaderException("LOAD DATA would have changed or dropped a value (" + why + ")", warning);
            }
        }
    }

    private static String statement(List<TableColumn> columns) {
        StringJoiner fields = new StringJoiner(", ", " (", ")");
        StringJoiner conversions = new StringJoiner(", ", " set ", "").setEmptyValue("");
        for (int i = 0; i < columns.size(); i++) {
            Kind kind = columns.get(i).type().kind();
            boolean converted = kind == Kind.BINARY || kind == Kind.BITS;
            fields.add((converted ? "@bactrian" : "c") + i);
            if (converted) {
                conversions.add("c" + i
                        + (kind == Kind.BINARY
                                ? " = unhex(@bactrian" + i + ")"
                                : " = cast(@bactrian" + i + " as unsigned)"));
            }
        }
        return "load data local infile 'bactrian' into table " + STAGE
                + " character set utf8mb4 fields terminated by x'09' escaped by x'5c' lines terminated by x'0a'"
                + fields + conversions;
    }
}
