package io.bactrian.catalog.internal.mongodb;

import java.util.Iterator;
import java.util.stream.IntStream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** A document that equals another only if its fields are in the same order, as it does to MongoDB. */
record MongoDocument(BsonDocument fields) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MongoDocument document && same(fields, document.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    static boolean same(BsonValue one, @Nullable BsonValue other) {
        if (one instanceof BsonDocument a && other instanceof BsonDocument b) {
            return sameNames(a, b)
                    && a.entrySet().stream().allMatch(field -> same(field.getValue(), b.get(field.getKey())));
        } else if (one instanceof BsonArray a && other instanceof BsonArray b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> same(a.get(i), b.get(i)));
        }
        return one.equals(other);
    }

    static boolean sameNames(BsonDocument one, BsonDocument other) {
        Iterator<String> names = other.keySet().iterator();
        return one.size() == other.size() && one.keySet().stream().allMatch(name -> name.equals(names.next()));
    }
}
