package io.bactrian.sources.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import io.bactrian.Change;
import io.bactrian.Transaction;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.sources.internal.mongodb.Selection.Captured;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A change stream as whole transactions. The stream marks no end of one: it has ended when an event of another comes, or
 * none. Positions are resume tokens, so a transaction that is cut in two all the same loses and repeats nothing.
 */
final class MongoLog implements Log {
    private final MongoConnector connector;
    private final MongoClient client;
    private final ChangeStream stream;
    private final @Nullable Feed feed;
    private @Nullable ChangeStreamDocument<BsonDocument> unended;
    private @Nullable OplogPosition ended;
    private boolean drained;
    private boolean open = true;

    /** A reader beside the pipeline has no feed. */
    MongoLog(MongoConnector connector, MongoClient client, ChangeStream stream, @Nullable Feed feed) {
        this.connector = connector;
        this.client = client;
        this.stream = stream;
        this.feed = feed;
    }

    /** Fails if the stream cannot be read. It is of no other use afterwards. */
    void probe() {
        stream.next();
    }

    @Override
    public boolean poll(Listener listener) {
        List<ChangeStreamDocument<BsonDocument>> events = stream.next();
        Lookups lookups = new Lookups(connector, client, events);
        for (int i = 0; i < events.size(); i++) {
            ChangeStreamDocument<BsonDocument> event = events.get(i);
            if (unended != null && !sameTransaction(unended, event)) {
                end(listener);
            }
            decode(event, lookups, i, listener);
            unended = event;
            if (event.getTxnNumber() == null) {
                end(listener);
            }
        }
        drained = events.isEmpty();
        if (drained) {
            end(listener);
            if (!stream.position().equals(ended)) {
                ended = stream.position();
                listener.end(ended.toString());
            }
        }
        return true;
    }

    /** Each shard commits its part at a time of its own, and a snapshot's position may lie between two. */
    private static boolean sameTransaction(ChangeStreamDocument<?> one, ChangeStreamDocument<?> other) {
        return Objects.equals(one.getTxnNumber(), other.getTxnNumber())
                && Objects.equals(one.getLsid(), other.getLsid())
                && Objects.equals(one.getClusterTime(), other.getClusterTime());
    }

    private void end(Listener listener) {
        if (unended != null) {
            ended = OplogPosition.of(unended.getResumeToken());
            unended = null;
            listener.end(ended.toString());
        }
    }

    private void decode(ChangeStreamDocument<BsonDocument> event, Lookups lookups, int index, Listener listener) {
        OperationType operation = event.getOperationType();
        find(event.getNamespace()).ifPresent(collection -> {
            switch (requireNonNull(operation)) {
                case INSERT ->
                    listener.change(
                            Change.insert(collection.row(requireNonNull(event.getFullDocument())), transaction(event)));
                // A document that is gone needs no update: its delete follows.
                case UPDATE, REPLACE ->
                    lookups.after(index)
                            .ifPresent(document -> listener.change(Change.update(
                                    collection.key(id(event)), collection.row(document), transaction(event))));
                case DELETE -> listener.change(Change.delete(collection.key(id(event)), transaction(event)));
                case DROP, RENAME -> listener.change(Change.truncate(collection.shape(), transaction(event)));
                default -> {}
            }
        });
        if (operation == OperationType.RENAME) {
            find(event.getDestinationNamespace()).ifPresent(collection -> replaced(collection, event, listener));
        }
    }

    /** A collection that takes another's name brings its documents along, with no event for any of them. */
    private void replaced(Captured collection, ChangeStreamDocument<BsonDocument> event, Listener listener) {
        String entity = collection.shape().entity();
        if (feed != null && feed.copy(entity) != null) {
            feed.reload(entity, "Another collection was renamed to it.");
        }
        listener.change(Change.truncate(collection.shape(), transaction(event)));
    }

    private Optional<Captured> find(@Nullable MongoNamespace name) {
        return name == null ? Optional.empty() : connector.selection.find(name);
    }

    static BsonValue id(ChangeStreamDocument<?> event) {
        return requireNonNull(requireNonNull(event.getDocumentKey()).get("_id"));
    }

    private static Transaction transaction(ChangeStreamDocument<?> event) {
        BsonTimestamp time = requireNonNull(event.getClusterTime());
        BsonDateTime wall = event.getWallTime();
        String id = OplogPosition.text(time);
        return new Transaction(id, id, wall != null ? wall.getValue() : time.getTime() * 1000L, false);
    }

    /** Whether all that happened up to a time has been delivered. */
    boolean hasRead(BsonTimestamp time) {
        return ended != null && ended.time().compareTo(time) >= (drained ? 0 : 1);
    }

    /** As {@link #hasRead}, where more may yet happen at that very time. */
    boolean hasPassed(BsonTimestamp time) {
        return ended != null && ended.time().compareTo(time) > 0;
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void acknowledge(String position) {}

    @Override
    public void close() {
        open = false;
        stream.close();
    }
}
