package io.bactrian.sources.internal.mongodb;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.FullDocument;
import com.mongodb.client.model.changestream.OperationType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The events of a deployment or of one database, batch by batch. It outlasts the drop of that database. */
final class ChangeStream implements AutoCloseable {
    private static final int AWAIT_MILLIS = 50;
    private static final int MOST_IGNORED = 500;

    private final MongoConnector connector;
    private final MongoClient client;
    private final Optional<String> database;
    private final List<Bson> stages;
    private OplogPosition position;
    private @Nullable MongoChangeStreamCursor<ChangeStreamDocument<BsonDocument>> cursor;

    /**
     * Connects with the first batch.
     *
     * @param ignored collections that are known not to be captured. The server gets these names rather than the options'
     *     patterns, which it would read in another dialect
     */
    ChangeStream(
            MongoConnector connector,
            MongoClient client,
            Optional<String> database,
            List<MongoNamespace> ignored,
            OplogPosition from) {
        this.connector = connector;
        this.client = client;
        this.database = database;
        this.position = from;
        List<Document> names = ignored.stream()
                .limit(MOST_IGNORED)
                .map(name -> new Document("db", name.getDatabaseName()).append("coll", name.getCollectionName()))
                .toList();
        // With its description, the event of a large document could pass the limit of 16 MiB.
        this.stages = List.of(
                Aggregates.match(
                        Filters.or(Filters.nin("ns", names), Filters.in("operationType", "rename", "invalidate"))),
                Aggregates.project(Projections.exclude("updateDescription")));
    }

    /** The events that have come, after a short wait if none has. */
    List<ChangeStreamDocument<BsonDocument>> next() {
        try {
            MongoChangeStreamCursor<ChangeStreamDocument<BsonDocument>> open = cursor != null ? cursor : open();
            cursor = open;
            List<ChangeStreamDocument<BsonDocument>> events = new ArrayList<>();
            for (var event = open.tryNext(); event != null; event = open.available() > 0 ? open.next() : null) {
                events.add(event);
            }
            BsonDocument token = open.getResumeToken();
            position = token == null ? position : OplogPosition.of(token);
            if (!events.isEmpty() && events.get(events.size() - 1).getOperationType() == OperationType.INVALIDATE) {
                position = OplogPosition.of(events.get(events.size() - 1).getResumeToken());
                close();
            }
            return events;
        } catch (MongoException e) {
            throw connector.failure("read the changes", e);
        }
    }

    private MongoChangeStreamCursor<ChangeStreamDocument<BsonDocument>> open() {
        ChangeStreamIterable<BsonDocument> stream = database.map(
                        name -> client.getDatabase(name).watch(stages, BsonDocument.class))
                .orElseGet(() -> client.watch(stages, BsonDocument.class));
        String token = position.token();
        if (token != null) {
            stream.startAfter(new BsonDocument("_data", new BsonString(token)));
        } else {
            stream.startAtOperationTime(new BsonTimestamp(position.time().getValue() + 1));
        }
        int await = connector.options().config().getInteger("cursor.max.await.time.ms", 0);
        return stream.fullDocument(FullDocument.WHEN_AVAILABLE)
                .batchSize(connector.options().config().getInteger("max.batch.size"))
                .maxAwaitTime(await > 0 ? await : AWAIT_MILLIS, TimeUnit.MILLISECONDS)
                .cursor();
    }

    /** Where the stream is, after the last batch. It moves on past what is not captured, too. */
    OplogPosition position() {
        return position;
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
