package io.bactrian.catalog.internal.postgresql;

import io.bactrian.Operation;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Lookup;
import io.bactrian.catalog.jdbc.Statements;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Statements that take many rows as one array of text for each column. */
final class PgArrays {
    private static final long MAX_BYTES = 32L << 20;
    private static final String ARRAY = "?::text[]";

    private final Link link;
    private final @Nullable PgDriver driver;

    PgArrays(Link link, @Nullable PgDriver driver) {
        this.link = link;
        this.driver = driver;
    }

    List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        String sql = "select u.n - 1" + link.selection("t.", select) + " from " + source(by.size()) + " join "
                + link.syntax().rowsOf(table) + " t on " + join(by, 0, casts(by));
        return collect(sql, keys, select);
    }

    /** For each key, null unless a query for its rows gives any. {@code clause} ends that query. */
    List<@Nullable Object @Nullable []> exist(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, String clause) throws SQLException {
        return collect(
                "select u.n - 1 from " + source(by.size()) + " where exists (select from "
                        + link.syntax().rowsOf(table) + " t where " + join(by, 0, casts(by)) + clause + ")",
                keys,
                List.of());
    }

    /** Adds a number up over the rows {@code t} that have these keys. */
    long sum(Table table, List<TableColumn> by, List<@Nullable Object[]> keys, String number) throws SQLException {
        String sql = "select sum(" + number + ") from " + source(by.size()) + " join "
                + link.syntax().rowsOf(table) + " t on " + join(by, 0, casts(by));
        long sum = 0;
        for (List<@Nullable Object[]> chunk : chunks(keys)) {
            try (PreparedStatement query = prepare(sql, chunk, true);
                    ResultSet row = query.executeQuery()) {
                sum += row.next() ? row.getLong(1) : 0;
            }
        }
        return sum;
    }

    private List<@Nullable Object @Nullable []> collect(
            String sql, List<@Nullable Object[]> keys, List<TableColumn> select) throws SQLException {
        List<@Nullable Object @Nullable []> found = Lookup.nothing(keys.size());
        int start = 0;
        for (List<@Nullable Object[]> chunk : chunks(keys)) {
            try (PreparedStatement query = prepare(sql, chunk, true)) {
                Lookup.collect(link, query, select, found.subList(start, start + chunk.size()));
            }
            start += chunk.size();
        }
        return found;
    }

    /** Inserts, or changes rows by key in no order. */
    boolean write(RowBatch batch) throws SQLException {
        List<TableColumn> columns = Statements.columns(batch);
        boolean insert = batch.operation() == Operation.INSERT;
        // A subquery hides how many keys there are. For a thousand, the planner would rather read a large table whole.
        String sql = merge(batch, source(columns.size(), insert ? ARRAY : "(select " + ARRAY + ")"), casts(columns));
        long count = 0;
        for (List<@Nullable Object[]> chunk : chunks(batch.rows())) {
            try (PreparedStatement statement = prepare(sql, chunk, !insert)) {
                count += statement.executeUpdate();
            }
        }
        return insert || count >= batch.rows().size();
    }

    /** The statement that writes the rows of {@code source}, given the SQL of the value at each position. */
    String merge(RowBatch batch, String source, IntFunction<String> value) {
        Syntax syntax = link.syntax();
        String table = syntax.rowsOf(batch.table()) + " t";
        String join = " where " + join(batch.where(), batch.set().size(), value);
        return switch (batch.operation()) {
            case INSERT ->
                Statements.insertInto(syntax, batch) + " select "
                        + IntStream.range(0, batch.set().size()).mapToObj(value).collect(Collectors.joining(", "))
                        + " from " + source;
            case UPDATE ->
                "update " + table + " set " + Statements.assignments(syntax, batch, "", value) + " from " + source
                        + join;
            default -> "delete from " + table + " using " + source + join;
        };
    }

    /** Refuses a value that its column's length or precision would change, where only the server can tell. */
    void refuseRounding(RowBatch batch) throws SQLException {
        for (int i = 0; i < batch.set().size(); i++) {
            TableColumn column = batch.set().get(i);
            if (!PgCodec.mayRound(column)) {
                continue;
            }
            String bare = "cast(v as " + PgCodec.bareType(column) + ")";
            String held = "cast(" + bare + " as " + column.type().declaration() + ")";
            // Decimals that differ in trailing zeros are equal. Other types may have no equality.
            String as = column.type().declaration().startsWith("numeric") ? "" : "::text";
            try (PreparedStatement query = link.prepare(
                    "select 1 from unnest(?::text[]) v where " + bare + as + " <> " + held + as + " limit 1")) {
                query.setObject(1, array(batch.rows(), i), Types.OTHER);
                try (ResultSet changed = query.executeQuery()) {
                    if (changed.next()) {
                        throw Fit.refuse(column, column.type().declaration() + " would cut or round it");
                    }
                }
            }
        }
    }

    private String join(List<TableColumn> columns, int first, IntFunction<String> value) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> "t." + link.syntax().quote(columns.get(i).name()) + " = " + value.apply(first + i))
                .collect(Collectors.joining(" and "));
    }

    private static IntFunction<String> casts(List<TableColumn> columns) {
        return i -> "u.c" + i + "::" + PgCodec.bareType(columns.get(i));
    }

    private static String source(int columns) {
        return source(columns, ARRAY);
    }

    private static String source(int columns, String array) {
        return "unnest(" + String.join(", ", Collections.nCopies(columns, array)) + ") with ordinality u("
                + IntStream.range(0, columns).mapToObj(i -> "c" + i + ", ").collect(Collectors.joining()) + "n)";
    }

    private PreparedStatement prepare(String sql, List<@Nullable Object[]> rows, boolean joins) throws SQLException {
        PreparedStatement statement = link.prepare(sql);
        if (joins && driver != null) {
            driver.replan(statement);
        }
        for (int i = 0; i < rows.get(0).length; i++) {
            statement.setObject(i + 1, array(rows, i), Types.OTHER);
        }
        return statement;
    }

    private static List<List<@Nullable Object[]>> chunks(List<@Nullable Object[]> rows) {
        return Link.split(rows, Integer.MAX_VALUE, MAX_BYTES);
    }

    private static String array(List<@Nullable Object[]> rows, int position) {
        StringBuilder array = new StringBuilder(16 * rows.size()).append('{');
        for (@Nullable Object[] row : rows) {
            Object value = row[position];
            if (value instanceof Long number) {
                array.append(number.longValue());
            } else if (value == null) {
                array.append("null");
            } else {
                array.append('"')
                        .append(PgCodec.text(value).replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"');
            }
            array.append(',');
        }
        array.setCharAt(array.length() - 1, '}');
        return array.toString();
    }
}
