package io.bactrian.catalog.internal.cassandra;

import com.datastax.oss.driver.api.core.type.DataType;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row's values in CQL's types. */
final class CqlValues {
    private static final int MILLI_DIGITS = 3;

    private final boolean millis;

    /** {@code millis}: a timestamp is cut to fit the type {@code timestamp}. */
    CqlValues(boolean millis) {
        this.millis = millis;
    }

    /** The type of a new column. */
    String declare(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, BIGINT, DECIMAL, DOUBLE, DATE, TIME, UUID ->
                type.kind().name().toLowerCase(Locale.ROOT);
            case INTEGER -> "int";
            case REAL -> "float";
            case BINARY -> "blob";
            case TIMESTAMP, INSTANT ->
                millis || (type.scale() >= 0 && type.scale() <= MILLI_DIGITS) ? "timestamp" : "text";
            case CHAR, TEXT, BITS, JSON, OTHER -> "text";
        };
    }

    /** A value in the class that the driver takes for a column's type. */
    Object encode(String column, DataType type, Object value) {
        String name = type.asCql(false, false);
        try {
            Object fitted =
                    switch (name) {
                        case "text" -> value instanceof byte[] ? null : JsonValues.text(value);
                        case "ascii" ->
                            value instanceof String text && text.chars().allMatch(c -> c < 128) ? text : null;
                        case "boolean" -> as(Boolean.class, value);
                        case "tinyint" -> exact(value).byteValueExact();
                        case "smallint" -> exact(value).shortValueExact();
                        case "int" -> exact(value).intValueExact();
                        case "bigint" -> exact(value).longValueExact();
                        case "varint" -> exact(value).toBigIntegerExact();
                        case "decimal" -> exact(value);
                        case "float" -> as(Float.class, value);
                        case "double" ->
                            value instanceof Double || value instanceof Float || JsonValues.fitsDouble(exact(value))
                                    ? Double.valueOf(value.toString())
                                    : null;
                        case "blob" -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : null;
                        case "uuid", "timeuuid" ->
                            as(UUID.class, value instanceof String text ? Values.parse(text, Kind.UUID) : value);
                        case "date" -> as(LocalDate.class, value);
                        case "time" -> as(LocalTime.class, value);
                        case "timestamp" -> instant(column, value);
                        default -> null;
                    };
            if (fitted != null) {
                return fitted;
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw RefusalException.value(column, "it is not a number that the type " + name + " holds");
        }
        throw RefusalException.value(column, "it is not a value of the type " + name);
    }

    private static @Nullable Object as(Class<?> type, Object value) {
        return type.isInstance(value) ? value : null;
    }

    private static BigDecimal exact(Object value) {
        return new BigDecimal(value.toString());
    }

    private @Nullable Instant instant(String column, Object value) {
        Instant instant = value instanceof LocalDateTime time
                ? time.toInstant(ZoneOffset.UTC)
                : value instanceof OffsetDateTime time ? time.toInstant() : null;
        if (instant != null
                && !millis
                && !instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)) {
            throw RefusalException.value(
                    column, "the type timestamp ends at milliseconds. Set timestamps=MILLIS to cut the rest");
        }
        return instant;
    }
}
