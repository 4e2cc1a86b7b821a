package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import io.bactrian.internal.apply.Count;
import io.bactrian.testkit.MongoServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines into a MongoDB replica set. With {@code stateStore} it is written as a server without transactions is. */
class MongoTargetTest extends DocumentPipelineContract {
    private final MongoServer server = MongoServer.replicaSet();
    private final MongoDatabase database = server.newDatabase();
    private final String address = server.host() + ":" + server.port();

    @Override
    protected String uri() {
        return "bactrian:mongodb:documents?hosts=" + address + "&directConnection=true&database=" + database.getName();
    }

    @Override
    protected String state() {
        return "";
    }

    @Override
    protected void put(String table, int key, String name) {
        database.getCollection(table)
                .insertOne(new Document("_id", key).append("name", name).append("note", "only here"));
    }

    @Override
    protected String field(String table, String field, Object... key) {
        Document found = database.getCollection(table)
                .find(Filters.eq(key.length == 1 ? key[0] : new Document("a", key[0]).append("b", key[1])))
                .first();
        return found == null ? null : String.valueOf(found.get(field));
    }

    private List<String> names(String table) {
        return database.getCollection(table)
                .find()
                .map(document -> document.getString("name"))
                .into(new ArrayList<>());
    }

    /** Together the target's documents are more than is read at once. */
    @Test
    void largeDocumentsAreSkippedAFewAtATime() {
        source(
                "create table t (id int primary key, name text)",
                "insert into t select g, 'small' from generate_series(1, 21) g");
        IntStream.rangeClosed(1, 20).forEach(key -> put("t", key, "x".repeat(1 << 20)));
        database.runCommand(new Document("profile", 2));

        run(SKIP);

        eventually().until(() -> "small".equals(field("t", "name", 21)));
        eventually().until(() -> entity("t").counts().get(Count.SKIPPED) == 20);
        assertThat(database.getCollection("system.profile")
                        .find(Filters.and(Filters.eq("command.find", "t"), Filters.exists("command.filter._id")))
                        .map(query -> query.getInteger("nreturned")))
                .contains(10)
                .allMatch(documents -> documents <= 12);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCollisionOnAUniqueIndexIsSkippedBySkipAndStopsUpsert(boolean transactions) {
        source(
                "create table kept (id int primary key, name text)",
                "create table over (id int primary key, name text)",
                "create table checked (id int primary key, name text)");
        for (String table : List.of("kept", "over")) {
            put(table, 9, "taken");
            database.getCollection(table)
                    .createIndex(
                            Indexes.ascending("name"),
                            new IndexOptions().unique(true).name("one_name"));
        }
        database.runCommand(Document.parse("{create: 'checked', validator: {name: {$ne: 'bad'}}}"));
        run("entity.public.kept.insertConflictStrategy=SKIP" + (transactions ? "" : super.state()));
        source.execute(
                "insert into kept values (1, 'a'), (2, 'taken'), (3, null), (4, null), (5, 'b');"
                        + " update kept set name = 'c' where id = 1; update kept set name = 'a' where id = 5; update kept set name = 'b' where id = 1",
                "insert into over values (1, 'a'), (2, 'taken')",
                "insert into checked values (1, 'a')",
                "insert into checked values (2, 'b'), (3, 'bad')");
        expectStop("over", "key {id=2} collides with another row on the unique index one_name");
        expectStop("checked", "key {id=3} was refused", "code 121");
        expectName("kept", "b", 1);
        assertThat(names("kept")).containsExactlyInAnyOrder("taken", "b", null, "a");
        assertThat(String.join("", said("Duplicate rows skipped")))
                .contains("keys={id=2} index=one_name", "keys={id=4} index=one_name");
        assertThat(names("over")).containsExactly("taken");
        assertThat(names("checked")).containsExactly("a");
        assertThat(database.getCollection("bactrian_exceptions").countDocuments())
                .isEqualTo(transactions ? 4 : 0);
    }

    @Test
    void aKeyInFieldsIsEnforcedOnlyByAUniqueIndex() {
        source(
                "create table loose (id int primary key, name text)",
                "create table fresh (id int primary key, name text)",
                "insert into loose values (1, 'a')",
                "insert into fresh values (1, 'a'), (2, 'b')");
        database.getCollection("loose").insertOne(new Document("id", 1).append("name", "theirs"));
        run("documentKey=fields&insertConflictStrategy=SKIP");
        assertThat(said("No enforced key"))
                .singleElement()
                .asString()
                .contains("SKIP cannot take effect on public.loose", "unique index");
        assertThat(names("loose")).containsExactlyInAnyOrder("theirs", "a");
        database.getCollection("fresh").insertOne(new Document("id", 3).append("name", "theirs"));
        source.execute(
                "insert into fresh values (3, 'c'); update fresh set name = 'z' where id = 2; delete from fresh where id = 1; truncate loose");
        eventually().untilAsserted(() -> assertThat(names("fresh")).containsExactlyInAnyOrder("z", "theirs"));
        assertThat(database.getCollection("fresh").find().first().get("_id")).isInstanceOf(ObjectId.class);
        assertThat(names("loose")).isEmpty();
    }

    @Test
    void rowsAndPositionCommitTogetherThroughLostCommits() {
        source("create table strict (id int primary key, name text)");
        run(FAIL + "&appName=" + id + "&retryWrites=false");
        server.client()
                .getDatabase("admin")
                .runCommand(
                        Document.parse(
                                "{configureFailPoint: 'failCommand', mode: {times: 4}, data: {appName: '" + id
                                        + "', failCommands: ['commitTransaction'], writeConcernError: {code: 91, errmsg: 'shutting down'}}}"));
        source.execute("insert into strict values (1, 'a')", "insert into strict values (2, 'b')");
        assertThat(said("Pipeline " + id + " is waiting")).first().asString().contains("commit is unknown");
        source.execute("insert into strict values (3, 'c')");
        expectName("strict", "c", 3);
        assertThat(names("strict")).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void mistakesAreNamedBeforeAnythingRuns() {
        source("create table a (id int primary key)", "create table b (id int primary key)");
        context.start();
        Function<String, String> refused = uri -> refusal(() -> {
            try {
                context.getEndpoint(uri).createProducer();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        assertThat(refused.apply(uri() + "&documentKey=FIELD")).contains("ID, FIELDS");
        assertThat(refused.apply(uri() + "&writeConcern=UNACKNOWLEDGED")).contains("would not tell");
        assertThat(refused.apply("bactrian:mongodb:documents?database=d")).contains("no MongoClient named documents");
        assertThat(refused.apply("bactrian:mongodb:documents?database=d&connectionUriString=RAW(mongodb://u:s3cret:@:@"
                        + address + ")"))
                .contains("cannot be read")
                .doesNotContain("s3cret");
        assertThat(refusal(() -> run("collection=one")))
                .contains("Both public.a and public.b would be written to the table one");
    }
}
