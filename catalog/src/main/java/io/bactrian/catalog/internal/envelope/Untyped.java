package io.bactrian.catalog.internal.envelope;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Values that come without a schema. Debezium spells dates as numbers and bytes as text, so the column that a value is
 * going to says how to read it. What is still in doubt stays as it is, and the target refuses it.
 */
public final class Untyped {
    private static final long MILLIS_A_DAY = 86_400_000L;

    /** Early in 1973. A count of milliseconds that is a thousand times this is past the year 5000. */
    private static final long LEAST_MILLIS = 100_000_000_000L;

    private Untyped() {}

    /** A value of JSON or of a plain map, in the class of its kind. Objects and arrays become JSON text. */
    public static Object plain(Object value) {
        return value instanceof Map || value instanceof List
                ? Composites.json(value)
                : Objects.requireNonNull(Values.normalize(value));
    }

    /** The type of a column that is known by one value alone, as it came and as it was read. */
    public static ColumnType typeOf(@Nullable Object value, @Nullable Object read) {
        return (value instanceof Map || value instanceof List) && read instanceof String
                ? ColumnType.of(Kind.JSON)
                : Values.typeOf(read);
    }

    /** {@code column} is the type of the target's column, if it is known. */
    static Object read(Object value, @Nullable ColumnType column, Encoding encoding) {
        if (value instanceof Map<?, ?> map
                && map.size() == 2
                && map.get("scale") instanceof Integer scale
                && map.get("value") != null) {
            return new BigDecimal(new BigInteger(LogicalTypes.bytes(Composites.member(map, "value"))), scale);
        } else if (column == null) {
            return plain(value);
        } else if (value instanceof List<?> items && column.kind() == Kind.OTHER) {
            return Composites.array(items, UnaryOperator.identity());
        }
        Object plain = plain(value);
        if (plain instanceof Long count) {
            return temporal(count, column);
        } else if (plain instanceof String text && column.kind() == Kind.BINARY) {
            return encoding.decode(text);
        }
        return plain instanceof String text && column.kind() != Kind.REAL && column.kind() != Kind.DOUBLE
                ? Values.parse(text, column.kind())
                : plain;
    }

    /** Debezium picks a unit by the source column's precision. It is trusted where the target's and the size agree. */
    private static Object temporal(long count, ColumnType column) {
        long perMilli = column.scale() >= 0 && column.scale() <= 3 ? 1 : column.scale() <= 6 ? 1000 : 1_000_000;
        long millis = Math.abs(count / perMilli);
        ChronoUnit unit = perMilli == 1 ? ChronoUnit.MILLIS : perMilli == 1000 ? ChronoUnit.MICROS : ChronoUnit.NANOS;
        return switch (column.kind()) {
            case DATE -> Math.abs(count) < 3_000_000 ? LocalDate.ofEpochDay(count) : count;
            case TIME ->
                count == 0 || (count > 0 && millis < MILLIS_A_DAY && millis >= MILLIS_A_DAY / 1000)
                        ? LocalTime.MIDNIGHT.plus(count, unit)
                        : count;
            case TIMESTAMP, INSTANT ->
                count == 0 || (millis >= LEAST_MILLIS && millis < 1000 * LEAST_MILLIS)
                        ? LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC)
                        : count;
            default -> count;
        };
    }
}
