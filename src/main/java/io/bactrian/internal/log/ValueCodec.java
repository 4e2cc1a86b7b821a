package io.bactrian.internal.log;

import io.bactrian.Row;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A value as a tag and its bytes. Backlogs are stored so: a tag never changes its meaning. */
public final class ValueCodec {
    private static final int NULL = 0;
    private static final int ABSENT = 1;
    private static final int FALSE = 2;
    private static final int TRUE = 3;
    private static final int LONG = 4;
    private static final int DECIMAL = 5;
    private static final int FLOAT = 6;
    private static final int DOUBLE = 7;
    private static final int TEXT = 8;
    private static final int BYTES = 9;
    private static final int DATE = 10;
    private static final int TIME = 11;
    private static final int TIMESTAMP = 12;
    private static final int INSTANT = 13;
    private static final int GUID = 14;

    private ValueCodec() {}

    @SuppressWarnings("JavaLocalDateTimeGetNano") // the seconds are written beside it
    public static void write(Output out, @Nullable Object value) {
        if (value == null) {
            out.number(NULL);
        } else if (value == Row.ABSENT) {
            out.number(ABSENT);
        } else if (value instanceof String text) {
            out.number(TEXT).text(text);
        } else if (value instanceof Long number) {
            out.number(LONG).number(number);
        } else if (value instanceof Boolean flag) {
            out.number(flag ? TRUE : FALSE);
        } else if (value instanceof BigDecimal number) {
            out.number(DECIMAL).bytes(number.unscaledValue().toByteArray()).number(number.scale());
        } else if (value instanceof Float number) {
            out.number(FLOAT).number(Float.floatToRawIntBits(number));
        } else if (value instanceof Double number) {
            out.number(DOUBLE).number(Double.doubleToRawLongBits(number));
        } else if (value instanceof byte[] bytes) {
            out.number(BYTES).bytes(bytes);
        } else if (value instanceof LocalDate date) {
            out.number(DATE).number(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            out.number(TIME).number(time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            out.number(TIMESTAMP).number(time.toEpochSecond(ZoneOffset.UTC)).number(time.getNano());
        } else if (value instanceof OffsetDateTime time) {
            out.number(INSTANT).number(time.toEpochSecond()).number(time.getNano());
        } else if (value instanceof UUID id) {
            out.number(GUID).number(id.getMostSignificantBits()).number(id.getLeastSignificantBits());
        } else {
            write(out, Values.normalize(value));
        }
    }

    public static @Nullable Object read(Input in) {
        int tag = in.count();
        return switch (tag) {
            case NULL -> null;
            case ABSENT -> Row.ABSENT;
            case FALSE -> false;
            case TRUE -> true;
            case LONG -> in.number();
            case DECIMAL -> new BigDecimal(new BigInteger(in.bytes()), in.count());
            case FLOAT -> Float.intBitsToFloat(in.count());
            case DOUBLE -> Double.longBitsToDouble(in.number());
            case TEXT -> in.text();
            case BYTES -> in.bytes();
            case DATE -> LocalDate.ofEpochDay(in.number());
            case TIME -> LocalTime.ofNanoOfDay(in.number());
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.number(), in.count(), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(in.number(), in.count()).atOffset(ZoneOffset.UTC);
            case GUID -> new UUID(in.number(), in.number());
            default -> throw new IllegalStateException("A stored change holds a value of the unknown type " + tag);
        };
    }
}
