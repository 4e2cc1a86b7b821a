package io.bactrian.sources.internal.relational;

import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The order in which a staged table is copied. A stored cursor depends on it, so it never changes. */
final class KeyOrder {
    private KeyOrder() {}

    static Object[] key(Row row) {
        return row.shape().key().stream().map(row::get).toArray();
    }

    static int compare(Object[] key, Object[] other) {
        return Arrays.compare(key, other, KeyOrder::compareValues);
    }

    @SuppressWarnings("unchecked") // both are of one class, and all of a row's classes but byte[] are Comparable
    private static int compareValues(@Nullable Object value, @Nullable Object other) {
        if (value == null || other == null) {
            return Boolean.compare(value != null, other != null);
        } else if (value instanceof byte[] bytes && other instanceof byte[] otherBytes) {
            return Arrays.compareUnsigned(bytes, otherBytes);
        } else if (value.getClass() == other.getClass()) {
            return ((Comparable<Object>) value).compareTo(other);
        } else if (isExact(value) && isExact(other)) {
            return new BigDecimal(value.toString()).compareTo(new BigDecimal(other.toString()));
        }
        return value.getClass().getName().compareTo(other.getClass().getName());
    }

    private static boolean isExact(Object value) {
        return value instanceof Long || value instanceof BigDecimal;
    }

    /** A key as a cursor, which is never empty. */
    static String cursor(Object[] key) {
        return Arrays.stream(key)
                .map(value -> value == null ? "-" : "=" + URLEncoder.encode(Values.text(value), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
    }

    static Object[] parse(String cursor, Shape shape) {
        String[] parts = cursor.split("&", -1);
        Object[] key = new Object[Math.min(parts.length, shape.key().size())];
        for (int i = 0; i < key.length; i++) {
            if (parts[i].startsWith("=")) {
                key[i] = Values.parse(
                        URLDecoder.decode(parts[i].substring(1), StandardCharsets.UTF_8),
                        shape.columns()
                                .get(shape.indexOf(shape.key().get(i)))
                                .type()
                                .kind());
            }
        }
        return key;
    }
}
