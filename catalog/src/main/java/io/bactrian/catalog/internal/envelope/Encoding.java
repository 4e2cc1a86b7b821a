package io.bactrian.catalog.internal.envelope;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a connector that its schemas do not show.
 *
 * @param origin the connector's name, such as {@code postgresql} or {@code mysql}
 * @param placeholder its {@code unavailable.value.placeholder}
 * @param binaryMode its {@code binary.handling.mode}
 */
public record Encoding(String origin, String placeholder, String binaryMode) {
    public static final String DEFAULT_PLACEHOLDER = "__debezium_unavailable_value";

    /** A connector with Debezium's defaults. */
    public static Encoding of(String origin) {
        return new Encoding(origin, DEFAULT_PLACEHOLDER, "bytes");
    }

    byte[] decode(String text) {
        return switch (binaryMode.toLowerCase(Locale.ROOT)) {
            case "hex" -> HexFormat.of().parseHex(text);
            case "base64-url-safe" -> Base64.getUrlDecoder().decode(text);
            default -> Base64.getDecoder().decode(text);
        };
    }

    /** Tells the stand-in for a value that the source did not send, which takes a form for each type. */
    Predicate<Object> unavailable() {
        byte[] bytes = placeholder.startsWith("hex:")
                ? HexFormat.of().parseHex(placeholder.substring("hex:".length()))
                : placeholder.getBytes(StandardCharsets.UTF_8);
        String text = new String(bytes, StandardCharsets.UTF_8);
        Set<String> texts = new HashSet<>(List.of(
                text,
                "{\"" + text + "\":\"" + text + "\"}",
                HexFormat.of().formatHex(bytes),
                Base64.getEncoder().encodeToString(bytes),
                Base64.getUrlEncoder().encodeToString(bytes),
                UUID.nameUUIDFromBytes(bytes).toString()));
        Predicate<@Nullable Object> single = value -> value instanceof byte[] given
                ? Arrays.equals(given, bytes)
                : value instanceof String && texts.contains(value);
        return value -> {
            if (value instanceof List<?> items) {
                return items.size() == 1
                        ? single.test(items.get(0))
                        : items.size() == bytes.length
                                && IntStream.range(0, bytes.length)
                                        .allMatch(i -> items.get(i) instanceof Number number
                                                && number.doubleValue() == bytes[i]);
            }
            return value instanceof Map<?, ?> map ? map.size() == 1 && text.equals(map.get(text)) : single.test(value);
        };
    }
}
