package io.bactrian.camel;

import static io.bactrian.InsertConflictStrategy.FAIL;
import static io.bactrian.InsertConflictStrategy.SKIP;
import static io.bactrian.InsertConflictStrategy.UPSERT;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.IndexOptions;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.testkit.MongoServer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.impl.DefaultCamelContext;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The strategies around the user's own {@code mongodb:} insert. */
class WrappedMongoTest extends DirectTestSupport {
    private MongoCollection<Document> customers;
    private String uri;

    private void onMongo(boolean replicaSet) {
        MongoServer server = replicaSet ? MongoServer.replicaSet() : MongoServer.standalone();
        MongoDatabase shop = server.newDatabase();
        customers = shop.getCollection("customers");
        context = new DefaultCamelContext();
        context.getRegistry().bind("client", MongoClient.class, server.client());
        uri = "mongodb:client?database=" + shop.getName() + "&collection=customers&operation=insert";
    }

    private void around(InsertConflictStrategy strategy) {
        route(route -> route.process(
                DuplicateKeyProcessor.around(uri).strategy(strategy).build()));
    }

    private List<String> stored() {
        return customers
                .find()
                .sort(new Document("_id", 1))
                .map(document -> document.values().toString())
                .into(new ArrayList<>());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachStrategyHoldsById(boolean replicaSet) {
        onMongo(replicaSet);
        customers.insertOne(new Document(row("_id", 1, "name", "Ann", "kept", "mine")));
        List<Object> batch = List.of(
                row("_id", 2, "name", "Bo"), "{_id: 1, name: 'Anna'}", new Document(row("_id", 2, "name", "Bob")));
        around(FAIL);
        assertThat(failure(batch)).isInstanceOfSatisfying(DuplicateKeyException.class, e -> {
            assertThat(e.key()).isEqualTo(Map.of("_id", 1L));
            assertThat(e.existingRow()).containsEntry("name", "Ann");
        });
        assertThat(stored()).containsExactly("[1, Ann, mine]");
        around(SKIP);
        Message skipped = send(batch);
        assertThat(counts(skipped)).containsExactly(1, 0, 2);
        assertThat(skipped.getHeader("CamelMongoOid")).isEqualTo(List.of(2));
        assertThat(stored()).containsExactly("[1, Ann, mine]", "[2, Bo]");
        around(UPSERT);
        assertThat(counts(send(batch))).containsExactly(0, 3, 0);
        assertThat(stored()).containsExactly("[1, Anna, mine]", "[2, Bob]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aUniqueIndexIsTheKeyOfDocumentsWithoutAnId(boolean replicaSet) {
        onMongo(replicaSet);
        customers.createIndex(new Document("email", 1), new IndexOptions().unique(true));
        around(UPSERT);
        ObjectId id = send(row("email", "a", "name", "Ann")).getHeader("CamelMongoOid", ObjectId.class);
        assertThat(counts(send(List.of(row("email", "a", "name", "Anna"), row("email", "b", "name", "Bo")))))
                .containsExactly(1, 1, 0);
        assertThat(stored()).hasSize(2).contains("[" + id + ", a, Anna]");
        assertThat(failure(row("_id", 7, "email", "a")))
                .isInstanceOf(DuplicateKeyException.class)
                .hasMessageContaining("email_1");
        around(SKIP);
        assertThat(send(List.of(row("_id", id, "email", "c"), row("_id", 7, "email", "b")))
                        .getHeader("CamelBactrianSkippedKeys"))
                .isEqualTo(List.of(Map.of("_id", id), Map.of("_id", 7)));
        assertThat(stored()).hasSize(2);
    }

    @Test
    void documentsAreStoredAsTheStockEndpointStoresThem() {
        onMongo(true);
        List<Document> documents = List.of(
                new Document(row(
                        "_id",
                        "507f1f77bcf86cd799439011",
                        "n",
                        1,
                        "at",
                        Date.from(Instant.EPOCH),
                        "list",
                        List.of(1L, 2.0),
                        "none",
                        null)),
                new Document(row(
                        "_id",
                        new Document("a", 1L),
                        "n",
                        1L,
                        "at",
                        new Document("$date", "no date"),
                        "money",
                        Decimal128.parse("1.50"),
                        "bytes",
                        new byte[] {1})));
        to(uri);
        send(documents);
        List<BsonDocument> stock = customers.find(BsonDocument.class).into(new ArrayList<>());
        customers.drop();
        to("bactrian:" + uri);
        send(documents);
        assertThat(customers.find(BsonDocument.class).into(new ArrayList<>()))
                .containsExactlyInAnyOrderElementsOf(stock);
        assertThat(counts(send(documents))).containsExactly(0, 2, 0);
        assertThat(customers.find(BsonDocument.class).into(new ArrayList<>()))
                .containsExactlyInAnyOrderElementsOf(stock);
    }

    @Test
    void envelopesAndUpsertUriAndBadInput() {
        onMongo(true);
        to("bactrian:" + uri + "&upsertUri=RAW(" + uri.replace("=insert", "=save") + ")");
        send(row("_id", 1, "name", "Ann", "kept", "mine"));
        assertThat(counts(send(row("_id", 1, "name", "Anna")))).containsExactly(0, 1, 0);
        assertThat(stored()).containsExactly("[1, Anna]");
        assertThat(failure(7)).hasMessageContaining("must be a Document");
        assertThat(failure(row("_id", 2, "odd", new Thread()))).hasMessageContaining("Cannot write a document");
        assertThat(attempt(row("_id", 2), Map.of("CamelMongoDbOperation", "remove"))
                        .getException())
                .hasMessageContaining("operation=insert");

        to("bactrian:" + uri + "&keyColumns=id");
        send("{\"op\":\"c\",\"after\":{\"id\":2,\"name\":\"Bo\"},\"source\":{\"table\":\"people\"}}");
        send("{\"op\":\"d\",\"before\":{\"id\":1},\"source\":{\"table\":\"people\"}}");
        assertThat(stored()).containsExactly("[2, 2, Bo]");
    }

    @Test
    void threadsThatRaceForOneIdInsertItOnce() {
        onMongo(true);
        around(SKIP);
        send(row("_id", 0));
        List<CompletableFuture<Message>> sent = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> send(row("_id", 1)), work -> new Thread(work).start()))
                .limit(3)
                .toList();
        assertThat(sent.stream().map(each -> counts(each.join()).get(0))).containsExactlyInAnyOrder(1, 0, 0);
    }
}
