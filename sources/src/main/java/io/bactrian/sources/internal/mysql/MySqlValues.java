package io.bactrian.sources.internal.mysql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL's values: from the binlog and from a query, which give the same, and back into SQL. */
final class MySqlValues {
    private MySqlValues() {}

    /** The value of a cell that {@link RowsEvent} has read. */
    static Object fromLog(Object cell, MySqlColumn column) {
        return switch (column.type()) {
            case "tinyint" -> integer(cell, column, 8);
            case "smallint" -> integer(cell, column, 16);
            case "mediumint" -> integer(cell, column, 24);
            case "int" -> integer(cell, column, 32);
            case "bigint" -> column.unsigned() ? new BigDecimal(Long.toUnsignedString((Long) cell)) : cell;
            case "bit" -> bits(new BigInteger(1, (byte[]) cell), column);
            case "enum" ->
                (Integer) cell == 0 || (Integer) cell > column.labels().size()
                        ? ""
                        : column.labels().get((Integer) cell - 1);
            case "set" ->
                IntStream.range(0, column.labels().size())
                        .filter(i -> ((Long) cell >>> i & 1) == 1)
                        .mapToObj(column.labels()::get)
                        .collect(Collectors.joining(","));
            // The binlog leaves the padding out.
            case "binary" -> Arrays.copyOf((byte[]) cell, column.length());
            case "json" -> BinaryJson.text((byte[]) cell);
            case "uuid" -> uuid((byte[]) cell);
            case "inet4" -> Addresses.inet4(Arrays.copyOf((byte[]) cell, 4));
            case "inet6" -> Addresses.inet6(Arrays.copyOf((byte[]) cell, 16));
            default -> column.charset().isEmpty() ? cell : text((byte[]) cell, column);
        };
    }

    private static long integer(Object cell, MySqlColumn column, int bits) {
        long number = ((Number) cell).longValue();
        return column.unsigned() ? number & ((1L << bits) - 1) : number;
    }

    private static String bits(BigInteger number, MySqlColumn column) {
        String digits = number.toString(2);
        return "0".repeat(Math.max(0, column.length() - digits.length())) + digits;
    }

    private static Object text(byte[] bytes, MySqlColumn column) {
        return Charsets.decode(bytes, column.charset());
    }

    private static UUID uuid(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(Arrays.copyOf(bytes, 16));
        return new UUID(halves.getLong(), halves.getLong());
    }

    /** What a query selects for a column, so that the driver reinterprets nothing. */
    static String select(MySqlColumn column) {
        String name = MySqlSql.quote(column.name());
        return switch (column.kind()) {
            case REAL, DOUBLE -> name + " * 1e0"; // else it is printed with six digits, or with its declared ones
            case SMALLINT, BITS -> name + " + 0";
            case DATE, TIME, TIMESTAMP, INSTANT -> "cast(" + name + " as char)";
            case TEXT -> column.labels().isEmpty() ? name : "convert(" + name + " using utf8mb4)";
            default -> name;
        };
    }

    /** An expression for a value's bytes, if its type admits more than 16 MB. */
    static Optional<String> size(MySqlColumn column) {
        String function = column.type().equals("json") ? "json_storage_size" : "length";
        return Optional.of("coalesce(" + function + "(" + MySqlSql.quote(column.name()) + "), 0)")
                .filter(unused -> column.type().matches("json|long(text|blob)"));
    }

    /** The value of what {@link #select} has selected. */
    static @Nullable Object fromQuery(ResultSet row, int index, MySqlColumn column, Kind kind) throws SQLException {
        if (kind == Kind.BINARY
                || (!column.charset().isEmpty() && column.labels().isEmpty())) {
            byte[] bytes = row.getBytes(index);
            return bytes == null || kind == Kind.BINARY ? bytes : text(bytes, column);
        }
        String text = row.getString(index);
        if (text == null) {
            return null;
        }
        return switch (kind) {
            case REAL -> Double.valueOf(text).floatValue();
            case BITS -> bits(new BigInteger(text), column);
            case TIMESTAMP -> datetime(text);
            case TIME -> text.startsWith("24") ? text : Values.parse(text, kind);
            case INSTANT -> datetime(text) instanceof LocalDateTime time ? time.atOffset(ZoneOffset.UTC) : text;
            default -> Values.parse(text, kind);
        };
    }

    /** Read by position, which takes a tenth of a formatter's time. A zero date stays text. */
    private static Object datetime(String text) {
        int nanos = 0;
        for (int at = 20; at < 29; at++) {
            nanos = nanos * 10 + (at < text.length() ? text.charAt(at) - '0' : 0);
        }
        try {
            return LocalDateTime.of(
                    Integer.parseInt(text, 0, 4, 10),
                    pair(text, 5),
                    pair(text, 8),
                    pair(text, 11),
                    pair(text, 14),
                    pair(text, 17),
                    nanos);
        } catch (DateTimeException zeroOrInvalid) {
            return text;
        }
    }

    private static int pair(String text, int at) {
        return Integer.parseInt(text, at, at + 2, 10);
    }

    /** An expression that sorts among a column's values as this value does. It holds no text but digits and names. */
    static String literal(Object value, MySqlColumn column, String collation) {
        if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        String text = Values.text(value instanceof OffsetDateTime time ? time.toLocalDateTime() : value);
        if (column.type().equals("enum")) {
            return Integer.toString(column.labels().indexOf(text) + 1);
        } else if (column.type().matches("uuid|inet.")) {
            return "cast('" + text + "' as " + column.type() + ")";
        } else if (column.type().equals("set")) {
            return Long.toUnsignedString(Stream.of(text.split(",", -1))
                    .filter(column.labels()::contains)
                    .mapToLong(label -> 1L << column.labels().indexOf(label))
                    .sum());
        }
        String quoted = "'" + (value instanceof Temporal ? text.replace('T', ' ') : text) + "'";
        return switch (column.kind()) {
            case CHAR, TEXT ->
                "convert(_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "' using "
                        + column.charset() + ") collate " + collation;
            case BITS -> new BigInteger(text, 2).toString();
            case REAL, DOUBLE -> "(" + ((Number) value).doubleValue() + " * 1e0)";
            case TIME -> "cast(" + quoted + " as time(6))";
            case DATE, TIMESTAMP, INSTANT -> "cast(" + quoted + " as datetime(6))";
            default -> text;
        };
    }
}
