package io.bactrian.sources.internal.mongodb;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.spi.OutageException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonTimestamp;

/**
 * The last word of the change stream on each document that changed just after a snapshot's time. A transaction across shards
 * is visible from a moment before its events, so a snapshot may show what the stream then brings again. With these in place
 * of its own documents, the snapshot is as the stream has it at {@link #until}.
 */
final class Overlay implements Log.Listener {
    final BsonTimestamp until;
    private final Map<String, Map<Object, Optional<Row>>> collections = new HashMap<>();

    Overlay(BsonTimestamp until, Collection<String> entities) {
        this.until = until;
        entities.forEach(entity -> collections.put(entity, new HashMap<>()));
    }

    @Override
    public void change(Change change) {
        Map<Object, Optional<Row>> documents = collections.get(change.entity());
        if (documents == null
                || OplogPosition.parse(change.transaction().position()).time().compareTo(until) > 0) {
            return;
        } else if (change.operation() == Operation.TRUNCATE) {
            throw new OutageException(change.entity() + " was dropped or replaced just as its snapshot began.", null);
        }
        documents.put(change.row().get("_id"), Optional.ofNullable(change.after()));
    }

    @Override
    public void end(String position) {}

    /** By {@code _id}; nothing for a document that was deleted. */
    Map<Object, Optional<Row>> of(String entity) {
        return collections.getOrDefault(entity, Map.of());
    }
}
