package io.bactrian.catalog.internal.changelog;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.envelope.ExactTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Kafka Connect schemas of keys and envelopes, each spelt once. */
final class Schemas {
    private record Images(Shape before, Shape after) {}

    private record Key(Shape shape, List<String> columns) {}

    private final Map<Object, SerializableString> spelt = new HashMap<>();

    SerializableString envelope(Shape before, Shape after) {
        return spelt.computeIfAbsent(new Images(before, after), unused -> {
            ObjectNode envelope = struct(after.entity() + ".Envelope", false);
            ObjectNode source = struct("io.bactrian.Source", false).put("field", "source");
            for (String name : List.of(
                    "connector", "name", "ts_ms", "snapshot", "sequence", "schema", "table", "txId", "position")) {
                fields(source).add(field(name, name.equals("ts_ms") ? "int64" : "string"));
            }
            fields(envelope)
                    .add(row(before).put("field", "before"))
                    .add(row(after).put("field", "after"))
                    .add(source)
                    .add(field("op", "string").put("optional", false))
                    .add(field("ts_ms", "int64"));
            return new SerializedString(envelope.toString());
        });
    }

    /** It leaves the columns' lengths out, so that widening one does not make other keys of them for compaction. */
    SerializableString key(Shape shape, List<String> columns) {
        return spelt.computeIfAbsent(new Key(shape, columns), unused -> {
            ObjectNode key = struct(shape.entity() + ".Key", false);
            columns.forEach(name -> fields(key).add(column(shape.columns().get(shape.indexOf(name)))));
            return new SerializedString(key.toString());
        });
    }

    private static ObjectNode row(Shape shape) {
        ObjectNode row = struct(shape.entity() + ".Value", true);
        for (Column column : shape.columns()) {
            ObjectNode field = column(column);
            field.putObject("parameters").put(ExactTypes.PARAMETER, ExactTypes.spell(column.type()));
            fields(row).add(field);
        }
        return row;
    }

    private static ObjectNode column(Column column) {
        String name = column.name();
        return switch (column.type().kind()) {
            case BOOLEAN -> field(name, "boolean");
            case SMALLINT -> field(name, "int16");
            case INTEGER -> field(name, "int32");
            case BIGINT -> field(name, "int64");
            case REAL -> field(name, "float");
            case DOUBLE -> field(name, "double");
            case BINARY -> field(name, "bytes");
            case DATE -> logical(name, "time.IsoDate");
            case TIME -> logical(name, "time.IsoTime");
            case TIMESTAMP -> logical(name, "time.IsoTimestamp");
            case INSTANT -> logical(name, "time.ZonedTimestamp");
            case UUID -> logical(name, "data.Uuid");
            case JSON -> logical(name, "data.Json");
            case DECIMAL, CHAR, TEXT, BITS, OTHER -> field(name, "string");
        };
    }

    private static ObjectNode logical(String name, String type) {
        return field(name, "string").put("name", "io.debezium." + type).put("version", 1);
    }

    private static ObjectNode field(String name, String type) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("type", type)
                .put("optional", true)
                .put("field", name);
    }

    private static ObjectNode struct(String name, boolean optional) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("type", "struct")
                .put("optional", optional)
                .put("name", name);
    }

    private static ArrayNode fields(ObjectNode struct) {
        return struct.withArrayProperty("fields");
    }
}
