package io.bactrian.bench;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.util.List;
import java.util.Map;
import org.bson.Document;

/** A stream of inserts into a MongoDB replica set, which only Bactrian runs. It is timed and checked as a race is. */
final class MongoRace {
    private MongoRace() {}

    /** Changes a second. */
    static double rate(Stage stage, Workload workload) {
        UrlDataSource source = stage.source.fresh("db");
        new Sql(source).execute(workload.create());
        MongoServer server = MongoServer.replicaSet();
        MongoDatabase database = server.newDatabase();
        MongoCollection<Document> target = database.getCollection("t0");
        Map<String, String> options =
                Map.of("connectionUriString", server.uri(), "database", database.getName(), "timestamps", "MILLIS");
        try (Bactrian bactrian =
                new Bactrian(stage, "bench", List.of(), "mongodb:target", options, Map.of("snapshotMode", "no_data"))) {
            Child process = bactrian.awaitPhase("STREAMING").process;
            process.freeze();
            workload.loadInto(source);
            long expected = Checksum.of(source, 1, "true");
            process.thaw();
            return new Stopwatch(stage, process)
                    .time(
                            workload.changes(),
                            () -> target.countDocuments(new Document("_id", workload.lastId())) > 0,
                            () -> Checksum.of(target) == expected)
                    .figure();
        } finally {
            database.drop();
        }
    }
}
