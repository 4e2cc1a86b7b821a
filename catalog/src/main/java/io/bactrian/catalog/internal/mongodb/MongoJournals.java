package io.bactrian.catalog.internal.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.bson.types.Binary;

/** A pipeline's journals. An entry of any size is stored in parts. */
final class MongoJournals {
    private static final int PART = 1 << 20;

    private final StateCollection parts;

    MongoJournals(StateCollection parts) {
        this.parts = parts;
    }

    void append(long journal, long id, byte[] entry) {
        parts.insert(IntStream.rangeClosed(0, entry.length / PART)
                .mapToObj(part -> new Document("journal", journal)
                        .append("id", id)
                        .append("part", part)
                        .append(
                                "payload",
                                Arrays.copyOfRange(entry, part * PART, Math.min(entry.length, (part + 1) * PART))))
                .toList());
    }

    /** The entries that pass a filter, in the order of their ids. */
    List<byte[]> read(long journal, Bson filter) {
        Map<Long, ByteArrayOutputStream> entries = new LinkedHashMap<>();
        for (Document part : parts.find(and(eq("journal", journal), filter))) {
            entries.computeIfAbsent(part.getLong("id"), unused -> new ByteArrayOutputStream())
                    .writeBytes(part.get("payload", Binary.class).getData());
        }
        return entries.values().stream().map(ByteArrayOutputStream::toByteArray).toList();
    }

    Set<Long> ids(long journal) {
        return parts.distinct("id", Long.class, eq("journal", journal));
    }

    void remove(long journal, Bson filter) {
        parts.delete(and(eq("journal", journal), filter));
    }
}
