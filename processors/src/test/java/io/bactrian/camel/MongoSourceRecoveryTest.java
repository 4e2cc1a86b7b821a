package io.bactrian.camel;

import static com.mongodb.client.model.Filters.eq;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoDatabase;
import io.bactrian.ChangeBatch;
import io.bactrian.camel.internal.route.PipelineEnds;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.audit.Rehearsal;
import io.bactrian.internal.audit.Verification;
import io.bactrian.internal.source.Phase;
import io.bactrian.sources.internal.capture.CaptureReader;
import io.bactrian.spi.Session;
import io.bactrian.testkit.BsonSamples;
import io.bactrian.testkit.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

/** A pipeline from MongoDB that is interrupted, falls behind, or is compared with its source. */
class MongoSourceRecoveryTest extends MongoSourceTestSupport {
    @Test
    void anInterruptedSnapshotGoesOnAcrossTypesOfIdAndInTheCollectionsCollation() throws Exception {
        shop.runCommand(doc("{create: 'mixed', collation: {locale: 'en'}}"));
        List<BsonValue> ids = BsonSamples.ids();
        collection("mixed")
                .insertMany(ids.stream().map(id -> new BsonDocument("_id", id)).toList());
        AtomicBoolean blocked = new AtomicBoolean(true);
        route(
                sourceUri("snapshotFetchSize=1"),
                route -> route.process(exchange -> {
                            if (blocked.get()
                                    && "Ada"
                                            .equals(exchange.getMessage()
                                                    .getBody(ChangeBatch.class)
                                                    .changes()
                                                    .get(0)
                                                    .row()
                                                    .get("_id"))) {
                                throw new IllegalStateException("broken off");
                            }
                        })
                        .to(targetUri(FAIL)));
        expectPhase(Phase.WAITING);
        expect("select _id from mixed where _id in ('7', 'ada', 'Ada', '\"true\"', 'true') order by 1", "7", "ada");
        restart(() -> {
            collection("mixed").updateMany(doc("{}"), doc("{$set: {n: 1}}"));
            collection("mixed").deleteMany(doc("{_id: {$in: [7, 'ada', true]}}"));
            // By their bytes, "B" comes before the cursor "ada", and "Aa" and "ab" are on either side of it.
            collection("mixed")
                    .insertMany(List.of(
                            doc("{_id: 'B'}"),
                            doc("{_id: 'Aa'}"),
                            doc("{_id: 'ab'}"),
                            doc("{_id: 8}"),
                            doc("{_id: false}")));
            blocked.set(false);
        });
        expectCopy("mixed");
        expectNoConflict();
    }

