package io.bactrian.catalog.internal.bson;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDbPointer;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.bson.json.StrictJsonWriter;
import org.bson.types.ObjectId;

/**
 * A MongoDB document as a row of two texts, from which the same BSON can be made again: its {@code _id}, and the whole
 * document in Extended JSON. Targets store these texts, so their form never changes.
 */
public final class BsonText {
    private static final String ORIGIN = "mongodb";

    public static final Column ID = column("_id", Kind.TEXT, "id");
    public static final Column DOCUMENT = column("document", Kind.JSON, "document");

    /** The type of a column whose values are those of {@link #value}. */
    public static final ColumnType VALUE = column("value", Kind.JSON, "value").type();

    /** Holds the bytes of a document that Extended JSON would take for a value, such as {@code {"$oid": 1}}. */
    private static final String ESCAPE = "$bson";

    private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{24}");
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");
    private static final Pattern GUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern JSON = Pattern.compile("[{\"].*|true|false|null", Pattern.DOTALL);

    /** Relaxed, except where that loses something: a small 64-bit integer's type, and the sign of zero in jsonb. */
    private static final JsonWriterSettings LOSSLESS = JsonWriterSettings.builder()
            .outputMode(JsonMode.RELAXED)
            .int64Converter((number, out) -> wrapped("$numberLong", number, out))
            .doubleConverter((number, out) -> {
                if (Double.isFinite(number) && !number.equals(-0.0)) {
                    out.writeNumber(number.toString());
                } else {
                    wrapped("$numberDouble", number, out);
                }
            })
            .build();

    private static final JsonWriterSettings CANONICAL =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

    private BsonText() {}

    private static Column column(String name, Kind kind, String declaration) {
        return new Column(name, new ColumnType(kind, ColumnType.UNLIMITED, ColumnType.UNLIMITED, ORIGIN, declaration));
    }

    private static void wrapped(String type, Number number, StrictJsonWriter out) {
        out.writeStartObject();
        out.writeString(type, number.toString());
        out.writeEndObject();
    }

    /** The shape of a collection. */
    public static Shape shape(String database, String collection) {
        return new Shape(database, collection, List.of(ID, DOCUMENT), List.of(ID.name()));
    }

    /** A document, which has an {@code _id}, as a row of a collection's {@link #shape}. */
    public static Row row(Shape shape, BsonDocument document) {
        return Row.of(shape, id(requireNonNull(document.get(ID.name()))), json(document));
    }

    /** Whether a column's values are those of {@link #id}. */
    public static boolean isId(ColumnType type) {
        return type.equals(ID.type());
    }

    /** Whether a column's values are those of {@link #json}. */
    public static boolean isDocument(ColumnType type) {
        return type.equals(DOCUMENT.type());
    }

    /**
     * An {@code _id} as text that no other {@code _id} has. An ObjectId, an integer, a UUID and a string that looks like
     * none of them are written plainly, and the rest as JSON. Both sizes of integer are one key, as they are in MongoDB.
     */
    public static String id(BsonValue id) {
        if (id instanceof BsonObjectId object) {
            return object.getValue().toHexString();
        } else if (id.isInt32() || id.isInt64()) {
            return Long.toString(id.asNumber().longValue());
        } else if (id instanceof BsonBinary binary
                && binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                && binary.getData().length == 16) {
            return binary.asUuid().toString();
        } else if (id instanceof BsonString string && isPlain(string.getValue())) {
            return string.getValue();
        }
        String json = new BsonDocument("v", escape(id)).toJson(id.isDouble() ? CANONICAL : LOSSLESS);
        return json.substring("{\"v\": ".length(), json.length() - 1);
    }

    private static boolean isPlain(String text) {
        return !OBJECT_ID.matcher(text).matches()
                && !INTEGER.matcher(text).matches()
                && !GUID.matcher(text).matches()
                && !JSON.matcher(text).matches()
                && text.indexOf('\0') < 0;
    }

