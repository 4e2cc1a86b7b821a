package io.bactrian.app.internal.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the filter {@code key}: {@code id=7}, {@code a=1,b=2}, a key as messages show it, or a value alone. */
final class KeyFilter {
    private static final int MOST_COLUMNS = 32;

    /** A comma is part of a value unless a name and an equals sign follow. A backslash takes the meaning from both signs. */
    private static final Pattern COMMA = Pattern.compile("(?<!\\\\),(?=[^,=]*[^,=\\\\]=)");

    private static final Pattern EQUALS = Pattern.compile("(?<!\\\\)=");

    private KeyFilter() {}

    /** As {@link io.bactrian.spi.StateStore.Search} takes it. */
    static Map<String, String> parse(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") && text.contains("=")
                ? text.substring(1, text.length() - 1)
                : text;
        String[] pairs = COMMA.split(bare, MOST_COLUMNS + 1);
        Map<String, String> key = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = EQUALS.split(pair, 2);
            String column = parts.length == 1 ? "" : plain(parts[0].strip());
            boolean valueAlone = parts.length == 1 && pairs.length == 1 && !pair.isEmpty();
            if (pairs.length > MOST_COLUMNS
                    || (column.isEmpty() && !valueAlone)
                    || key.put(column, plain(parts[parts.length - 1])) != null) {
                throw Problem.badRequest(
                        "key must name each column once, as in id=7 or a=1,b=2, and " + MOST_COLUMNS + " at most.");
            }
        }
        return key;
    }

    private static String plain(String text) {
        return text.replace("\\,", ",").replace("\\=", "=");
    }
}
