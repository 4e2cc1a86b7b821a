package io.bactrian.internal;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The values that a row may hold, whose classes {@link Kind} lists. */
public final class Values {
    private Values() {}

    /**
     * The same value in the class that Bactrian uses for its kind.
     *
     * @throws IllegalArgumentException if no kind holds it
     */
    public static @Nullable Object normalize(@Nullable Object value) {
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        } else if (value instanceof OffsetDateTime time) {
            return time.withOffsetSameInstant(ZoneOffset.UTC);
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant().atOffset(ZoneOffset.UTC);
        } else if (value instanceof java.sql.Timestamp time) {
            return time.toLocalDateTime();
        } else if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof java.sql.Time time) {
            return time.toLocalTime();
        } else if (value instanceof java.util.Date date) {
            return date.toInstant().atOffset(ZoneOffset.UTC);
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
            return value == Row.ABSENT ? value : value.toString();
        } else if (value != null && kindOf(value) == Kind.OTHER) {
            throw new IllegalArgumentException("A row cannot hold a "
                    + value.getClass().getName() + ". Use a string, number, boolean, byte[], UUID or java.time value.");
        }
        return value;
    }

    /** The type of a column that is known by one value alone. */
    public static ColumnType typeOf(@Nullable Object value) {
        return ColumnType.of(value == null ? Kind.TEXT : kindOf(value));
    }

    /** Whether a column of this kind holds values of this class. */
    public static boolean fits(@Nullable Object value, Kind kind) {
        return value == null
                || kindOf(value)
                        == switch (kind) {
                            case SMALLINT, INTEGER -> Kind.BIGINT;
                            case CHAR, BITS, JSON, OTHER -> Kind.TEXT;
                            default -> kind;
                        };
    }

    private static Kind kindOf(Object value) {
        if (value instanceof String) {
            return Kind.TEXT;
        } else if (value instanceof Long) {
            return Kind.BIGINT;
        } else if (value instanceof BigDecimal) {
            return Kind.DECIMAL;
        } else if (value instanceof Boolean) {
            return Kind.BOOLEAN;
        } else if (value instanceof Double) {
            return Kind.DOUBLE;
        } else if (value instanceof Float) {
            return Kind.REAL;
        } else if (value instanceof byte[]) {
            return Kind.BINARY;
        } else if (value instanceof LocalDate) {
            return Kind.DATE;
        } else if (value instanceof LocalTime) {
            return Kind.TIME;
        } else if (value instanceof LocalDateTime) {
            return Kind.TIMESTAMP;
        } else if (value instanceof OffsetDateTime) {
            return Kind.INSTANT;
        }
        return value instanceof UUID ? Kind.UUID : Kind.OTHER;
    }

    /** A text form that loses nothing, and that {@link #parse} reads back. Bytes are {@code \x} and hex digits. */
    public static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    /** Reads text as a value of a kind. Text that is no such value stays text, for the target to judge. */
    public static Object parse(String text, Kind kind) {
        try {
            return switch (kind) {
                case BOOLEAN ->
                    switch (text.toLowerCase(Locale.ROOT)) {
                        case "true", "t", "1" -> true;
                        case "false", "f", "0" -> false;
                        default -> text;
                    };
                case SMALLINT, INTEGER, BIGINT -> Long.valueOf(text);
                case DECIMAL -> new BigDecimal(text);
                case REAL -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case BINARY -> text.startsWith("\\x") ? HexFormat.of().parseHex(text, 2, text.length()) : text;
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                case INSTANT -> OffsetDateTime.parse(text.replace(' ', 'T')).withOffsetSameInstant(ZoneOffset.UTC);
                case UUID -> text.length() == 36 ? UUID.fromString(text) : text;
                case CHAR, TEXT, BITS, JSON, OTHER -> text;
            };
        } catch (IllegalArgumentException | DateTimeException notOfThatKind) {
            return text;
        }
    }

    /** A stand-in whose {@code equals} is that of the value: 1 equals 1.0, and bytes are compared by content. */
    public static @Nullable Object identity(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            BigDecimal bare = number.stripTrailingZeros();
            return bare.scale() <= 0 && bare.toBigInteger().bitLength() < Long.SIZE ? (Object) bare.longValue() : bare;
        } else if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? identity(new BigDecimal(value.toString())) : (Object) number;
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    /** Roughly the bytes of heap that a value takes. */
    public static int weight(@Nullable Object value) {
        if (value instanceof String text) {
            return 48 + 2 * text.length();
        }
        return value instanceof byte[] bytes ? 24 + bytes.length : 40;
    }

    /** Key values as {@code {id=7, name=x}}, on one line and of bounded length, so that they stay text in a log. */
    public static String show(Map<String, ?> key) {
        StringJoiner shown = new StringJoiner(", ", "{", "}");
        key.forEach((column, value) -> {
            String text = value == null ? "null" : text(value);
            shown.add(oneLine(column + "=" + (text.length() > 200 ? text.substring(0, 200) + "..." : text)));
        });
        return shown.toString();
    }

    /** Text with its control characters escaped. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        text.chars().forEach(c -> line.append(Character.isISOControl(c) ? String.format("\\x%02x", c) : (char) c));
        return line.toString();
    }

    /** A text that ends with a full stop, as a server's message may or may not. */
    public static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }
}