    /** Reads what {@link #id} wrote. Text that it cannot have written is a string. */
    public static BsonValue parseId(String text) {
        try {
            if (OBJECT_ID.matcher(text).matches()) {
                return new BsonObjectId(new ObjectId(text));
            } else if (INTEGER.matcher(text).matches()) {
                long number = Long.parseLong(text);
                return number == (int) number ? new BsonInt32((int) number) : new BsonInt64(number);
            } else if (GUID.matcher(text).matches()) {
                return new BsonBinary(UUID.fromString(text));
            }
            return JSON.matcher(text).matches()
                    ? requireNonNull(parse("{\"v\": " + text + "}").get("v"))
                    : new BsonString(text);
        } catch (RuntimeException notOurs) {
            return new BsonString(text);
        }
    }

    /** Any value in Extended JSON, with its type. */
    public static String value(BsonValue value) {
        String json = json(new BsonDocument("v", value));
        return json.substring("{\"v\": ".length(), json.length() - 1);
    }

    /** Reads what {@link #value} wrote. */
    public static BsonValue parseValue(String text) {
        return requireNonNull(parse("{\"v\": " + text + "}").get("v"));
    }

    /** A document in Extended JSON, with every type and the order of its fields. */
    public static String json(BsonDocument document) {
        BsonDocument decoded = document instanceof RawBsonDocument raw ? raw.decode(new BsonDocumentCodec()) : document;
        return escape(decoded).asDocument().toJson(LOSSLESS);
    }

    /**
     * Reads what {@link #json} wrote, or any other Extended JSON.
     *
     * @throws RuntimeException if the text is no JSON document
     */
    public static BsonDocument parse(String json) {
        BsonDocument document = BsonDocument.parse(json);
        return json.contains(ESCAPE) ? unescape(document).asDocument() : document;
    }

    private static boolean looksLikeAValue(BsonDocument document) {
        return !document.isEmpty()
                && document.getFirstKey().startsWith("$")
                && !document.getFirstKey().equals("$ref");
    }

    private static boolean needsEscape(BsonValue value) {
        if (value instanceof BsonDocument document) {
            return looksLikeAValue(document) || document.values().stream().anyMatch(BsonText::needsEscape);
        }
        return value.isDBPointer()
                || (value instanceof BsonArray array && array.stream().anyMatch(BsonText::needsEscape));
    }

    private static BsonValue escape(BsonValue value) {
        if (!needsEscape(value)) {
            return value;
        } else if (value instanceof BsonArray array) {
            return new BsonArray(array.stream().map(BsonText::escape).toList());
        } else if (value instanceof BsonDbPointer pointer) {
            // The relaxed mode would write it as an ordinary document.
            return new BsonDocument(
                    "$dbPointer",
                    new BsonDocument("$ref", new BsonString(pointer.getNamespace()))
                            .append("$id", new BsonObjectId(pointer.getId())));
        } else if (looksLikeAValue(value.asDocument())) {
            ByteBuf buffer = new RawBsonDocument(value.asDocument(), new BsonDocumentCodec()).getByteBuffer();
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return new BsonDocument(ESCAPE, new BsonString(Base64.getEncoder().encodeToString(bytes)));
        }
        BsonDocument copy = new BsonDocument();
        value.asDocument().forEach((name, field) -> copy.put(name, escape(field)));
        return copy;
    }

    private static BsonValue unescape(BsonValue value) {
        if (value instanceof BsonArray array) {
            array.replaceAll(BsonText::unescape);
        } else if (value instanceof BsonDocument document) {
            if (document.size() == 1 && document.get(ESCAPE) instanceof BsonString bytes) {
                return new RawBsonDocument(Base64.getDecoder().decode(bytes.getValue()))
                        .decode(new BsonDocumentCodec());
            }
            document.replaceAll((name, field) -> unescape(field));
        }
        return value;
    }
}
