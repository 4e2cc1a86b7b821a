package io.bactrian.camel;

import static com.mongodb.client.model.Filters.eq;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoNamespace;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.RenameCollectionOptions;
import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.BsonSamples;
import io.bactrian.testkit.MongoServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

/** What arrives from MongoDB. */
class MongoSourceTest extends MongoSourceTestSupport {
    private final List<Change> seen = new CopyOnWriteArrayList<>();

    private void startWatching(String from) {
        route(
                from,
                route -> route.process(exchange -> seen.addAll(
                                exchange.getMessage().getBody(ChangeBatch.class).changes()))
                        .to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
    }

    private static BsonDocument sample(BsonValue id) {
        BsonDocument document = new BsonDocument("_id", id);
        document.putAll(BsonSamples.everyType());
        return document;
    }

    @Test
    void everyTypeAndEveryKindOfIdArrivesUnchangedInBothPhases() {
        List<BsonDocument> documents =
                BsonSamples.ids().stream().map(MongoSourceTest::sample).toList();
        collection("early").insertMany(documents);
        shop.createCollection("late");
        startWatching(sourceUri(""));
        collection("late").insertMany(documents);
        expectCopy("early");
        expectCopy("late");
        for (String name : List.of("early", "late")) {
            assertThat(seen.stream().filter(change -> change.shape().table().equals(name)))
                    .map(change -> BsonSamples.bytes(
                            BsonText.parse((String) change.row().get("document"))))
                    .containsExactlyInAnyOrderElementsOf(
                            documents.stream().map(BsonSamples::bytes).toList());
        }
        expect("select document::jsonb #>> '{a.b,nested,0,0,deep,0}' from early where _id = 'ada'", "1");

        collection("early").updateMany(doc("{}"), doc("{$unset: {text: 1}, $push: {ints: 3}}"));
        collection("late").replaceOne(eq("_id", "7"), doc("{only: 'this'}"));
        expectCopy("early");
        expectCopy("late");
        collection("early").deleteMany(doc("{}"));
        expect("select _id from early");
        expectNoConflict();
    }

    @Test
    void anotherMongoDbGetsTheSameBytes() {
        MongoDatabase copy = server.newDatabase();
        List<BsonDocument> documents =
                BsonSamples.ids().stream().map(MongoSourceTest::sample).toList();
        collection("early").insertMany(documents);
        shop.createCollection("late");
        route(
                sourceUri(""),
                route -> route.to("bactrian:mongodb:copy?directConnection=true&hosts=" + server.host() + ":"
                        + server.port() + "&database=" + copy.getName() + "&" + FAIL));
        expectPhase(Phase.STREAMING);
        collection("late").insertMany(documents);
        collection("late").insertOne(doc("{_id: {$numberLong: '5'}}"));
        collection("early").updateMany(doc("{}"), doc("{$unset: {text: 1}, $push: {ints: {$numberLong: '3'}}}"));
        collection("early").deleteMany(doc("{_id: {$type: ['number', 'object', 'binData', 'null']}}"));
        for (String name : List.of("early", "late")) {
            eventually()
                    .untilAsserted(() -> assertThat(bytes(copy, name))
                            .as(() -> "" + pipeline().entities())
                            .isEqualTo(bytes(shop, name)));
        }
    }

    private static List<String> bytes(MongoDatabase database, String name) {
        return database.getCollection(name, BsonDocument.class)
                .find()
                .sort(doc("{_id: 1}"))
                .map(BsonSamples::bytes)
                .into(new ArrayList<>());
    }

    @Test
    void aTransactionIsOneAndAPostImageIsTheDocumentOfItsOwnTime() throws Exception {
        shop.runCommand(doc("{create: 'exact', changeStreamPreAndPostImages: {enabled: true}}"));
        collection("plain").insertMany(numbered(1, 3));
        startWatching(sourceUri("maxBatchSize=7"));
        restart(() -> {
            seen.clear();
            try (ClientSession session = server.client().startSession()) {
                session.withTransaction(() -> {
                    collection("exact").insertMany(session, numbered(1, 20));
                    collection("exact").updateOne(session, eq("_id", 1), doc("{$inc: {n: 1}}"));
                    collection("exact").updateOne(session, eq("_id", 1), doc("{$inc: {n: 1}}"));
                    collection("plain").updateMany(session, doc("{}"), doc("{$inc: {n: 1}}"));
                    return collection("plain").deleteOne(session, eq("_id", 2));
                });
            }
        });
        expectCopy("exact");
        expectCopy("plain");
        assertThat(seen).map(Change::transaction).containsOnly(seen.get(0).transaction());
        assertThat(target.rows("select xmin::text from exact union select xmin::text from plain"))
                .hasSize(1);
        assertThat(seen.subList(20, 22))
                .map(change -> change.row().get("document"))
                .containsExactly("{\"_id\": 1, \"n\": 1}", "{\"_id\": 1, \"n\": 2}");
        expectNoConflict();
    }

    @Test
    void collectionsComeAndGo() {
        collection("dropped").insertMany(numbered(1, 3));
        collection("swapped").insertMany(numbered(1, 3));
        collection("scratch").insertMany(numbered(3, 5));
        shop.runCommand(doc("{create: 'clustered', clusteredIndex: {key: {_id: 1}, unique: true}}"));
        collection("clustered").insertMany(numbered(1, 5));
        shop.runCommand(doc("{create: 'readings', timeseries: {timeField: 'at'}}"));
        shop.createView("seen", "dropped", List.of());
        start(FAIL, "collectionExcludeList=.*[.]scratch");
        expectCopy("clustered");
        expectStop("readings", "time series", "collectionExcludeList");
        assertThat(pipeline().entities()).hasSize(4);

        collection("dropped").drop();
        collection("dropped").insertMany(numbered(2, 2));
        collection("scratch")
                .renameCollection(
                        new MongoNamespace(shop.getName(), "swapped"), new RenameCollectionOptions().dropTarget(true));
        collection("fresh").insertMany(numbered(1, 2));
        List.of("dropped", "swapped", "fresh").forEach(this::expectCopy);

        shop.drop();
        expect("select _id from fresh");
        collection("fresh").insertMany(numbered(2, 4));
        expectCopy("fresh");
        assertThat(entity("fresh").error()).isNull();
    }

    @Test
    void theEndpointsFiltersHoldInBothPhasesOfAWholeDeployment() {
        String people = shop.getName() + ".people";
        collection("people").insertMany(List.of(doc("{_id: 1, pin: 1, home: {zip: 'a'}}"), doc("{_id: 2, old: true}")));
        collection("other").insertMany(numbered(1, 1));
        target.execute("create table people (_id bigint primary key, document jsonb,"
                + " zip text generated always as (document #>> '{home,code}') stored)");
        startWatching(mongoUri(
                server.uri(),
                "collectionIncludeList=" + people + "&fieldExcludeList=" + people + ".pin&fieldRenames=" + people
                        + ".home.zip:code&additionalProperties.snapshot.collection.filter.overrides." + people
                        + "=RAW({old: null})"));
        collection("other").insertMany(numbered(2, 2));
        collection("people").insertOne(doc("{_id: 3, pin: 3, home: {zip: 'c'}}"));
        collection("people").updateOne(eq("_id", new BsonInt32(1)), doc("{$set: {pin: 9, 'home.zip': 'b'}}"));
        expect(
                "select * from people order by 1",
                "1|{\"_id\": 1, \"home\": {\"code\": \"b\"}}|b",
                "3|{\"_id\": 3, \"home\": {\"code\": \"c\"}}|c");
        assertThat(seen).map(Change::entity).containsOnly(people);
    }

    @Test
    void aDocumentThatTheTargetHoldsIsAConflict() {
        target.execute(
                "create table kept (_id text primary key, document jsonb)",
                "insert into kept values ('1', '{}'), ('3', '{}')");
        collection("kept").insertMany(numbered(1, 2));
        start(SKIP);
        collection("kept").insertMany(numbered(3, 4));
        expect("select _id, document = '{}' from kept order by 1", "1|t", "2|f", "3|t", "4|f");
        expect("select count(*) from bactrian_exceptions where kind = 'insert_exists'", "2");
    }

    @Test
    void whatCannotWorkIsRefusedWithItsRemedyAndWithoutThePassword() {
        assertThat(refusalOf(mongoUri(MongoServer.standalone().uri(), "databaseIncludeList=a")))
                .contains("not a replica set", "rs.initiate()");
        assertThat(refusalOf(mongoUri("mongo://ada:s3cret@127.0.0.1", "databaseIncludeList=a")))
                .contains("mongodbConnectionString")
                .doesNotContain("s3cret");
        assertThat(refusalOf(sourceUri("mongodbUser=ada&mongodbPassword=s3cret")))
                .contains("login was refused")
                .doesNotContain("s3cret");
        assertThat(refusalOf(sourceUri("databaseExcludeList=a"))).contains("Keep one");
        assertThat(refusalOf(sourceUri("fieldExcludeList=pin"))).contains("Invalid format: pin");
        assertThat(refusalOf(sourceUri("additionalProperties.cursor.pipeline=[]")))
                .contains("step of the route");
    }

    private String refusalOf(String from) {
        return refusal(() -> route(from, route -> route.to(targetUri(""))));
    }
}
