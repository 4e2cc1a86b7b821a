package io.bactrian.sources.internal.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bson.BsonDocument.parse;

import com.mongodb.client.MongoCollection;
import io.bactrian.Row;
import io.bactrian.camel.internal.endpoints.Sources;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.testkit.MongoServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The snapshot of a sharded cluster, shown on a replica set. */
@ResourceLock("MongoDB snapshot history")
class OverlayTest {
    @Test
    void aSnapshotWithAnOverlayIsTheCollectionAtTheOverlaysEndInTheOrderOfItsIds() throws Exception {
        MongoServer server = MongoServer.replicaSet();
        MongoCollection<BsonDocument> collection = server.newDatabase().getCollection("t", BsonDocument.class);
        String entity = collection.getNamespace().getFullName();
        collection.insertMany(IntStream.rangeClosed(1, 5_010)
                .mapToObj(id -> parse("{_id: " + id + "}"))
                .toList());
        try (CamelContext context = new DefaultCamelContext();
                MongoDeployment deployment = (MongoDeployment) Sources.prepare(
                                context,
                                "debezium-mongodb:shop",
                                Map.of(
                                        "mongodbConnectionString",
                                        server.uri(),
                                        "databaseIncludeList",
                                        collection.getNamespace().getDatabaseName()))
                        .apply("shop")
                        .connect()) {
            BsonTimestamp time = deployment.present();
            collection.insertMany(
                    List.of(parse("{_id: 'z'}"), parse("{_id: 0}"), parse("{_id: 2.5}"), parse("{_id: 5000.5}")));
            collection.deleteMany(parse("{_id: {$in: [1, 5000, 5010]}}"));
            collection.updateMany(parse("{_id: {$in: [3, 5001]}}"), parse("{$set: {n: 1}}"));
            List<String> expected = collection
                    .find()
                    .sort(parse("{_id: 1}"))
                    .map(BsonText::json)
                    .into(new ArrayList<>());
            BsonTimestamp until = deployment.present();
            collection.insertOne(parse("{_id: 'too late'}"));

            try (Snapshot snapshot = deployment.snapshot(time, new Overlay(until, List.of(entity)))) {
                assertThat(snapshot.position()).isEqualTo(OplogPosition.text(until));
                assertThat(documents(snapshot.read(entity, ""))).isEqualTo(expected);
                assertThat(documents(snapshot.read(entity, ">3"))).isEqualTo(expected.subList(4, expected.size()));
            }
        }
    }

    private static List<Object> documents(Snapshot.Rows rows) {
        List<Object> documents = new ArrayList<>();
        for (Row row = rows.next(); row != null; row = rows.next()) {
            documents.add(row.get("document"));
        }
        return documents;
    }
}
