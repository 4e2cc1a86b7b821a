package io.bactrian.catalog.internal.envelope;

import io.bactrian.ColumnType;
import io.bactrian.Row;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one Kafka Connect schema. Make one for each column, and keep it as long as the schema.
 *
 * <p>The modes that turn decimals or bytes into strings are only recognised where the connector has
 * {@code column.propagate.source.type}, which also gives texts their lengths.
 */
public final class ConnectValues {
    private final LogicalTypes.Reader reader;

    private ConnectValues(LogicalTypes.Reader reader) {
        this.reader = reader;
    }

    public static ConnectValues of(Schema schema, Encoding encoding) {
        return new ConnectValues(new LogicalTypes(encoding).reader(describe(schema)));
    }

    public ColumnType type() {
        return reader.type();
    }

    /** The value in the class of its kind, or {@link Row#ABSENT} for the placeholder of one that was not sent. */
    public @Nullable Object value(@Nullable Object value) {
        Object plain = plain(value);
        return plain == null ? null : reader.read().apply(plain);
    }

    /** The value of a struct's field. NULL stays NULL, where {@code Struct.get} would give the column's default. */
    public @Nullable Object value(Struct struct, String field) {
        return value(struct.getWithoutDefault(field));
    }

    /** The schemas of a struct's fields, in order. */
    public static Map<String, FieldSchema> columns(Schema struct) {
        Map<String, FieldSchema> columns = new LinkedHashMap<>();
        struct.fields().forEach(field -> columns.put(field.name(), describe(field.schema())));
        return columns;
    }

    static FieldSchema describe(Schema schema) {
        return new FieldSchema(
                schema.type().getName(),
                Objects.toString(schema.name(), ""),
                schema.parameters() == null ? Map.of() : schema.parameters(),
                schema.type() == Schema.Type.ARRAY ? describe(schema.valueSchema()) : null);
    }

    /** The same value with maps for structs and arrays for buffers. */
    public static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Struct struct) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (Field field : struct.schema().fields()) {
                members.put(field.name(), plain(struct.getWithoutDefault(field.name())));
            }
            return members;
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> members = new LinkedHashMap<>();
            map.forEach((name, member) -> members.put(name, plain(member)));
            return members;
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return value instanceof List<?> items
                ? items.stream().map(ConnectValues::plain).toList()
                : value;
    }
}
