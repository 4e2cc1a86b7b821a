package io.bactrian.catalog.internal.session;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.bactrian.ColumnType;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table back, to compare it with its source. */
final class ReadBack {
    private static final int FETCH = 1000;
    private static final long FETCH_BYTES = 16 << 20;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final Set<ColumnType.Kind> TIMES =
            Set.of(ColumnType.Kind.TIME, ColumnType.Kind.TIMESTAMP, ColumnType.Kind.INSTANT);

    private ReadBack() {}

    /**
     * A driver fetches a number of rows at a time, whatever their size. So the large rows come last, a few at a time.
     *
     * @param bytes SQL for the size of a row {@code t}; empty if all are small, or the product cannot tell
     */
    static void scan(
            Link link, Table table, List<TableColumn> select, Optional<String> bytes, Consumer<@Nullable Object[]> rows)
            throws SQLException {
        String from = " from " + link.syntax().rowsOf(table);
        long largest = bytes.isEmpty()
                ? 0
                : link.query("select max(" + bytes.get() + ")" + from + " t", row -> row.getLong(1))
                        .get(0);
        long small = FETCH_BYTES / FETCH;
        if (largest <= small) {
            read(link, select, from, FETCH, rows);
        } else {
            String sized = from + " t where " + bytes.orElseThrow();
            read(link, select, sized + " <= " + small, FETCH, rows);
            read(link, select, sized + " > " + small, (int) Math.max(1, FETCH_BYTES / largest), rows);
        }
    }

    private static void read(
            Link link, List<TableColumn> select, String from, int fetch, Consumer<@Nullable Object[]> rows)
            throws SQLException {
        try (PreparedStatement query = link.prepare("select 1" + link.selection("", select) + from)) {
            // MySQL's own driver reads the whole result at any other fetch size.
            boolean mysql = link.connection().getMetaData().getDriverName().startsWith("MySQL Connector");
            query.setFetchSize(mysql ? Integer.MIN_VALUE : fetch);
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    link.advance();
                    rows.accept(link.read(result, 2, select));
                }
            }
        }
    }

    static boolean isEmpty(Link link, Table table) throws SQLException {
        try (PreparedStatement query =
                link.prepare("select 1 from " + link.syntax().quote(table))) {
            query.setMaxRows(1);
            try (ResultSet result = query.executeQuery()) {
                return !result.next();
            }
        }
    }

    /** A value that the column would refuse stays as it is, and so equals nothing that the column holds. */
    static Object comparable(Codec codec, TableColumn column, Object value) {
        Object fitted;
        try {
            fitted = requireNonNull(codec.fit(value, column));
        } catch (RefusalException e) {
            return value;
        }
        if (fitted instanceof String text && column.type().kind() == ColumnType.Kind.CHAR) {
            int end = text.length();
            while (end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            return text.substring(0, end);
        } else if (fitted instanceof String text && TIMES.contains(column.type().kind())) {
            // Such as 24:00:00 and the zero date, which each column writes with its own digits.
            return text.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
        }
        return fitted instanceof String text && column.type().kind() == ColumnType.Kind.JSON ? json(text) : fitted;
    }

    /** A JSON column may respace a document, sort its fields and respell its numbers. */
    private static String json(String text) {
        try {
            return JSON.writeValueAsString(sorted(JSON.readValue(text, Object.class)));
        } catch (JsonProcessingException e) {
            return text;
        }
    }

    private static @Nullable Object sorted(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            Map<String, @Nullable Object> sorted = new TreeMap<>();
            fields.forEach((name, field) -> sorted.put(String.valueOf(name), sorted(field)));
            return sorted;
        } else if (value instanceof List<?> items) {
            return items.stream().map(ReadBack::sorted).toList();
        }
        return value instanceof Number number ? new BigDecimal(number.toString()).stripTrailingZeros() : value;
    }
}