    @Test
    void aSnapshotUnderLoadThatOutlastsTheServersHistoryNeitherOverlapsNorLeavesAGap() throws Exception {
        collection("t").insertMany(numbered(1, 10_500));
        AtomicBoolean writing = new AtomicBoolean(true);
        AtomicInteger batches = new AtomicInteger();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            for (int i = 1; writing.get() && i < 1_000; i++) {
                collection("t").insertMany(List.of(doc("{_id: -" + i + "}"), doc("{_id: " + (20_000 + i) + "}")));
                collection("t").updateOne(eq("_id", i * 10), doc("{$inc: {n: 1}}"));
                collection("t").deleteOne(eq("_id", 10_501 - i * 10));
            }
        });
        List<String> snapshots = new ArrayList<>();
        try {
            route(
                    sourceUri("snapshotFetchSize=2000"),
                    route -> route.process(exchange -> {
                                var transaction = exchange.getMessage()
                                        .getBody(ChangeBatch.class)
                                        .transactions()
                                        .get(0);
                                if (transaction.snapshot()) {
                                    snapshots.add(transaction.position());
                                    if (batches.incrementAndGet() == 1) {
                                        forget(transaction.position());
                                    }
                                }
                            })
                            .to(targetUri(FAIL)));
            expectPhase(Phase.STREAMING);
        } finally {
            writing.set(false);
        }
        load.get();
        expectCopy("t");
        expectNoConflict();
        assertThat(snapshots.stream().distinct()).hasSizeGreaterThan(1);
    }

    /** Makes the server drop its history up to a snapshot's position. */
    private void forget(String position) {
        MongoDatabase admin = server.client().getDatabase("admin");
        String[] time = position.split("\\.");
        admin.runCommand(doc("{setParameter: 1, minSnapshotHistoryWindowInSeconds: 0}"));
        try {
            eventually().untilAsserted(() -> {
                admin.runCommand(doc("{appendOplogNote: 1, data: {}}"));
                assertThatThrownBy(() -> shop.runCommand(doc("{find: 't', limit: 1, readConcern: {level: 'snapshot',"
                                + " atClusterTime: {$timestamp: {t: " + time[0] + ", i: " + time[1] + "}}}}")))
                        .hasMessageContaining("SnapshotTooOld");
            });
        } finally {
            admin.runCommand(doc("{setParameter: 1, minSnapshotHistoryWindowInSeconds: 300}"));
        }
    }

    @Test
    void anOutageIsWaitedOutAndALostPositionIsANamedFailure() throws Exception {
        Proxy proxy = closing(server.newProxy());
        collection("t").insertMany(numbered(1, 2));
        route(
                mongoUri(
                        server.uri(proxy),
                        "mongodbServerSelectionTimeoutMs=2000&databaseIncludeList=" + shop.getName()),
                route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        proxy.refuse();
        collection("t").insertMany(numbered(3, 4));
        expectPhase(Phase.WAITING);
        proxy.restore();
        expectCopy("t");
        expectNoConflict();

        restart(
                () -> target.execute(
                        "update bactrian_pipelines set checkpoint = regexp_replace(checkpoint, '\\d{10}\\.\\d+(/\\w+)?', '1000000000.1')"));
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("oplog", "no longer holds", "2001-09-09", "bactrian remove");
    }

    @Test
    void verifyTellsDriftFromChangesInFlightAndAReloadMendsIt() throws Exception {
        BsonDocument every = BsonSamples.everyType();
        collection("t").insertMany(numbered(1, 4));
        collection("t").insertOne(every);
        start(FAIL);
        PipelineEnds wiring = Pipelines.of(context).wirings().get(0);
        assertThat(differences(wiring)).isEmpty();
        target.execute("delete from t where _id = '1'", "update t set document = '{}' where _id = '2'");
        try (CaptureReader reader = new CaptureReader(wiring.source());
                Session session = wiring.target().open()) {
            assertThat(new Rehearsal(id, session, wiring.options(), reader).run((entity, rows, total) -> {}))
                    .singleElement()
                    .satisfies(forecast -> assertThat(List.of(forecast.duplicates(), forecast.inserted()))
                            .containsExactly(4L, 1L));
        }

        try (var lock = target.dataSource().getConnection();
                var statement = lock.createStatement()) {
            lock.setAutoCommit(false);
            statement.execute("select from t where _id = '3' for update");
            collection("t").deleteOne(eq("_id", 3));
            assertThat(differences(wiring))
                    .containsExactlyInAnyOrder(
                            "{_id=1} MISSING UNEXPLAINED", "{_id=2} DIFFERENT UNEXPLAINED", "{_id=3} EXTRA IN_FLIGHT");
        }
        pipeline().reload(shop.getName() + ".t");
        expectCopy("t");
        expectNoConflict();
    }

    private List<String> differences(PipelineEnds wiring) {
        List<String> found = new ArrayList<>();
        try (CaptureReader reader = new CaptureReader(wiring.source());
                Session session = wiring.target().open();
                Verification verification = new Verification(id, session, wiring.options(), reader)) {
            verification.run((entity, rows, total) -> {});
            verification.differences(each -> found.add(each.key() + " " + each.kind() + " " + each.reason()));
        }
        return found;
    }

    @Test
    void aReplicaSetWhoseElectionsBeginAgainIsReloaded() throws Exception {
        collection("t").insertMany(numbered(1, 2));
        start(FAIL);
        expectCopy("t");
        restart(() -> {});
        expectPhase(Phase.STREAMING);
        assertThat(entity("t").warning()).isNull();
        target.execute("update t set document = '{}'");
        // As if the pipeline had last seen the ninth election of another set.
        restart(() -> target.execute("update bactrian_entities set details = regexp_replace(details,"
                + " '7fffffff[0-9a-f]{16}', '7fffffff0000000000000009')"));
        expectCopy("t");
    }
}
