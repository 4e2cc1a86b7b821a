package io.bactrian.sources.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.sources.internal.mongodb.Selection.Captured;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The collections at one cluster time. Each page is a query of its own, so the server holds nothing in between. */
final class MongoSnapshot implements Snapshot {
    private static final int PAGE = 5_000;
    private static final int BAD_VALUE = 2;

    /** SnapshotTooOld, SnapshotUnavailable and StaleChunkHistory. */
    private static final Set<Integer> EXPIRED = Set.of(239, 246, 250);

    private static final BsonDocument BY_ID = new BsonDocument("_id", new BsonInt32(1));

    private final MongoConnector connector;
    private final MongoClient client;
    private final BsonTimestamp time;
    private final Overlay overlay;

    MongoSnapshot(MongoConnector connector, MongoClient client, BsonTimestamp time, Overlay overlay) {
        this.overlay = overlay;
        this.connector = connector;
        this.client = client;
        this.time = time;
    }

    @Override
    public String position() {
        return new OplogPosition(overlay.until, null).toString();
    }

    @Override
    public boolean includes(String position) {
        return OplogPosition.parse(position).time().compareTo(overlay.until) <= 0;
    }

    @Override
    public Rows read(String entity, String cursor) {
        return new Documents(new MongoNamespace(entity), cursor);
    }

    /** An {@code _id} may be the empty string, which a cursor may not. */
    private static BsonValue idAt(String cursor) {
        return BsonText.parseId(cursor.substring(1));
    }

    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        return connector.call(
                "compare keys of " + entity,
                () -> new IdOrder(client, new MongoNamespace(entity)).precede(rows, idAt(cursor)));
    }

    @Override
    public void close() {}

    private final class Documents implements Rows {
        private final MongoNamespace name;
        private final Captured collection;
        private final Map<Object, Optional<Row>> changed;

        /** The overlay's documents that lie after the pages read so far. */
        private List<Row> waiting;

        private Iterator<Row> page = Collections.emptyIterator();
        private @Nullable BsonValue paged;
        private String cursor;

        Documents(MongoNamespace name, String cursor) {
            this.name = name;
            this.collection = connector.selection.find(name).orElseThrow();
            this.cursor = cursor;
            this.paged = cursor.isEmpty() ? null : idAt(cursor);
            this.changed = overlay.of(name.getFullName());
            this.waiting = changed.values().stream().flatMap(Optional::stream).toList();
            if (paged != null) {
                takeUpTo(paged);
            }
        }

        @Override
        public Shape shape() {
            return collection.shape();
        }

        @Override
        public @Nullable Row next() {
            while (!page.hasNext()) {
                List<Row> found = nextPage().stream()
                        .map(document -> collection.row(document.asDocument()))
                        .toList();
                if (found.isEmpty() && waiting.isEmpty()) {
                    return null;
                }
                paged = found.isEmpty() ? paged : IdOrder.id(found.get(found.size() - 1));
                List<Row> newer = takeUpTo(found.isEmpty() ? null : paged);
                List<Row> rows = Stream.concat(
                                found.stream().filter(row -> !changed.containsKey(row.get("_id"))), newer.stream())
                        .toList();
                page = (newer.isEmpty()
                                ? rows
                                : connector.call("sort keys of " + name, () -> new IdOrder(client, name).sort(rows)))
                        .iterator();
            }
            Row row = page.next();
            cursor = ">" + requireNonNull(row.get("_id"));
            return row;
        }

        /** Takes the waiting documents up to an {@code _id}, or all. */
        private List<Row> takeUpTo(@Nullable BsonValue last) {
            List<Row> all = waiting;
            waiting = List.of();
            if (last == null || all.isEmpty()) {
                return all;
            }
            Iterator<Boolean> precede = connector
                    .call("compare keys of " + name, () -> new IdOrder(client, name).precede(all, last))
                    .iterator();
            List<Row> taken = new ArrayList<>();
            List<Row> rest = new ArrayList<>();
            all.forEach(row -> (precede.next() ? taken : rest).add(row));
            waiting = rest;
            return taken;
        }

        private BsonArray nextPage() {
            BsonDocument find = new BsonDocument("find", new BsonString(name.getCollectionName()))
                    .append("sort", BY_ID)
                    .append("hint", BY_ID)
                    .append("batchSize", new BsonInt32(PAGE))
                    .append("singleBatch", BsonBoolean.TRUE)
                    .append(
                            "readConcern",
                            new BsonDocument("level", new BsonString("snapshot")).append("atClusterTime", time));
            BsonArray filters = new BsonArray();
            connector.selection.snapshotFilter(name.getFullName()).ifPresent(filters::add);
            if (paged != null) {
                // $gt would match only keys of the cursor's own type. The bound of an index spans all types.
                find.append("min", new BsonDocument("_id", paged));
                filters.add(new BsonDocument("$expr", IdOrder.compare("$ne", "$_id", paged)));
            }
            if (!filters.isEmpty()) {
                find.append("filter", new BsonDocument("$and", filters));
            }
            MongoDatabase database = client.getDatabase(name.getDatabaseName());
            try {
                return database.runCommand(find, database.getReadPreference(), BsonDocument.class)
                        .getDocument("cursor")
                        .getArray("firstBatch");
            } catch (MongoException e) {
                RuntimeException failure = connector.failure("read " + name, e);
                if (e.getCode() == BAD_VALUE
                        && connector
                                .selection
                                .snapshotFilter(name.getFullName())
                                .isPresent()) {
                    throw new ConfigurationException(
                            failure.getMessage() + " Correct its snapshot.collection.filter.overrides.", e);
                }
                throw EXPIRED.contains(e.getCode())
                        ? new ExpiredException(String.valueOf(failure.getMessage()), e)
                        : failure;
            }
        }

        @Override
        public String cursor() {
            return cursor;
        }
    }
}
