package io.bactrian.camel.internal.exchange.mongodb;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.MapRows;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.catalog.internal.bson.BsonText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bson.BsonDocument;
import org.bson.BsonDocumentReader;
import org.bson.BsonNull;
import org.bson.BsonObjectId;
import org.bson.BsonValue;
import org.bson.Document;
import org.bson.codecs.DecoderContext;
import org.bson.codecs.configuration.CodecConfigurationException;
import org.bson.codecs.configuration.CodecRegistry;
import org.jspecify.annotations.Nullable;

/** The documents of one exchange as rows, with a column for each of their own fields. Every value keeps its BSON type. */
final class MongoRows implements ChangeMaker {
    static final String ID = "_id";

    private final CodecRegistry codecs;
    private final Deque<BsonDocument> documents = new ArrayDeque<>();
    private final Shape shape;

    /** {@link #inserts} is then asked for each item in turn. */
    MongoRows(List<?> items, CodecRegistry codecs, TargetTables tables) {
        this.codecs = codecs;
        Map<String, ColumnType> types = new LinkedHashMap<>(Map.of(ID, BsonText.VALUE));
        Map<String, ColumnType> seen = new LinkedHashMap<>();
        boolean hasIds = false;
        for (Object item : items) {
            BsonDocument document = encode((Document) item);
            hasIds |= document.putIfAbsent(ID, new BsonObjectId()) != null;
            document.forEach((name, value) -> {
                types.putIfAbsent(name, BsonText.VALUE);
                if (!value.isNull()) {
                    seen.merge(name, typeOf(value), (one, other) -> one.equals(other) ? one : BsonText.VALUE);
                }
            });
            documents.add(document);
        }
        types.putAll(seen);
        List<Column> columns = types.entrySet().stream()
                .map(field -> new Column(field.getKey(), field.getValue()))
                .toList();
        String collection = MapRows.entity(tables).table();
        Shape keyless = new Shape("", collection, columns, List.of());
        List<String> key =
                hasIds && tables.options().of(collection).keyColumns().isEmpty()
                        ? List.of()
                        : tables.key(keyless, field -> !field.equals(ID));
        shape = new Shape("", collection, columns, key.isEmpty() ? List.of(ID) : key);
    }

    private BsonDocument encode(Document document) {
        try {
            BsonDocument copy = new BsonDocument();
            copy.putAll(document.toBsonDocument(BsonDocument.class, codecs));
            return copy;
        } catch (CodecConfigurationException e) {
            throw new IllegalArgumentException("Cannot write a document: " + e.getMessage(), e);
        }
    }

    /** The types that keys mostly have are shown plainly in messages. */
    private static ColumnType typeOf(BsonValue value) {
        return switch (value.getBsonType()) {
            case STRING -> ColumnType.of(Kind.TEXT);
            case INT32 -> ColumnType.of(Kind.INTEGER);
            case INT64 -> ColumnType.of(Kind.BIGINT);
            case OBJECT_ID -> BsonText.ID.type();
            default -> BsonText.VALUE;
        };
    }

    @Override
    public List<Change> inserts(@Nullable Object item, Transaction transaction) {
        BsonDocument document = documents.remove();
        @Nullable
        Object[] values = shape.columns().stream()
                .map(column -> plain(document.get(column.name()), column.type()))
                .toArray();
        return List.of(Change.insert(Row.of(shape, values), transaction));
    }

    private static @Nullable Object plain(@Nullable BsonValue value, ColumnType type) {
        if (value == null || value.isNull()) {
            return value == null ? Row.ABSENT : null;
        } else if (type.equals(BsonText.VALUE)) {
            return BsonText.value(value);
        } else if (BsonText.isId(type)) {
            return BsonText.id(value);
        }
        return value.isString()
                ? value.asString().getValue()
                : (Object) value.asNumber().longValue();
    }

    @Override
    public Map<String, Object> present(Map<String, Object> row) {
        Map<String, Object> shown = new LinkedHashMap<>();
        row.forEach((name, value) -> shown.put(
                name,
                shape.indexOf(name) < 0
                        ? value
                        : decode(value, shape.columns().get(shape.indexOf(name)).type(), codecs)));
        return shown;
    }

    /** The {@code _id} of a document that was inserted, as the driver would give it. */
    static Object id(Change insert, CodecRegistry codecs) {
        Object id = insert.row().get(ID);
        ColumnType type = insert.shape().columns().get(0).type();
        return id instanceof Long number && type.kind() == Kind.INTEGER
                ? (Object) number.intValue()
                : Objects.requireNonNullElse(decode(id, type, codecs), BsonNull.VALUE);
    }

    private static @Nullable Object decode(@Nullable Object value, ColumnType type, CodecRegistry codecs) {
        if (!(value instanceof String text) || !(type.equals(BsonText.VALUE) || BsonText.isId(type))) {
            return value;
        }
        BsonValue bson = BsonText.isId(type) ? BsonText.parseId(text) : BsonText.parseValue(text);
        return codecs.get(Document.class)
                .decode(
                        new BsonDocumentReader(new BsonDocument("v", bson)),
                        DecoderContext.builder().build())
                .get("v");
    }
}
