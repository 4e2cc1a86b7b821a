package io.bactrian.catalog.internal.envelope;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Values that Debezium takes apart, put back into the form that their databases read. */
final class Composites {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int HAS_SRID = 0x20000000;

    private Composites() {}

    static Object member(Object struct, String name) {
        return requireNonNull(((Map<?, ?>) struct).get(name), name);
    }

    @SuppressWarnings("JavaUtilDate") // Connect's own temporal types
    static long millis(java.util.Date date) {
        return date.getTime();
    }

    static String json(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("A " + value.getClass().getName() + " cannot be written as JSON.", e);
        }
    }

    /** The bytes come least significant first. */
    static String bits(byte[] bytes, int length) {
        BitSet set = BitSet.valueOf(bytes);
        StringBuilder text = new StringBuilder();
        for (int i = Math.max(length, set.length()) - 1; i >= 0; i--) {
            text.append(set.get(i) ? '1' : '0');
        }
        return text.toString();
    }

    /** As PostgreSQL writes an array. */
    static String array(List<?> items, UnaryOperator<Object> read) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (Object item : items) {
            String plain = item == null ? "NULL" : Values.text(read.apply(item));
            boolean bare = item == null
                    || (!plain.isEmpty()
                            && !plain.equalsIgnoreCase("null")
                            && plain.chars().noneMatch(c -> Character.isWhitespace(c) || "{},\"\\".indexOf(c) >= 0));
            text.add(bare ? plain : '"' + plain.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
        }
        return text.toString();
    }

    static String arrayType(Kind items) {
        return switch (items) {
                    case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DATE, TIME, TIMESTAMP, UUID, JSON ->
                        items.name().toLowerCase(Locale.ROOT);
                    case DOUBLE -> "double precision";
                    case BINARY -> "bytea";
                    case INSTANT -> "timestamptz";
                    case CHAR, TEXT, BITS, OTHER -> "text";
                }
                + "[]";
    }

    static String point(Object struct) {
        return "(" + member(struct, "x") + "," + member(struct, "y") + ")";
    }

    /** As pgvector writes one: {@code {1:0.5,3:2.0}/5}. */
    static String sparseVector(Object struct) {
        StringJoiner text = new StringJoiner(",", "{", "}/" + member(struct, "dimensions"));
        Object vector = member(struct, "vector");
        if (vector instanceof Map<?, ?> entries) {
            entries.forEach((index, value) -> text.add(index + ":" + value));
        } else {
            ((List<?>) vector).forEach(pair -> text.add(((List<?>) pair).get(0) + ":" + ((List<?>) pair).get(1)));
        }
        return text.toString();
    }

    /** As PostGIS writes a geometry: in hex, with the reference system after the type. */
    static String extendedWkb(Object struct) {
        byte[] wkb = LogicalTypes.bytes(member(struct, "wkb"));
        ByteOrder order = wkb[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        int type = ByteBuffer.wrap(wkb).order(order).getInt(1);
        byte[] extended = srid(struct) == 0 || (type & HAS_SRID) != 0
                ? wkb
                : ByteBuffer.allocate(wkb.length + 4)
                        .order(order)
                        .put(wkb[0])
                        .putInt(type | HAS_SRID)
                        .putInt(srid(struct))
                        .put(wkb, 5, wkb.length - 5)
                        .array();
        return HexFormat.of().withUpperCase().formatHex(extended);
    }

    /** As MySQL stores a geometry. */
    static byte[] sridAndWkb(Object struct) {
        byte[] wkb = LogicalTypes.bytes(member(struct, "wkb"));
        return ByteBuffer.allocate(wkb.length + 4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(srid(struct))
                .put(wkb)
                .array();
    }

    private static int srid(Object struct) {
        return ((Map<?, ?>) struct).get("srid") instanceof Number srid ? srid.intValue() : 0;
    }
}
