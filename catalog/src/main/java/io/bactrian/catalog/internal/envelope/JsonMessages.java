package io.bactrian.catalog.internal.envelope;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads what Kafka Connect's JSON converter writes, with or without a schema. Numbers keep every digit. */
final class JsonMessages {
    /** {@code fields}: the columns of an envelope's rows; null if there is no schema, or it is not an envelope's. */
    record Message(@Nullable Object payload, @Nullable Map<String, FieldSchema> fields) {}

    private static final int REMEMBERED = 4096;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(150_000)
                    .build())
            .build();

    /** Every message repeats its schema, which is larger than its row. */
    private final Map<ByteBuffer, Map<String, FieldSchema>> schemas = new ConcurrentHashMap<>();

    /**
     * Takes bytes, text, or JSON that was already read into maps.
     *
     * @throws IllegalArgumentException if it is no JSON
     */
    Message read(@Nullable Object message) {
        if (message instanceof byte[] bytes) {
            return parse(bytes);
        } else if (message instanceof CharSequence text) {
            return parse(text.toString().getBytes(StandardCharsets.UTF_8));
        } else if (message instanceof Map<?, ?> map && isWrapper(map)) {
            return new Message(map.get("payload"), columns(map.get("schema")));
        }
        return new Message(message, null);
    }

    private static boolean isWrapper(Map<?, ?> map) {
        return map.size() == 2
                && map.containsKey("schema")
                && map.containsKey("payload")
                && (map.get("schema") == null || (map.get("schema") instanceof Map<?, ?> s && s.containsKey("type")));
    }

    private Message parse(byte[] bytes) {
        try (JsonParser parser = JSON.createParser(bytes)) {
            Message message = parser.nextToken() == JsonToken.START_OBJECT
                    ? object(parser, bytes)
                    : new Message(parser.hasCurrentToken() ? value(parser) : null, null);
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("The message holds more than one JSON value.");
            }
            return message;
        } catch (IOException e) {
            // The parser's own message quotes the text, which is a row.
            throw new IllegalArgumentException("The message is not JSON"
                    + (e instanceof JsonProcessingException json && json.getLocation() != null
                            ? ", from line " + json.getLocation().getLineNr() + ", column "
                                    + json.getLocation().getColumnNr() + " on"
                            : "")
                    + ". Bactrian reads what Kafka Connect's JsonConverter writes.");
        }
    }

    private Message object(JsonParser parser, byte[] bytes) throws IOException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        ByteBuffer schema = null;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            if (parser.nextToken() == JsonToken.START_OBJECT && name.equals("schema")) {
                int from = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren();
                schema = ByteBuffer.wrap(
                        bytes, from, (int) parser.currentLocation().getByteOffset() - from);
                members.put(name, null);
            } else {
                members.put(name, value(parser));
            }
        }
        if (schema == null) {
            return read(members);
        }
        Map<String, FieldSchema> fields = isWrapper(members) ? schemas.get(schema) : null;
        if (fields != null) {
            return new Message(members.get("payload"), fields.isEmpty() ? null : fields);
        }
        byte[] text = Arrays.copyOfRange(bytes, schema.position(), schema.limit());
        try (JsonParser own = JSON.createParser(text)) {
            own.nextToken();
            members.put("schema", value(own));
        }
        Message message = read(members);
        if (isWrapper(members)) {
            if (schemas.size() >= REMEMBERED) {
                schemas.clear();
            }
            schemas.put(ByteBuffer.wrap(text), Objects.requireNonNullElse(message.fields(), Map.of()));
        }
        return message;
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    String name = parser.currentName();
                    parser.nextToken();
                    members.put(name, value(parser));
                }
                return members;
            }
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(parser));
                }
                return items;
            }
            case VALUE_NUMBER_FLOAT -> {
                BigDecimal number = parser.getDecimalValue();
                return number.signum() == 0 && parser.getText().startsWith("-") ? (Object) (-0.0d) : number;
            }
            default -> {
                return switch (parser.currentToken()) {
                    case VALUE_NUMBER_INT -> parser.getNumberValue();
                    case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
                    case VALUE_STRING -> parser.getText();
                    default -> null;
                };
            }
        }
    }

    private static @Nullable Map<String, FieldSchema> columns(@Nullable Object envelope) {
        for (Map<?, ?> member : members(envelope)) {
            if ("after".equals(member.get("field")) && "struct".equals(member.get("type"))) {
                Map<String, FieldSchema> columns = new LinkedHashMap<>();
                members(member).forEach(column -> columns.put(String.valueOf(column.get("field")), describe(column)));
                return columns;
            }
        }
        return null;
    }

    private static List<Map<?, ?>> members(@Nullable Object struct) {
        List<Map<?, ?>> members = new ArrayList<>();
        if (struct instanceof Map<?, ?> schema && schema.get("fields") instanceof List<?> fields) {
            for (Object field : fields) {
                if (field instanceof Map<?, ?> member) {
                    members.add(member);
                }
            }
        }
        return members;
    }

    private static FieldSchema describe(Map<?, ?> schema) {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (schema.get("parameters") instanceof Map<?, ?> given) {
            given.forEach((name, value) -> parameters.put(name.toString(), String.valueOf(value)));
        }
        return new FieldSchema(
                String.valueOf(schema.get("type")),
                Objects.toString(schema.get("name"), ""),
                parameters,
                schema.get("items") instanceof Map<?, ?> items ? describe(items) : null);
    }
}
