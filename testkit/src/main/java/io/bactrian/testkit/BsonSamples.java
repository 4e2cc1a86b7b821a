package io.bactrian.testkit;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;

/** BSON values that are easily changed on their way. */
public final class BsonSamples {
    private BsonSamples() {}

    /** A document without an {@code _id}, with every BSON type at its limits, and fields in no sorted order. */
    public static BsonDocument everyType() {
        BsonDocument document = BsonDocument.parse("""
                {"z": 1, "ints": [2147483647, -2147483648],
                 "longs": [{"$numberLong": "5"}, {"$numberLong": "9223372036854775807"}],
                 "doubles": [1.0, 0.1, 1e10, 1.7976931348623157e308, 4.9e-324, {"$numberDouble": "-0.0"},
                             {"$numberDouble": "NaN"}, {"$numberDouble": "-Infinity"}],
                 "decimals": [{"$numberDecimal": "1.50"}, {"$numberDecimal": "-0"}, {"$numberDecimal": "NaN"},
                              {"$numberDecimal": "9.999999999999999999999999999999999E+6144"}],
                 "text": "é \\" \\\\ \\n 🐫", "empty": ["", {}, []], "null": null, "flag": false,
                 "dates": [{"$date": "2025-03-30T02:30:00.001Z"}, {"$date": {"$numberLong": "-12219292800001"}},
                           {"$date": {"$numberLong": "9223372036854775807"}}],
                 "binary": [{"$binary": {"base64": "AP8=", "subType": "00"}},
                            {"$binary": {"base64": "AP8=", "subType": "80"}},
                            {"$binary": {"base64": "c//SZESzTGmQ6OfR38A11A==", "subType": "03"}},
                            {"$binary": {"base64": "c//SZESzTGmQ6OfR38A11A==", "subType": "04"}}],
                 "oid": {"$oid": "57e193d7a9cc81b4027498b5"}, "stamp": {"$timestamp": {"t": 4294967295, "i": 1}},
                 "regex": {"$regularExpression": {"pattern": "^a/b", "options": "im"}},
                 "bounds": [{"$minKey": 1}, {"$maxKey": 1}], "code": {"$code": "f()"},
                 "old": [{"$symbol": "s"}, {"$undefined": true}, {"$code": "x", "$scope": {"x": 1}},
                         {"$dbPointer": {"$ref": "c", "$id": {"$oid": "57e193d7a9cc81b4027498b5"}}}],
                 "ref": {"$ref": "c", "$id": 1}, "a.b": {"nested": [[{"deep": [1, {"$numberLong": "1"}]}]]}}
                """);
        // Ordinary fields that Extended JSON would read as an ObjectId, and as Bactrian's own escape.
        return document.append(
                "impostors",
                new BsonArray(List.of(
                        new BsonDocument("$oid", new BsonString("57e193d7a9cc81b4027498b5")),
                        new BsonDocument("$bson", new BsonString("AA==")).append("n", new BsonInt32(1)))));
    }

    /** Values that one collection can hold as {@code _id}s, many of which look alike. */
    public static List<BsonValue> ids() {
        return new ArrayList<>(BsonArray.parse("""
                [7, "7", "\\"7\\"", "07", -7, 7.5, "7.5", {"$numberLong": "9007199254740993"}, "9999999999999999999",
                 {"$numberDecimal": "8.25"}, {"$oid": "57e193d7a9cc81b4027498b5"}, "57e193d7a9cc81b4027498b5",
                 {"$uuid": "73ffd264-44b3-4c69-90e8-e7d1dfc035d4"}, "73ffd264-44b3-4c69-90e8-e7d1dfc035d4",
                 {"$binary": {"base64": "AP8=", "subType": "00"}}, "", "ada", "Ada", "$ada", true, "true", null, "null",
                 {"$date": "2025-03-30T02:30:00Z"}, {"a": 1, "b": "x"}, {"b": "x", "a": 1}, "{\\"a\\": 1}",
                 {"$timestamp": {"t": 1, "i": 1}}]
                """));
    }

    /** A document's BSON in hex digits, which differ if a type or the order of fields does. */
    public static String bytes(BsonDocument document) {
        ByteBuf buffer = new RawBsonDocument(document, new BsonDocumentCodec()).getByteBuffer();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
