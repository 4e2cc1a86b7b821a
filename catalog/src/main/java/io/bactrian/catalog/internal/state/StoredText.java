package io.bactrian.catalog.internal.state;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.internal.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Any text, and JSON, in a form that the state's columns hold. A character that they might not hold is spelt as in
 * Java: a backslash, a {@code u} and four hex digits. That goes for JSON's strings too, since PostgreSQL's
 * {@code jsonb} refuses JSON's own escape of NUL.
 */
public final class StoredText {
    /** A page of exception records ends once their texts have this many characters. */
    public static final int PAGE = 2 << 20;

    private static final Pattern ESCAPE = Pattern.compile("\\\\u([0-9a-f]{4})");
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final boolean unicode;
    private final int maxLength;

    public StoredText(Tuning tuning) {
        unicode = tuning.unicode();
        maxLength = tuning.maxText();
    }

    /** The most characters in a column, such that any row of the state fits one statement. */
    int maxLength() {
        return maxLength;
    }

    /** Escaped text, whose end is cut off if no statement could carry it. */
    public @Nullable String bounded(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String stored = escape(text);
        return stored.length() <= maxLength
                ? stored
                : escape(text.substring(0, Math.min(text.length(), maxLength / 8))) + "...";
    }

    public String escape(String text) {
        StringBuilder stored = null;
        for (int i = 0; i < text.length(); i++) {
            boolean escaped = needsEscape(text, i);
            if (escaped && stored == null) {
                stored = new StringBuilder(text.length() + 16).append(text, 0, i);
            }
            if (stored != null) {
                stored.append(escaped ? "\\u" + HexFormat.of().toHexDigits(text.charAt(i)) : text.charAt(i));
            }
        }
        return stored == null ? text : stored.toString();
    }

    private boolean needsEscape(String text, int i) {
        char c = text.charAt(i);
        if (c < 128) {
            return c == 0
                    || (c == '\\'
                            && ESCAPE.matcher(text).region(i, text.length()).lookingAt());
        } else if (!unicode || !Character.isSurrogate(c)) {
            return !unicode;
        }
        return Character.isHighSurrogate(c)
                ? i + 1 == text.length() || !Character.isLowSurrogate(text.charAt(i + 1))
                : i == 0 || !Character.isHighSurrogate(text.charAt(i - 1));
    }

    /** NULL is empty text, which some products cannot tell from it. */
    public static String read(@Nullable Object stored) {
        String text = stored == null ? "" : stored.toString();
        return !text.contains("\\u")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(found.group(1), 16))));
    }

    public static @Nullable String readNullable(@Nullable Object stored) {
        return stored == null ? null : read(stored);
    }

    public String json(Map<String, ?> values) {
        StringBuilder json = new StringBuilder(256).append('{');
        values.forEach((name, value) -> member(json, name, value));
        return json.append('}').toString();
    }

    /** Setting up a generator would cost more than writing a row, and each conflict writes three. */
    private void member(StringBuilder json, String name, @Nullable Object value) {
        if (json.length() > 1) {
            json.append(',');
        }
        quote(json, name);
        json.append(':');
        if (value instanceof Long number) {
            json.append(number.longValue());
        } else if (value == null || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof BigDecimal
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            json.append(Values.text(value));
        } else {
            quote(json, Values.text(value));
        }
    }

    private void quote(StringBuilder json, String text) {
        json.append('"');
        if (isPlain(text)) {
            json.append(text);
        } else {
            JsonStringEncoder.getInstance().quoteAsString(escape(text), json);
        }
        json.append('"');
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                return false;
            }
        }
        return true;
    }

    /** An object's members, in order: strings, booleans, nulls, longs and decimals. */
    public static Map<String, Object> readJson(@Nullable Object stored) {
        Map<String, Object> values = new LinkedHashMap<>();
        try (JsonParser json = JSON.createParser(stored == null ? "{}" : stored.toString())) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String name = read(json.currentName());
                values.put(
                        name,
                        switch (json.nextToken()) {
                            case VALUE_NULL -> null;
                            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
                            case VALUE_NUMBER_INT ->
                                Values.identity(json.getDecimalValue()) instanceof Long number
                                        ? number
                                        : json.getDecimalValue();
                            case VALUE_NUMBER_FLOAT -> json.getDecimalValue();
                            default -> read(json.getText());
                        });
            }
        } catch (IOException e) {
            throw new ConfigurationException(
                    "Cannot read the state: a bactrian_* table holds text that is not JSON. Undo the change that was made to it.",
                    e);
        }
        return values;
    }

    public static Map<String, String> readStrings(@Nullable Object stored) {
        Map<String, String> strings = new LinkedHashMap<>();
        readJson(stored).forEach((name, value) -> strings.put(name, String.valueOf(value)));
        return strings;
    }
}
