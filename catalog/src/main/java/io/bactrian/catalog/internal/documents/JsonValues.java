package io.bactrian.catalog.internal.documents;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.bactrian.ColumnType.Kind;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row's values as JSON. One that JSON's own types would change is a string. */
public final class JsonValues {
    /** Keeps every digit of a number, and refuses text that it could only read by dropping a part. */
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** For a store that keeps numbers as they are written. */
    public static final JsonValues EXACT = new JsonValues(false);

    /** For a store that turns every number into a double. */
    public static final JsonValues DOUBLES = new JsonValues(true);

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);

    private final boolean doubles;

    private JsonValues(boolean doubles) {
        this.doubles = doubles;
    }

    public JsonNode encode(String column, Kind kind, @Nullable Object value) {
        if (value == null) {
            return NODES.nullNode();
        } else if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        } else if (value instanceof Number number) {
            boolean special = !(number instanceof BigDecimal)
                    && (!Double.isFinite(number.doubleValue())
                            || Double.valueOf(number.doubleValue()).equals(-0.0));
            BigDecimal exact = special ? null : new BigDecimal(number.toString());
            if (exact == null || (doubles && !fitsDouble(exact))) {
                return NODES.textNode(Values.text(number));
            }
            return number instanceof Long whole ? NODES.numberNode(whole.longValue()) : NODES.numberNode(exact);
        } else if (value instanceof byte[] bytes) {
            return NODES.textNode(Base64.getEncoder().encodeToString(bytes));
        } else if (kind == Kind.JSON && value instanceof String text) {
            JsonNode tree = tree(column, text);
            if (doubles && !fitsDoubles(tree)) {
                throw RefusalException.value(column, "a number in it has more digits than the target keeps");
            }
            return tree;
        }
        return NODES.textNode(text(value));
    }

    /** What {@link #decode} gives for a column that was set to this value. */
    public @Nullable Object readBack(TableColumn column, Object value) {
        return decode(column.type().kind(), encode(column.name(), column.type().kind(), value));
    }

    public @Nullable Object decode(Kind kind, @Nullable JsonNode node) {
        if (node == null || node.isNull()) {
            return null;
        } else if (kind == Kind.JSON || node.isContainerNode()) {
            return (doubles ? canonical(node) : node).toString();
        } else if (node.isBoolean()) {
            return node.booleanValue();
        } else if (node.isNumber()) {
            return number(kind, node.decimalValue());
        } else if (kind == Kind.BINARY) {
            try {
                return Base64.getDecoder().decode(node.asText());
            } catch (IllegalArgumentException notOurs) {
                return node.asText();
            }
        }
        boolean special = kind == Kind.DECIMAL && node.asText().matches("NaN|-?Infinity");
        return Values.parse(node.asText(), special ? Kind.DOUBLE : kind);
    }

    /** A number in the class that a column of this kind has for it. */
    public static Object number(Kind kind, BigDecimal number) {
        return switch (kind) {
            case REAL -> Float.valueOf(number.floatValue());
            case DOUBLE -> Double.valueOf(number.doubleValue());
            case DECIMAL -> number;
            default -> requireNonNull(Values.identity(number));
        };
    }

    /** A value's text. Times have six digits of a second, or nine if they need them, so that the texts sort. */
    public static String text(Object value) {
        if (value instanceof OffsetDateTime instant) {
            return text(instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()) + "Z";
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + "T" + text(time.toLocalTime());
        } else if (value instanceof LocalTime time && time.toNanoOfDay() % 1000 == 0) {
            return TIME.format(time);
        }
        return Values.text(value);
    }

    /** The value of a JSON column. */
    public static JsonNode tree(String column, String json) {
        try {
            return MAPPER.readValue(json, JsonNode.class);
        } catch (JsonProcessingException e) {
            throw RefusalException.value(
                    column, "it is not valid JSON, has one name twice in an object, or is nested too deeply");
        }
    }

    public static boolean fitsDouble(BigDecimal number) {
        double near = number.doubleValue();
        return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(number) == 0;
    }

    private static boolean fitsDoubles(JsonNode tree) {
        for (JsonNode child : tree) {
            if (!fitsDoubles(child)) {
                return false;
            }
        }
        return !tree.isNumber() || fitsDouble(tree.decimalValue());
    }

    /** One form for the trees that a store of doubles may give back for the same JSON. */
    public static JsonNode canonical(JsonNode node) {
        if (node.isObject()) {
            Map<String, JsonNode> fields = new TreeMap<>();
            node.properties().forEach(field -> fields.put(field.getKey(), canonical(field.getValue())));
            return NODES.objectNode().setAll(fields);
        } else if (node.isArray()) {
            ArrayNode array = NODES.arrayNode();
            node.forEach(item -> array.add(canonical(item)));
            return array;
        } else if (node.isNumber()) {
            return Values.identity(node.decimalValue()) instanceof Long whole
                    ? NODES.numberNode(whole.longValue())
                    : NODES.numberNode(node.decimalValue().stripTrailingZeros());
        }
        return node;
    }

    public static byte[] bytes(JsonNode node) {
        try {
            return MAPPER.writeValueAsBytes(node);
        } catch (JsonProcessingException e) {
            throw RefusalException.other(
                    "the document cannot be written as JSON: " + Values.oneLine(e.getOriginalMessage()), e, null);
        }
    }
}
