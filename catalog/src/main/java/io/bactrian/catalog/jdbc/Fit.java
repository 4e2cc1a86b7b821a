package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.TableColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.UUID;

/** Turns a value into the class of its column's kind, or refuses it. What can be turned back is not changed. */
public final class Fit {
    private Fit() {}

    /**
     * The value as the column holds it.
     *
     * @throws RefusalException if the column would cut, round or reinterpret it
     */
    public static Object to(TableColumn column, Object value) {
        return switch (column.type().kind()) {
            case BOOLEAN -> truth(column, value);
            case SMALLINT, INTEGER, BIGINT -> NumberFit.integer(column, value);
            case DECIMAL -> NumberFit.decimal(column, value);
            case REAL -> NumberFit.real(column, value);
            case DOUBLE -> NumberFit.doubles(column, value);
            case CHAR, TEXT, JSON, OTHER -> text(column, value);
            case BINARY -> bytes(column, value);
            case BITS -> bits(column, value);
            case DATE, TIME, TIMESTAMP, INSTANT -> TimeFit.to(column, value);
            case UUID -> uuid(column, value);
        };
    }

    /** As {@link #to}, for a product that has no NaN and no infinity. */
    public static Object finite(TableColumn column, Object value) {
        Object fitted = to(column, value);
        if ((fitted instanceof Double || fitted instanceof Float)
                && !Double.isFinite(((Number) fitted).doubleValue())) {
            throw refuse(column, "the target has no NaN and no infinity");
        }
        return fitted;
    }

    /** Refuses a fitted date or time whose year is outside a range. */
    public static void years(TableColumn column, Object value, int first, int last) {
        if (value instanceof java.time.temporal.TemporalAccessor time && !(value instanceof LocalTime)) {
            int year = time.get(java.time.temporal.ChronoField.YEAR);
            if (year < first || year > last) {
                throw refuse(column, "its year is not between " + first + " and " + last);
            }
        }
    }

    /** Refuses a value whose length, in the units that the column counts, is above its size. */
    public static void length(TableColumn column, int length, String units) {
        if (column.type().size() >= 0 && length > column.type().size()) {
            throw refuse(column, "it is longer than " + column.type().size() + " " + units);
        }
    }

    public static RefusalException refuse(TableColumn column, String reason) {
        return RefusalException.value(Values.oneLine(column.name()), reason);
    }

    static RefusalException notA(TableColumn column, String what) {
        return refuse(column, "it is not " + what);
    }

    private static Boolean truth(TableColumn column, Object value) {
        Object parsed = value instanceof String text ? Values.parse(text, Kind.BOOLEAN) : Values.identity(value);
        if (parsed instanceof Boolean truth) {
            return truth;
        } else if (parsed instanceof Long number && (number == 0 || number == 1)) {
            return number == 1;
        }
        throw notA(column, "true or false");
    }

    private static String text(TableColumn column, Object value) {
        String text = value instanceof String string
                ? string
                : value instanceof byte[] bytes ? decode(column, bytes) : Values.text(value);
        int size = column.type().size();
        if (size >= 0 && text.length() > size && text.codePointCount(0, text.length()) > size) {
            throw refuse(column, "it is longer than " + size + " characters");
        }
        checkUnicode(column, text);
        return text;
    }

    /** A driver would send half a surrogate pair as a question mark. */
    private static void checkUnicode(TableColumn column, String text) {
        int i = 0;
        while (i < text.length()) {
            char c = text.charAt(i++);
            if (Character.isSurrogate(c) && !(i < text.length() && Character.isSurrogatePair(c, text.charAt(i++)))) {
                throw notA(column, "valid Unicode");
            }
        }
    }

    private static String decode(TableColumn column, byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (!Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)) {
            throw notA(column, "text in UTF-8");
        }
        return text;
    }

    private static byte[] bytes(TableColumn column, Object value) {
        byte[] bytes;
        if (value instanceof byte[] given) {
            bytes = given;
        } else if (value instanceof String text) {
            checkUnicode(column, text);
            bytes = text.getBytes(StandardCharsets.UTF_8);
        } else if (value instanceof UUID id) {
            bytes = ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        } else {
            throw notA(column, "bytes or text");
        }
        length(column, bytes.length, "bytes");
        return bytes;
    }

    private static String bits(TableColumn column, Object value) {
        int size = column.type().size();
        String bits;
        if (value instanceof String text && text.chars().allMatch(c -> c == '0' || c == '1')) {
            bits = text;
        } else if (value instanceof Boolean || (value instanceof Long number && number >= 0)) {
            bits = value instanceof Long number ? Long.toBinaryString(number) : (Boolean) value ? "1" : "0";
            bits = "0".repeat(Math.max(0, size - bits.length())) + bits;
        } else {
            throw notA(column, "a string of bits");
        }
        length(column, bits.length(), "bits");
        return bits;
    }

    private static UUID uuid(TableColumn column, Object value) {
        if (value instanceof byte[] bytes && bytes.length == 16) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return new UUID(buffer.getLong(), buffer.getLong());
        }
        Object parsed = value instanceof String text ? Values.parse(text, Kind.UUID) : value;
        if (parsed instanceof UUID id
                && (!(value instanceof String text) || id.toString().equalsIgnoreCase(text))) {
            return id;
        }
        throw notA(column, "a UUID");
    }
}
