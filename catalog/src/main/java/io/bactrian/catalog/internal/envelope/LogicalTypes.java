package io.bactrian.catalog.internal.envelope;

import static java.util.Objects.requireNonNull;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Debezium's types, in every handling mode. Values come as Connect holds them or as JSON spells them, with a map in
 * place of a struct.
 */
final class LogicalTypes {
    /** A column's type, and how its values are read. */
    record Reader(ColumnType type, UnaryOperator<Object> read) {}

    private static final int NONE = ColumnType.UNLIMITED;
    private static final long POSITIVE_INFINITY = 9223372036825200000L;
    private static final long NEGATIVE_INFINITY = -9223372036832400000L;
    private static final Pattern BINARY = Pattern.compile("bytea|(var)?binary|(tiny|medium|long)?blob|raw|image");
    private static final Pattern DECIMAL = Pattern.compile("(numeric|decimal|number)( .*)?|(small)?money");

    private final Encoding encoding;
    private final Predicate<Object> unavailable;

    LogicalTypes(Encoding encoding) {
        this.encoding = encoding;
        this.unavailable = encoding.unavailable();
    }

    /** Its values are never null, and {@link Row#ABSENT} for one that the source did not send. */
    Reader reader(FieldSchema schema) {
        String exact = schema.parameters().get(ExactTypes.PARAMETER);
        if (exact != null) {
            return ExactTypes.reader(exact);
        }
        Reader reader = logical(schema);
        return new Reader(reader.type, value -> unavailable.test(value) ? Row.ABSENT : reader.read.apply(value));
    }

    private Reader logical(FieldSchema schema) {
        return switch (schema.name().replaceFirst("^(io\\.debezium|org\\.apache\\.kafka)\\.", "")) {
            case "connect.data.Decimal" -> {
                int scale = schema.number("scale");
                yield sized(
                        Kind.DECIMAL,
                        schema.number("connect.decimal.precision"),
                        scale,
                        value -> decimal(value, scale));
            }
            case "data.VariableScaleDecimal" ->
                of(
                        Kind.DECIMAL,
                        value -> decimal(
                                Composites.member(value, "value"), (int) whole(Composites.member(value, "scale"))));
            case "time.Date", "connect.data.Date" ->
                of(
                        Kind.DATE,
                        value -> LocalDate.ofEpochDay(
                                value instanceof java.util.Date
                                        ? Math.floorDiv(whole(value), 86_400_000L)
                                        : whole(value)));
            case "time.Time", "connect.data.Time" ->
                sized(Kind.TIME, NONE, 3, value -> time(Duration.ofMillis(whole(value))));
            case "time.MicroTime" ->
                sized(Kind.TIME, NONE, 6, value -> time(Duration.of(whole(value), ChronoUnit.MICROS)));
            case "time.NanoTime" -> sized(Kind.TIME, NONE, 9, value -> time(Duration.ofNanos(whole(value))));
            case "time.Timestamp", "connect.data.Timestamp" -> timestamp(3, ChronoUnit.MILLIS);
            case "time.MicroTimestamp" -> timestamp(6, ChronoUnit.MICROS);
            case "time.NanoTimestamp" -> timestamp(9, ChronoUnit.NANOS);
            case "time.ZonedTimestamp" ->
                sized(Kind.INSTANT, NONE, schema.sourceScale(), value -> Values.parse(value.toString(), Kind.INSTANT));
            case "time.IsoDate" -> iso(Kind.DATE);
            case "time.IsoTime" -> iso(Kind.TIME);
            case "time.IsoTimestamp" -> iso(Kind.TIMESTAMP);
            case "time.ZonedTime" -> other("time with time zone", Object::toString);
            case "time.Interval" -> other("interval", Object::toString);
            case "time.MicroDuration" ->
                other(
                        "interval",
                        value -> Duration.of(whole(value), ChronoUnit.MICROS).toString());
            case "time.NanoDuration" ->
                other("interval", value -> Duration.ofNanos(whole(value)).toString());
            case "time.Year" -> of(Kind.SMALLINT, LogicalTypes::whole);
            case "data.Bits" -> {
                int length = schema.number("length");
                yield sized(Kind.BITS, length, NONE, value -> Composites.bits(bytes(value), length));
            }
            case "data.Uuid" -> of(Kind.UUID, value -> Values.parse(value.toString(), Kind.UUID));
            case "data.Json" -> of(Kind.JSON, Object::toString);
            case "data.Xml" -> other("xml", Object::toString);
            case "data.Tsvector" -> other("tsvector", Object::toString);
            case "data.geometry.Point" -> isPostgres() ? other("point", Composites::point) : geometry();
            case "data.geometry.Geometry", "data.geometry.Geography" -> geometry();
            case "data.DoubleVector", "data.FloatVector" -> other("", Composites::json);
            case "data.SparseVector" -> other("", Composites::sparseVector);
            default -> physical(schema);
        };
    }

