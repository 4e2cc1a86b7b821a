package io.bactrian.catalog.internal.mongodb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.internal.Values;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** A row's values in BSON's own types. One that the type would cut is text, or is refused. */
final class BsonValues {
    private static final int MILLI_DIGITS = 3;

    private final boolean millis;

    /** {@code millis}: every timestamp becomes a date, even if that cuts it. */
    BsonValues(boolean millis) {
        this.millis = millis;
    }

    BsonValue encode(TableColumn column, @Nullable Object value) {
        ColumnType type = column.type();
        if (value == null) {
            return BsonNull.VALUE;
        } else if (value instanceof String text) {
            return text(column, text);
        } else if (value instanceof Long number) {
            boolean small =
                    (type.kind() == Kind.INTEGER || type.kind() == Kind.SMALLINT) && number == number.intValue();
            return small ? new BsonInt32(number.intValue()) : new BsonInt64(number);
        } else if (value instanceof BigDecimal number) {
            return decimal(column.name(), number);
        } else if (value instanceof Number number) {
            return type.kind() == Kind.DECIMAL
                    ? new BsonDecimal128(Decimal128.parse(number.toString()))
                    : new BsonDouble(Double.parseDouble(number.toString()));
        } else if (value instanceof Boolean truth) {
            return BsonBoolean.valueOf(truth);
        } else if (value instanceof byte[] bytes) {
            return new BsonBinary(bytes);
        } else if (value instanceof UUID id) {
            return new BsonBinary(id);
        }
        Instant instant = instant(value);
        boolean fits = value instanceof LocalDate || (type.scale() >= 0 && type.scale() <= MILLI_DIGITS);
        if (instant != null
                && (millis || (fits && instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)))
                && Math.abs(instant.getEpochSecond()) < Long.MAX_VALUE / 1000) {
            return new BsonDateTime(instant.toEpochMilli());
        }
        return new BsonString(JsonValues.text(value));
    }

    private static @Nullable Instant instant(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().toInstant(ZoneOffset.UTC);
        } else if (value instanceof LocalDateTime time) {
            return time.toInstant(ZoneOffset.UTC);
        }
        return value instanceof OffsetDateTime time ? time.toInstant() : null;
    }

    private static BsonValue text(TableColumn column, String text) {
        if (BsonText.isId(column.type())) {
            return BsonText.parseId(text);
        } else if (column.type().equals(BsonText.VALUE)) {
            return BsonText.parseValue(text);
        } else if (BsonText.isDocument(column.type())) {
            try {
                return BsonText.parse(text);
            } catch (RuntimeException e) {
                throw RefusalException.value(column.name(), "it is no document in Extended JSON");
            }
        }
        return column.type().kind() == Kind.JSON
                ? json(column.name(), JsonValues.tree(column.name(), text))
                : new BsonString(text);
    }

    private static BsonValue decimal(String column, BigDecimal number) {
        try {
            return new BsonDecimal128(new Decimal128(number));
        } catch (NumberFormatException e) {
            throw RefusalException.value(column, "a BSON decimal has 34 digits");
        }
    }

    /** Plain JSON, in which a name such as {@code $date} means nothing special. */
    private static BsonValue json(String column, JsonNode node) {
        if (node.isObject()) {
            BsonDocument document = new BsonDocument();
            node.properties().forEach(field -> document.put(field.getKey(), json(column, field.getValue())));
            if (document.keySet().stream().anyMatch(name -> name.indexOf(0) >= 0)) {
                throw RefusalException.value(column, "a name in it holds NUL");
            }
            return document;
        } else if (node.isArray()) {
            BsonArray array = new BsonArray();
            node.forEach(item -> array.add(json(column, item)));
            return array;
        } else if (node.isIntegralNumber() && node.canConvertToLong()) {
            return node.canConvertToInt() ? new BsonInt32(node.intValue()) : new BsonInt64(node.longValue());
        } else if (node.isNumber()) {
            return JsonValues.fitsDouble(node.decimalValue())
                    ? new BsonDouble(node.doubleValue())
                    : decimal(column, node.decimalValue());
        } else if (node.isBoolean()) {
            return BsonBoolean.valueOf(node.booleanValue());
        }
        return node.isNull() ? BsonNull.VALUE : new BsonString(node.asText());
    }

    static @Nullable Object decode(TableColumn column, @Nullable BsonValue value) {
        Kind kind = column.type().kind();
        if (value != null && BsonText.isId(column.type())) {
            return BsonText.id(value);
        } else if (value == null || value.isNull()) {
            return null;
        } else if (column.type().equals(BsonText.VALUE)) {
            return BsonText.value(value);
        } else if (BsonText.isDocument(column.type()) && value.isDocument()) {
            return BsonText.json(value.asDocument());
        } else if (kind == Kind.JSON) {
            return json(value).toString();
        }
        return switch (value.getBsonType()) {
            case STRING ->
                kind == Kind.TIME || kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT
                        ? Values.parse(value.asString().getValue(), kind)
                        : value.asString().getValue();
            case BOOLEAN -> value.asBoolean().getValue();
            case INT32, INT64, DOUBLE, DECIMAL128 -> number(kind, value);
            case BINARY ->
                isUuid(value.asBinary())
                        ? value.asBinary().asUuid()
                        : value.asBinary().getData();
            case DATE_TIME ->
                time(kind, Instant.ofEpochMilli(value.asDateTime().getValue()).atOffset(ZoneOffset.UTC));
            default -> BsonText.id(value);
        };
    }

    private static boolean isUuid(BsonBinary binary) {
        return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue() && binary.getData().length == 16;
    }

    private static Object time(Kind kind, OffsetDateTime time) {
        if (kind == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            return time.toLocalDate();
        }
        return kind == Kind.TIMESTAMP ? time.toLocalDateTime() : time;
    }

    private static Object number(Kind kind, BsonValue value) {
        BigDecimal exact = exact(value);
        if (exact != null && (!value.isDouble() || exact.signum() != 0)) {
            return JsonValues.number(kind, exact);
        }
        double special = value.isDouble()
                ? value.asDouble().getValue()
                : value.asDecimal128().getValue().doubleValue();
        return kind == Kind.REAL ? (Object) (float) special : (Object) special;
    }

    /** Null for NaN and the infinities. */
    private static @Nullable BigDecimal exact(BsonValue number) {
        if (number instanceof BsonDouble real) {
            return Double.isFinite(real.getValue()) ? BigDecimal.valueOf(real.getValue()) : null;
        } else if (number instanceof BsonDecimal128 decimal) {
            return decimal.getValue().isFinite() && !decimal.getValue().isNaN()
                    ? new BigDecimal(decimal.getValue().toString())
                    : null;
        }
        return BigDecimal.valueOf(number.asNumber().longValue());
    }

    private static JsonNode json(BsonValue value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof BsonDocument document) {
            ObjectNode object = nodes.objectNode();
            document.forEach((name, field) -> object.set(name, json(field)));
            return object;
        } else if (value instanceof BsonArray array) {
            return nodes.arrayNode().addAll(array.stream().map(BsonValues::json).toList());
        } else if (value.isNull() || value.isBoolean()) {
            return value.isNull()
                    ? nodes.nullNode()
                    : nodes.booleanNode(value.asBoolean().getValue());
        }
        BigDecimal exact = value.isNumber() || value.isDecimal128() ? exact(value) : null;
        return exact != null
                ? nodes.numberNode(exact)
                : nodes.textNode(value.isString() ? value.asString().getValue() : BsonText.id(value));
    }

    /** One form for the values that MongoDB calls equal: it does not tell 1 from 1.0. */
    static BsonValue canonical(BsonValue value) {
        if (value instanceof BsonDocument document) {
            BsonDocument same = new BsonDocument();
            document.forEach((name, field) -> same.put(name, canonical(field)));
            return same;
        }
        BigDecimal exact = value.isNumber() || value.isDecimal128() ? exact(value) : null;
        if (exact == null) {
            return value;
        } else if (Values.identity(
                        value.isDouble() ? new BigDecimal(value.asDouble().getValue()) : exact)
                instanceof Long whole) {
            return whole == whole.intValue() ? new BsonInt32(whole.intValue()) : new BsonInt64(whole);
        }
        return value.isDouble() ? value : new BsonDecimal128(new Decimal128(exact.stripTrailingZeros()));
    }
}
