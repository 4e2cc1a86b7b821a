package io.bactrian.app.internal.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Json;
import io.bactrian.internal.options.Spelling;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a caller sent. Whatever is wrong with it becomes a {@link Problem}. */
final class Call {
    static final int LARGEST_BODY = 64 * 1024;
    private static final int LARGEST_PAGE = 1000;

    private final HttpExchange exchange;
    private final byte[] bytes;
    private final UnaryOperator<String> path;

    /** {@code bytes} are those of the body, and one more than it may have if it is too large. */
    Call(HttpExchange exchange, byte[] bytes, UnaryOperator<String> path) {
        this.bytes = bytes;
        this.exchange = exchange;
        this.path = path;
    }

    String path(String name) {
        return path.apply(name);
    }

    Optional<String> query(String name) {
        return Stream.of(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")
                        .split("&"))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), StandardCharsets.UTF_8))
                .findFirst();
    }

    boolean flag(String name, boolean absent) {
        String text = query(name).orElse(String.valueOf(absent));
        if (!text.equals("true") && !text.equals("false")) {
            throw Problem.badRequest(name + " must be true or false.");
        }
        return text.equals("true");
    }

    /** The size of a page of a list that grows with time. */
    int limit() {
        return (int) number("limit", LARGEST_PAGE, 100);
    }

    /** The id that all of the page is below. */
    long before() {
        return number("before", Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** A page of a list that has no time, and is whole by default. As ever, {@code before} is the last of the previous page. */
    <T> List<T> page(List<T> all, Function<T, String> name) {
        String last = query("before").orElse(null);
        int start = last == null ? 0 : all.stream().map(name).toList().indexOf(last) + 1;
        if (last != null && start == 0) {
            throw Problem.badRequest("before must name an item of the list.");
        }
        return all.stream()
                .skip(start)
                .limit(number("limit", LARGEST_PAGE, Long.MAX_VALUE))
                .toList();
    }

    private long number(String name, long largest, long absent) {
        String text = query(name).orElse(null);
        if (text == null) {
            return absent;
        } else if (!text.matches("[1-9]\\d{0,17}") || Long.parseLong(text) > largest) {
            throw Problem.badRequest(
                    name + " must be " + (largest == Long.MAX_VALUE ? "an id." : "from 1 to " + largest + "."));
        }
        return Long.parseLong(text);
    }

    /** The body as an object with none but these fields. No body is an empty object. */
    JsonNode body(List<String> fields) {
        try {

            if (bytes.length > LARGEST_BODY) {
                throw new Problem(Status.TOO_LARGE, "A body may have " + LARGEST_BODY + " bytes at most.");
            }
            JsonNode body = Json.MAPPER.readTree(bytes);
            return body.isMissingNode() ? Json.MAPPER.createObjectNode() : object("The body", body, fields);
        } catch (JsonProcessingException e) {
            throw Problem.badRequest("The body is not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw Problem.badRequest("Cannot read the body: " + e.getMessage());
        }
    }

    /** An unknown field is refused, since a mistyped one would count as absent, and so turn FAIL into UPSERT. */
    static JsonNode object(String what, JsonNode node, List<String> fields) {
        if (!node.isObject()) {
            throw Problem.badRequest(what + " must be a JSON object.");
        }
        node.fieldNames().forEachRemaining(name -> {
            if (!fields.contains(name)) {
                throw Problem.badRequest(what + " takes no field " + name + "." + Spelling.suggestion(name, fields));
            }
        });
        return node;
    }

    static Optional<String> text(JsonNode object, String field) {
        if (object.hasNonNull(field) && !object.get(field).isTextual()) {
            throw Problem.badRequest(field + " must be a string.");
        }
        return Optional.ofNullable(object.path(field).textValue());
    }

    static boolean flag(JsonNode object, String field) {
        if (object.hasNonNull(field) && !object.get(field).isBoolean()) {
            throw Problem.badRequest(field + " must be true or false.");
        }
        return object.path(field).booleanValue();
    }

    static Optional<Long> id(JsonNode object, String field) {
        return object.hasNonNull(field) ? Optional.of(id(field, object.get(field))) : Optional.empty();
    }

    static long id(String what, JsonNode value) {
        if (!value.asText().matches("[1-9]\\d{0,17}")) {
            throw Problem.badRequest(what + " must be a record's id.");
        }
        return Long.parseLong(value.asText());
    }

    static <E extends Enum<E>> Optional<E> choice(JsonNode object, String field, Class<E> type) {
        return Optional.ofNullable(object.get(field))
                .filter(value -> !value.isNull())
                .map(value -> choice(field, value.isTextual() ? value.asText() : value.toString(), type));
    }

    static <E extends Enum<E>> E choice(String name, String value, Class<E> type) {
        try {
            return Spelling.choice(name, value, type);
        } catch (ConfigurationException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
