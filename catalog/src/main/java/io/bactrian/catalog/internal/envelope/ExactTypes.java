package io.bactrian.catalog.internal.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parameter by which Bactrian's own envelopes give each column's exact type, which no Connect schema can. With it,
 * a pipeline behind Kafka creates the same tables and writes the same values as one that reads the source itself.
 */
public final class ExactTypes {
    public static final String PARAMETER = "bactrian.type";

    private static final byte[] PLACEHOLDER = Encoding.DEFAULT_PLACEHOLDER.getBytes(UTF_8);

    /** A declaration ends up in a target's DDL, and whoever can write to a topic has written this one. */
    private static final Pattern PLAIN_DECLARATION = Pattern.compile(
            "(?i)\\w+( (precision|varying|year|month|day|hour|minute|second|to))*(\\(\\d+(, ?-?\\d+)?\\))?"
                    + "( (with|without) time zone| unsigned| zerofill| (character set|charset|collate) \\w+)*(\\[\\])*");

    private ExactTypes() {}

    public static String spell(ColumnType type) {
        return type.kind() + "," + type.size() + "," + type.scale() + "," + type.origin() + "," + type.declaration();
    }

    /** Whether a value is what stands for one that the source did not send. */
    public static boolean isPlaceholder(@Nullable Object value) {
        return value instanceof byte[] bytes
                ? Arrays.equals(bytes, PLACEHOLDER)
                : Encoding.DEFAULT_PLACEHOLDER.equals(value);
    }

    static LogicalTypes.Reader reader(String spelt) {
        String[] parts = spelt.split(",", 5);
        if (parts.length < 5) {
            throw new IllegalArgumentException("The parameter " + PARAMETER + " is incomplete.");
        }
        Kind kind = Kind.valueOf(parts[0]);
        String declaration =
                parts[4].length() < 200 && PLAIN_DECLARATION.matcher(parts[4]).matches() ? parts[4] : "";
        return new LogicalTypes.Reader(
                new ColumnType(kind, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), parts[3], declaration),
                json -> {
                    Object value = read(json, kind);
                    return isPlaceholder(value) ? Row.ABSENT : value;
                });
    }

    private static Object read(Object json, Kind kind) {
        if (json instanceof Iterable || json instanceof Map) {
            throw new IllegalArgumentException("A column of the kind " + kind + " cannot hold a list or an object.");
        }
        String text = json.toString();
        return switch (kind) {
            case BINARY -> LogicalTypes.bytes(json);
            case DECIMAL ->
                text.equals("NaN") || text.endsWith("Infinity") ? Double.valueOf(text) : Values.parse(text, kind);
            case DATE, TIME, TIMESTAMP ->
                Values.parse(text.endsWith("Z") ? text.substring(0, text.length() - 1) : text, kind);
            default -> Values.parse(text, kind);
        };
    }
}
