package io.bactrian.camel.internal.source.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.camel.internal.source.Snapshot;
import io.bactrian.camel.internal.source.mongodb.Selection.Captured;
import io.bactrian.catalog.internal.bson.BsonText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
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
    private static final int COMPARED_AT_ONCE = 1_000;
    private static final int BAD_VALUE = 2;

    /** SnapshotTooOld, SnapshotUnavailable and StaleChunkHistory. */
    private static final Set<Integer> EXPIRED = Set.of(239, 246, 250);

    private static final BsonDocument BY_ID = new BsonDocument("_id", new BsonInt32(1));

    private final MongoConnector connector;
    private final MongoClient client;
    private final BsonTimestamp time;

    MongoSnapshot(MongoConnector connector, MongoClient client, BsonTimestamp time) {
        this.connector = connector;
        this.client = client;
        this.time = time;
    }

    @Override
    public String position() {
        return new OplogPosition(time, null).toString();
    }

    @Override
    public boolean includes(String position) {
        return OplogPosition.parse(position).time().compareTo(time) <= 0;
    }

    @Override
    public Rows read(String entity, String cursor) {
        return new Documents(new MongoNamespace(entity), cursor);
    }

    /** An {@code _id} may be the empty string, which a cursor may not. */
    private static BsonValue idAt(String cursor) {
        return BsonText.parseId(cursor.substring(1));
    }

    private static BsonDocument compare(String operator, String field, BsonValue value) {
        return new BsonDocument(
                operator, new BsonArray(List.of(new BsonString(field), new BsonDocument("$literal", value))));
    }

    /** The server compares, since only it knows the order of types and the collection's collation. */
    @Override
    public List<Boolean> precede(String entity, List<Row> rows, String cursor) {
        MongoNamespace name = new MongoNamespace(entity);
        MongoDatabase database = client.getDatabase(name.getDatabaseName());
        return connector.call("compare keys of " + entity, () -> {
            BsonDocument collection = database.listCollections(BsonDocument.class)
                    .filter(new BsonDocument("name", new BsonString(name.getCollectionName())))
                    .first();
            BsonValue collation = collection == null
                    ? null
                    : collection.getDocument("options").get("collation");
            List<Boolean> answers = new ArrayList<>();
            for (int from = 0; from < rows.size(); from += COMPARED_AT_ONCE) {
                BsonDocument command =
                        comparison(rows.subList(from, Math.min(rows.size(), from + COMPARED_AT_ONCE)), idAt(cursor));
                if (collation != null) {
                    command.append("collation", collation);
                }
                batch(database.runCommand(command, BsonDocument.class))
                        .forEach(answer -> answers.add(
                                answer.asDocument().getBoolean("precedes").getValue()));
            }
            return answers;
        });
    }

    private static BsonDocument comparison(List<Row> rows, BsonValue last) {
        BsonArray keys = new BsonArray();
        rows.forEach(row -> keys.add(new BsonDocument(
                "key", new BsonDocument("$literal", BsonText.parseId(String.valueOf(row.get("_id")))))));
        return new BsonDocument("aggregate", new BsonInt32(1))
                .append(
                        "pipeline",
                        new BsonArray(List.of(
                                new BsonDocument("$documents", keys),
                                new BsonDocument(
                                        "$project", new BsonDocument("precedes", compare("$lte", "$key", last))))))
                .append("cursor", new BsonDocument("batchSize", new BsonInt32(rows.size() + 1)));
    }

    private static BsonArray batch(BsonDocument answer) {
        return answer.getDocument("cursor").getArray("firstBatch");
    }

    @Override
    public void close() {}

    private final class Documents implements Rows {
        private final MongoNamespace name;
        private final Captured collection;
        private Iterator<BsonValue> page = Collections.emptyIterator();
        private String cursor;

        Documents(MongoNamespace name, String cursor) {
            this.name = name;
            this.collection = connector.selection.find(name).orElseThrow();
            this.cursor = cursor;
        }

        @Override
        public Shape shape() {
            return collection.shape();
        }

        @Override
        public @Nullable Row next() {
            if (!page.hasNext()) {
                page = nextPage().iterator();
            }
            if (!page.hasNext()) {
                return null;
            }
            Row row = collection.row(page.next().asDocument());
            cursor = ">" + requireNonNull(row.get("_id"));
            return row;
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
            if (!cursor.isEmpty()) {
                // $gt would match only keys of the cursor's own type. The bound of an index spans all types.
                find.append("min", new BsonDocument("_id", idAt(cursor)));
                filters.add(new BsonDocument("$expr", compare("$ne", "$_id", idAt(cursor))));
            }
            if (!filters.isEmpty()) {
                find.append("filter", new BsonDocument("$and", filters));
            }
            MongoDatabase database = client.getDatabase(name.getDatabaseName());
            try {
                return batch(database.runCommand(find, database.getReadPreference(), BsonDocument.class));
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