    private Reader physical(FieldSchema schema) {
        return switch (schema.type()) {
            case "boolean" -> of(Kind.BOOLEAN, value -> (Boolean) value);
            case "int8", "int16" -> of(Kind.SMALLINT, LogicalTypes::whole);
            case "int32" -> of(Kind.INTEGER, LogicalTypes::whole);
            case "int64" -> of(Kind.BIGINT, LogicalTypes::whole);
            case "float", "float32" ->
                of(Kind.REAL, value -> value instanceof Float ? value : Float.valueOf(value.toString()));
            case "double", "float64" ->
                of(Kind.DOUBLE, value -> value instanceof Double ? value : Double.valueOf(value.toString()));
            case "bytes" -> of(Kind.BINARY, LogicalTypes::bytes);
            case "string" -> string(schema);
            case "array" -> {
                Reader items = logical(requireNonNull(schema.items()));
                yield other(
                        Composites.arrayType(items.type.kind()),
                        value -> Composites.array((List<?>) value, items.read));
            }
            default -> of(Kind.JSON, Composites::json);
        };
    }

    /** Some handling modes make text of numbers and bytes, which only the source's type shows. */
    private Reader string(FieldSchema schema) {
        String source = schema.sourceType();
        if (BINARY.matcher(source).matches()) {
            return of(Kind.BINARY, value -> encoding.decode(value.toString()));
        } else if (DECIMAL.matcher(source).matches()) {
            boolean bounded = schema.sourceLength() > 0 && schema.sourceLength() <= 1000;
            return sized(
                    Kind.DECIMAL,
                    bounded ? schema.sourceLength() : NONE,
                    bounded ? schema.sourceScale() : NONE,
                    value -> switch (value.toString()) {
                        case "NAN", "NaN" -> Double.NaN;
                        case "POSITIVE_INFINITY", "Infinity" -> Double.POSITIVE_INFINITY;
                        case "NEGATIVE_INFINITY", "-Infinity" -> Double.NEGATIVE_INFINITY;
                        default -> Values.parse(value.toString(), Kind.DECIMAL);
                    });
        }
        boolean padded = source.matches("n?char|bpchar");
        boolean bounded = (padded || source.matches("n?varchar2?")) && schema.sourceLength() > 0;
        return sized(
                padded && bounded ? Kind.CHAR : Kind.TEXT,
                bounded ? schema.sourceLength() : NONE,
                NONE,
                Object::toString);
    }

    private Reader geometry() {
        return isPostgres() ? other("", Composites::extendedWkb) : of(Kind.BINARY, Composites::sridAndWkb);
    }

    private boolean isPostgres() {
        return encoding.origin().equals("postgresql");
    }

    private Reader other(String postgresType, UnaryOperator<Object> read) {
        return new Reader(
                new ColumnType(Kind.OTHER, NONE, NONE, encoding.origin(), isPostgres() ? postgresType : ""), read);
    }

    private static Reader of(Kind kind, UnaryOperator<Object> read) {
        return new Reader(ColumnType.of(kind), read);
    }

    private static Reader sized(Kind kind, int size, int scale, UnaryOperator<Object> read) {
        return new Reader(ColumnType.of(kind, size, scale), read);
    }

    /** The mode isostring marks values that have no zone as UTC. */
    private static Reader iso(Kind kind) {
        return of(kind, value -> Values.parse(value.toString().replaceFirst("Z$", ""), kind));
    }

    private static Reader timestamp(int scale, ChronoUnit unit) {
        return sized(Kind.TIMESTAMP, NONE, scale, value -> {
            long count = whole(value);
            if (count == POSITIVE_INFINITY || count == NEGATIVE_INFINITY) {
                return count > 0 ? "infinity" : "-infinity";
            }
            return LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
        });
    }

    /** PostgreSQL has 24:00, and MySQL's times are spans of up to 838 hours either way. */
    private static Object time(Duration span) {
        if (!span.isNegative() && span.toDays() == 0) {
            return LocalTime.ofNanoOfDay(span.toNanos());
        }
        Duration size = span.abs();
        return (span.isNegative() ? "-" : "")
                + (size.toHours() < 10 ? "0" : "")
                + size.toHours()
                + DateTimeFormatter.ISO_LOCAL_TIME
                        .format(LocalTime.MIDNIGHT.plus(size))
                        .substring(2);
    }

    private static BigDecimal decimal(Object value, int scale) {
        if (value instanceof Number) {
            return value instanceof BigDecimal number ? number : new BigDecimal(value.toString());
        }
        return new BigDecimal(new BigInteger(bytes(value)), scale);
    }

    private static long whole(Object value) {
        return value instanceof java.util.Date date ? Composites.millis(date) : ((Number) value).longValue();
    }

    /** JSON spells bytes in Base64. */
    static byte[] bytes(Object value) {
        return value instanceof byte[] bytes ? bytes : Base64.getDecoder().decode(value.toString());
    }
}
