package io.bactrian.catalog.internal.dynamodb;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.catalog.internal.documents.KeyText;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * A table of DynamoDB, and how rows become its items.
 *
 * @param key its key's attributes, with their types
 * @param joined whether its one key attribute is no column, and holds the text of the entity's whole key
 */
public record DynamoTable(String name, Map<String, ScalarAttributeType> key, boolean joined) {
    /** The attribute of a new table whose entity's key has more columns than DynamoDB's two. */
    static final String JOINED = "_key";

    private static final KeyText KEYS = new KeyText("", 2048);
    private static final int DIGITS = 38;

    static DynamoTable of(TableDescription table, Delivery delivery) {
        Map<String, ScalarAttributeType> key = new LinkedHashMap<>();
        table.attributeDefinitions().stream()
                .filter(attribute -> table.keySchema().stream()
                        .anyMatch(part -> part.attributeName().equals(attribute.attributeName())))
                .forEach(attribute -> key.put(attribute.attributeName(), attribute.attributeType()));
        boolean joined = List.copyOf(key.values()).equals(List.of(ScalarAttributeType.S))
                && key.keySet().stream()
                        .allMatch(attribute -> delivery.change().shape().indexOf(attribute) < 0
                                && !delivery.key().contains(attribute));
        if (!joined && !key.keySet().equals(Set.copyOf(delivery.key()))) {
            throw RefusalException.other(
                    "the key of " + table.tableName() + " is " + key.keySet() + ", and the entity's is "
                            + delivery.key() + ". Set keyColumns to the former",
                    null,
                    null);
        }
        return new DynamoTable(table.tableName(), key, joined);
    }

    static ScalarAttributeType keyType(Shape shape, String column) {
        return switch (shape.indexOf(column) < 0
                ? Kind.TEXT
                : shape.columns().get(shape.indexOf(column)).type().kind()) {
            case SMALLINT, INTEGER, BIGINT, DECIMAL -> ScalarAttributeType.N;
            case BINARY -> ScalarAttributeType.B;
            default -> ScalarAttributeType.S;
        };
    }

    Map<String, AttributeValue> key(Map<String, Object> values) {
        Map<String, AttributeValue> attributes = new HashMap<>();
        key.keySet()
                .forEach(attribute -> attributes.put(
                        attribute,
                        joined
                                ? AttributeValue.fromS(KEYS.of("", List.copyOf(values.values())))
                                : encode(attribute, Kind.TEXT, requireNonNull(values.get(attribute)))));
        return attributes;
    }

    AttributeValue encode(String column, Kind kind, Object value) {
        if (key.get(column) == ScalarAttributeType.S) {
            return AttributeValue.fromS(KeyText.part(value));
        }
        return value instanceof byte[] bytes
                ? AttributeValue.fromB(SdkBytes.fromByteArray(bytes))
                : encode(column, JsonValues.EXACT.encode(column, kind, value));
    }

    private static AttributeValue encode(String column, JsonNode node) {
        if (node.isObject()) {
            Map<String, AttributeValue> fields = new LinkedHashMap<>();
            node.properties().forEach(field -> fields.put(field.getKey(), encode(column, field.getValue())));
            return AttributeValue.fromM(fields);
        } else if (node.isArray()) {
            List<AttributeValue> items = new ArrayList<>();
            node.forEach(item -> items.add(encode(column, item)));
            return AttributeValue.fromL(items);
        } else if (node.isNumber()) {
            if (node.decimalValue().stripTrailingZeros().precision() > DIGITS) {
                throw RefusalException.value(column, "a number of DynamoDB has " + DIGITS + " digits");
            }
            return AttributeValue.fromN(node.decimalValue().toString());
        } else if (node.isBoolean()) {
            return AttributeValue.fromBool(node.booleanValue());
        }
        return node.isNull() ? AttributeValue.fromNul(true) : AttributeValue.fromS(node.asText());
    }
}
