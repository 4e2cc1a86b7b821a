package io.bactrian.catalog.internal.documents;

import static java.util.Objects.requireNonNull;

import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A key as one text that no other key has: its values, with a colon between them. The texts are stored, so this never changes. */
public final class KeyText {
    private static final char ESCAPE = '~';
    private static final int DIGEST_BYTES = 24;

    private final String forbidden;
    private final int mostBytes;

    /** {@code forbidden} are the ASCII characters that an id cannot hold, besides control characters. */
    public KeyText(String forbidden, int mostBytes) {
        this.forbidden = forbidden;
        this.mostBytes = mostBytes;
    }

    /** The text of one of a key's values, which is the same for 1 and 1.0. */
    public static String part(@Nullable Object value) {
        if (value == null) {
            throw RefusalException.other("part of its key is NULL", null, null);
        }
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : JsonValues.text(requireNonNull(Values.identity(value)));
    }

    /** A table's name as a prefix, which no id of another table starts with. */
    public String prefix(String table) {
        return escape(table, true) + ":";
    }

    /** An id that is too long ends in two tildes, which no other has, and a digest of the whole. */
    public String of(String prefix, List<? extends @Nullable Object> values) {
        String id = values.stream()
                .map(value -> escape(part(value), values.size() > 1))
                .collect(Collectors.joining(":", prefix, ""));
        if (id.isEmpty()) {
            return String.valueOf(ESCAPE);
        }
        return id.getBytes(StandardCharsets.UTF_8).length <= mostBytes
                ? id
                : prefix + ESCAPE + ESCAPE + Digests.hex(DIGEST_BYTES, id);
    }

    private String escape(String text, boolean colons) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == ESCAPE || c < ' ' || (colons && c == ':') || forbidden.indexOf(c) >= 0) {
                escaped.append(ESCAPE).append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }
}
