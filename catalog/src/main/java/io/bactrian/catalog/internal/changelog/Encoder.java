package io.bactrian.catalog.internal.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.Encoding;
import io.bactrian.catalog.internal.envelope.ExactTypes;
import io.bactrian.internal.Values;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes as Debezium's JSON, in the handling modes that lose nothing: decimals as strings, and times as ISO
 * strings. The same change always gives the same bytes. One thread uses it.
 */
public final class Encoder {
    private static final JsonFactory JSON = new JsonFactory();

    private interface Body {
        void write(JsonGenerator json) throws IOException;
    }

    private final boolean withSchemas;
    private final Schemas schemas = new Schemas();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();

    public Encoder(boolean withSchemas) {
        this.withSchemas = withSchemas;
    }

    /** Debezium's letter for what a change does. */
    public static String op(Change change) {
        return switch (change.operation()) {
            case INSERT -> change.transaction().snapshot() ? "r" : "c";
            case UPDATE -> "u";
            case DELETE -> "d";
            case TRUNCATE -> "t";
        };
    }

    /** The row whose key a change has: the newest image, with the old key where it leaves the key out. Null if it has none. */
    public static @Nullable Row keyed(Delivery delivery) {
        Change change = delivery.change();
        if (delivery.key().isEmpty() || change.operation() == Operation.TRUNCATE) {
            return null;
        }
        Row row = change.after() != null ? change.after() : change.before();
        for (String column : delivery.key()) {
            if (row != null
                    && !row.containsKey(column)
                    && change.before() != null
                    && change.before().containsKey(column)) {
                row = row.with(column, change.before().get(column));
            } else if (row == null || !row.containsKey(column)) {
                throw RefusalException.other(
                        "the change has no value for the key column " + column
                                + ". Have the source log whole rows (on PostgreSQL, REPLICA IDENTITY FULL), or correct keyColumns",
                        null,
                        null);
            }
        }
        return row;
    }

    /** A row's key, as Debezium writes a message's. */
    public byte[] key(Row row, List<String> columns) {
        return message(
                withSchemas ? schemas.key(row.shape(), columns) : null, json -> key(json, row, columns, withSchemas));
    }

    /** A row's key without its schema, which stays the same when a key column is widened. */
    public byte[] bareKey(Row row, List<String> columns) {
        return message(null, json -> key(json, row, columns, false));
    }

    /** The envelope of a change, which is the delivery's own or a part of it. */
    public byte[] value(Delivery delivery, Change change, String id) {
        Row before = change.operation() == Operation.TRUNCATE ? scope(delivery) : change.before();
        Row after = change.after();
        SerializableString schema =
                withSchemas ? schemas.envelope(before == null ? change.shape() : before.shape(), change.shape()) : null;
        return message(schema, json -> {
            Transaction transaction = change.transaction();
            json.writeStartObject();
            row(json, "before", before, false);
            row(json, "after", after, true);
            json.writeObjectFieldStart("source");
            json.writeStringField("connector", "bactrian");
            json.writeStringField("name", delivery.pipeline());
            json.writeNumberField("ts_ms", transaction.committedAt());
            json.writeStringField(
                    "snapshot", delivery.reload() ? "incremental" : String.valueOf(transaction.snapshot()));
            json.writeStringField("sequence", id);
            json.writeStringField("schema", change.shape().schema());
            json.writeStringField("table", change.shape().table());
            json.writeStringField("txId", transaction.id());
            json.writeStringField("position", transaction.position());
            json.writeEndObject();
            json.writeStringField("op", op(change));
            json.writeNumberField("ts_ms", transaction.committedAt());
            json.writeEndObject();
        });
    }

    /** A truncate is only about the rows that hold the entity's constants. */
    private static @Nullable Row scope(Delivery delivery) {
        Shape shape = delivery.change().shape();
        Row scope = Row.of(new Shape(shape.schema(), shape.table(), List.of(), List.of()));
        for (Map.Entry<String, String> constant : delivery.constants().entrySet()) {
            scope = scope.with(constant.getKey(), constant.getValue());
        }
        return scope.isEmpty() ? null : scope;
    }

    private byte[] message(@Nullable SerializableString schema, Body payload) {
        buffer.reset();
        try (JsonGenerator json = JSON.createGenerator(buffer)) {
            if (schema != null) {
                json.writeStartObject();
                json.writeFieldName("schema");
                json.writeRawValue(schema);
                json.writeFieldName("payload");
            }
            payload.write(json);
            if (schema != null) {
                json.writeEndObject();
            }
        } catch (IOException e) {
            throw RefusalException.other("it cannot be written as JSON (" + e.getMessage() + ")", e, null);
        }
        return buffer.toByteArray();
    }

    private static void key(JsonGenerator json, Row row, List<String> columns, boolean zoned) throws IOException {
        json.writeStartObject();
        for (String column : columns) {
            json.writeFieldName(column);
            value(json, row.get(column), zoned);
        }
        json.writeEndObject();
    }

    /** Readers take a field that is left out for NULL, so a new image has Debezium's placeholder wherever that fits. */
    private void row(JsonGenerator json, String name, @Nullable Row row, boolean placeholders) throws IOException {
        json.writeFieldName(name);
        if (row == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        List<Column> columns = row.shape().columns();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            Object value = row.value(i);
            if (ExactTypes.isPlaceholder(value)) {
                throw RefusalException.value(
                        column.name(), "readers would take it for a value that the source did not send");
            } else if (value != Row.ABSENT
                    || (placeholders && takesPlaceholder(column.type().kind()))) {
                json.writeFieldName(column.name());
                value(
                        json,
                        value != Row.ABSENT ? value : placeholder(column.type().kind()),
                        withSchemas);
            }
        }
        json.writeEndObject();
    }

    private static boolean takesPlaceholder(Kind kind) {
        return switch (kind) {
            case DECIMAL, CHAR, TEXT, BINARY, BITS, JSON, OTHER -> true;
            default -> false;
        };
    }

    private static Object placeholder(Kind kind) {
        return kind == Kind.BINARY ? Encoding.DEFAULT_PLACEHOLDER.getBytes(UTF_8) : Encoding.DEFAULT_PLACEHOLDER;
    }

    /** {@code zoned}: Debezium's ISO types mark a value that has no zone with Z. Without a schema that would be a lie. */
    private static void value(JsonGenerator json, @Nullable Object value, boolean zoned) throws IOException {
        String mark = zoned ? "Z" : "";
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Long number) {
            json.writeNumber(number);
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Float number) {
            json.writeNumber(number);
        } else if (value instanceof Double number) {
            json.writeNumber(number);
        } else if (value instanceof byte[] bytes) {
            json.writeBinary(bytes);
        } else if (value instanceof LocalDate date) {
            json.writeString(date + mark);
        } else if (value instanceof LocalTime time) {
            json.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(time) + mark);
        } else if (value instanceof LocalDateTime time) {
            json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + mark);
        } else if (value instanceof OffsetDateTime time) {
            json.writeString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time));
        } else {
            json.writeString(Values.text(value));
        }
    }
}
