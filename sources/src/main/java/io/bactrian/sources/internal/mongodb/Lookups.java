package io.bactrian.sources.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.ClientSessionOptions;
import com.mongodb.MongoNamespace;
import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import io.bactrian.catalog.internal.bson.BsonText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;

/**
 * The whole documents of one batch's updates. An event has its own only where the collection keeps post-images. The
 * others are looked up together, and are then as new as the end of the batch, or newer.
 */
final class Lookups {
    private static final int AT_ONCE = 200;

    /** The server answers in batches of 16 MiB, and the rest of a look-up is put off rather than held. */
    private static final long BYTES = 16 << 20;

    private final MongoConnector connector;
    private final MongoClient client;
    private final List<ChangeStreamDocument<BsonDocument>> events;
    private final Map<MongoNamespace, Map<String, Optional<RawBsonDocument>>> found = new HashMap<>();
    private long held;

    Lookups(MongoConnector connector, MongoClient client, List<ChangeStreamDocument<BsonDocument>> events) {
        this.connector = connector;
        this.client = client;
        this.events = events;
    }

    /** The document after one of the batch's updates; nothing if it has been deleted since. */
    Optional<BsonDocument> after(int index) {
        ChangeStreamDocument<BsonDocument> event = events.get(index);
        if (event.getFullDocument() != null) {
            return Optional.of(event.getFullDocument());
        }
        MongoNamespace name = requireNonNull(event.getNamespace());
        String id = BsonText.id(MongoLog.id(event));
        Optional<RawBsonDocument> document = found.getOrDefault(name, Map.of()).get(id);
        if (document == null) {
            if (held > BYTES) {
                found.clear();
                held = 0;
            }
            Map<String, Optional<RawBsonDocument>> known = found.computeIfAbsent(name, unused -> new HashMap<>());
            known.putAll(connector.call("look up documents of " + name, () -> fetch(name, wanted(name, index), id)));
            document = requireNonNull(known.get(id));
        }
        return document.map(raw -> raw.decode(new BsonDocumentCodec()));
    }

    private Map<String, BsonValue> wanted(MongoNamespace name, int from) {
        Map<String, BsonValue> ids = new LinkedHashMap<>();
        for (int i = from; i < events.size() && ids.size() < AT_ONCE; i++) {
            ChangeStreamDocument<BsonDocument> event = events.get(i);
            if (event.getOperationType() == OperationType.UPDATE
                    && event.getFullDocument() == null
                    && name.equals(event.getNamespace())) {
                ids.put(BsonText.id(MongoLog.id(event)), MongoLog.id(event));
            }
        }
        return ids;
    }

    /** Answers for {@code first} in any case, and for the others as far as memory allows. */
    private Map<String, Optional<RawBsonDocument>> fetch(
            MongoNamespace name, Map<String, BsonValue> ids, String first) {
        Map<String, Optional<RawBsonDocument>> documents = new HashMap<>();
        try (ClientSession session = client.startSession(
                ClientSessionOptions.builder().causallyConsistent(true).build())) {
            // A secondary then waits until it has caught up with the batch.
            session.advanceOperationTime(events.get(events.size() - 1).getClusterTime());
            ids.keySet().forEach(id -> documents.put(id, Optional.empty()));
            for (RawBsonDocument document : client.getDatabase(name.getDatabaseName())
                    .getCollection(name.getCollectionName(), RawBsonDocument.class)
                    .withReadConcern(ReadConcern.MAJORITY)
                    .find(session, Filters.in("_id", ids.values()))
                    .batchSize(AT_ONCE + 1)) {
                String id = BsonText.id(requireNonNull(document.get("_id")));
                if (held <= BYTES || id.equals(first)) {
                    held += document.getByteBuffer().remaining();
                    documents.put(id, Optional.of(document));
                } else {
                    documents.remove(id);
                }
            }
        }
        return documents;
    }
}
