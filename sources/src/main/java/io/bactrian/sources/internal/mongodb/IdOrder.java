package io.bactrian.sources.internal.mongodb;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import io.bactrian.Row;
import io.bactrian.catalog.internal.bson.BsonText;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The order of a collection's {@code _id}s. The server compares, since only it knows the order of types and the collation. */
final class IdOrder {
    private static final int COMPARED_AT_ONCE = 1_000;

    private final MongoDatabase database;
    private final @Nullable BsonValue collation;

    IdOrder(MongoClient client, MongoNamespace name) {
        this.database = client.getDatabase(name.getDatabaseName());
        BsonDocument collection = database.listCollections(BsonDocument.class)
                .filter(new BsonDocument("name", new BsonString(name.getCollectionName())))
                .first();
        this.collation =
                collection == null ? null : collection.getDocument("options").get("collation");
    }

    static BsonValue id(Row row) {
        return BsonText.parseId(String.valueOf(row.get("_id")));
    }

    /** An expression that compares a field with a value. */
    static BsonDocument compare(String operator, String field, BsonValue value) {
        return new BsonDocument(
                operator, new BsonArray(List.of(new BsonString(field), new BsonDocument("$literal", value))));
    }

    /** For each row in turn, whether its {@code _id} is at or before another. */
    List<Boolean> precede(List<Row> rows, BsonValue last) {
        List<Boolean> answers = new ArrayList<>();
        BsonDocument stage = new BsonDocument("$project", new BsonDocument("precedes", compare("$lte", "$key", last)));
        for (int from = 0; from < rows.size(); from += COMPARED_AT_ONCE) {
            aggregate(rows.subList(from, Math.min(rows.size(), from + COMPARED_AT_ONCE)), List.of(stage))
                    .forEach(answer -> answers.add(
                            answer.asDocument().getBoolean("precedes").getValue()));
        }
        return answers;
    }

    List<Row> sort(List<Row> rows) {
        return aggregate(
                        rows,
                        List.of(BsonDocument.parse("{$sort: {key: 1}}"), BsonDocument.parse("{$project: {at: 1}}")))
                .stream()
                .map(answer -> rows.get(answer.asDocument().getInt32("at").getValue()))
                .toList();
    }

    /** Each answer is smaller than its key's part of the command, so one batch holds them all. */
    private BsonArray aggregate(List<Row> rows, List<BsonDocument> stages) {
        BsonArray keys = new BsonArray();
        rows.forEach(row -> keys.add(new BsonDocument("key", new BsonDocument("$literal", id(row)))
                .append("at", new BsonInt32(keys.size()))));
        BsonArray pipeline = new BsonArray(List.of(new BsonDocument("$documents", keys)));
        pipeline.addAll(stages);
        BsonDocument command = new BsonDocument("aggregate", new BsonInt32(1))
                .append("pipeline", pipeline)
                .append("cursor", new BsonDocument("batchSize", new BsonInt32(rows.size() + 1)));
        if (collation != null) {
            command.append("collation", collation);
        }
        return database.runCommand(command, BsonDocument.class)
                .getDocument("cursor")
                .getArray("firstBatch");
    }
}
