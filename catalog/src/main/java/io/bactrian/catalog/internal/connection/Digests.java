package io.bactrian.catalog.internal.connection;

import io.bactrian.internal.Values;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Short stand-ins for texts of any content and length, which every product can index and compares exactly. */
public final class Digests {
    private static final Pattern INTEGER = Pattern.compile("0|[1-9]\\d{0,17}");
    private static final long INTEGER_LIMIT = 1_000_000_000_000_000_000L;

    private Digests() {}

    public static long number(String... parts) {
        return ByteBuffer.wrap(digest(parts)).getLong();
    }

    public static long number(byte[] content) {
        return ByteBuffer.wrap(sha256().digest(content)).getLong();
    }

    public static String hex(int bytes, String... parts) {
        return HexFormat.of().formatHex(digest(parts), 0, bytes);
    }

    /** A key of one integer is spelt out, so that rising keys fill the index at its end and not all over it. */
    public static String ofKey(Map<String, Object> key) {
        if (key.size() == 1) {
            Map.Entry<String, Object> only = key.entrySet().iterator().next();
            Object value = only.getValue() instanceof String digits
                            && INTEGER.matcher(digits).matches()
                    ? Long.valueOf(digits)
                    : Values.identity(only.getValue());
            if (value instanceof Long number && number >= 0 && number < INTEGER_LIMIT) {
                return HexFormat.of().toHexDigits((long) only.getKey().hashCode())
                        + HexFormat.of().toHexDigits(number.longValue());
            }
        }
        List<String> parts = new ArrayList<>();
        new TreeMap<>(key).forEach((column, value) -> {
            Object same = value instanceof byte[] ? value : Values.identity(value);
            parts.add(column);
            parts.add(same == null ? "" : "=" + Values.text(same));
        });
        return hex(16, parts.toArray(String[]::new));
    }

    private static byte[] digest(String... parts) {
        MessageDigest digest = sha256();
        for (String part : parts) {
            ByteBuffer bytes =
                    ByteBuffer.allocate(Integer.BYTES + 2 * part.length()).putInt(part.length());
            bytes.asCharBuffer().put(part);
            digest.update(bytes.array());
        }
        return digest.digest();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
