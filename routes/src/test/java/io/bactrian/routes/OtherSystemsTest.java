package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import io.bactrian.camel.DuplicateKeyException;
import io.bactrian.camel.DuplicateKeyProcessor;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.testkit.KafkaBroker;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples and the Kamelets that have something other than PostgreSQL at one end. */
class OtherSystemsTest extends ExampleSupport {
    private static final String FROM_POSTGRESQL = "kamelet:bactrian-postgresql-source?databaseHostname={{source.host}}"
            + "&databasePort={{source.port}}&databaseUser={{source.user}}&databasePassword=RAW({{source.password}})"
            + "&databaseDbname={{source.database}}";
    private static final String WAREHOUSE =
            "jdbcUrl=RAW({{warehouse.url}})&username={{warehouse.user}}&password=RAW({{warehouse.password}})";
    private static final String STATE = "&stateJdbcUrl=RAW({{warehouse.url}})&stateUsername={{warehouse.user}}"
            + "&statePassword=RAW({{warehouse.password}})";
    private static final String TO_WAREHOUSE = "kamelet:bactrian-jdbc-sink?" + WAREHOUSE;
    private static final String STRATEGIES =
            "&entity.%1$s.customers.insertConflictStrategy=SKIP&entity.%1$s.payments.insertConflictStrategy=FAIL";
    private static final String KAMELETS = "Kamelets";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"examples/from-mysql.yaml", KAMELETS})
    void fromMariaDb(String example) throws Exception {
        Shop shop = closing(new Shop(Product.MARIADB));
        start(
                shop,
                example,
                route(
                        "from-mysql",
                        "kamelet:bactrian-mysql-source?databaseHostname={{source.host}}&databasePort={{source.port}}"
                                + "&databaseUser={{source.user}}&databasePassword={{source.password}}&databaseIncludeList={{source.database}}",
                        TO_WAREHOUSE + STRATEGIES.formatted(shop.source.name())));
        shop.expectThreeStrategies();
    }

    @ParameterizedTest
    @ValueSource(strings = {"examples/from-mongodb.yaml", KAMELETS})
    void fromMongoDb(String example) throws Exception {
        Shop shop = closing(new Shop());
        MongoDatabase mongo = mongo(shop);
        mongo.getCollection("reviews").insertOne(new Document("_id", 1).append("note", "copied"));
        start(
                shop,
                example,
                route(
                        "from-mongodb",
                        "kamelet:bactrian-mongodb-source?mongodbConnectionString=RAW({{mongodb.uri}})&databaseIncludeList={{mongodb.database}}",
                        TO_WAREHOUSE));
        mongo.getCollection("reviews").insertOne(new Document("_id", 2).append("note", "new"));
        shop.expectRows("select _id, document ->> 'note' from reviews order by 1", "1|copied", "2|new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"examples/to-mongodb.yaml", KAMELETS})
    void toMongoDb(String example) throws Exception {
        Shop shop = closing(new Shop());
        MongoDatabase mongo = mongo(shop);
        Shop.TABLES.forEach(name -> mongo.getCollection(name).insertOne(new Document("_id", 2).append("note", "kept")));
        start(
                shop,
                example,
                route(
                        "to-mongodb",
                        FROM_POSTGRESQL,
                        "kamelet:bactrian-mongodb-sink?connectionUriString=RAW({{mongodb.uri}})&database={{mongodb.database}}"
                                + "&entity.public.customers.insertConflictStrategy=SKIP"));
        shop.collide();
        Shop.eventually().untilAsserted(() -> {
            assertThat(notes(mongo, "orders")).containsExactly("copied", "new", "new");
            assertThat(notes(mongo, "customers")).containsExactly("copied", "kept", "new");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"examples/through-kafka.yaml", KAMELETS})
    void throughKafka(String example) throws Exception {
        Shop shop = closing(new Shop());
        shop.properties.setProperty("kafka.brokers", KafkaBroker.shared().address());
        shop.properties.setProperty("kafka.prefix", shop.source.name());
        start(
                shop,
                example,
                route(
                                "out",
                                FROM_POSTGRESQL,
                                "kamelet:bactrian-kafka-sink?prefix={{kafka.prefix}}&brokers={{kafka.brokers}}" + STATE)
                        + route(
                                "in",
                                "kamelet:bactrian-kafka-source?topics={{kafka.prefix}}.*&brokers={{kafka.brokers}}",
                                TO_WAREHOUSE + "&allowUnknownEntities=true" + STRATEGIES.formatted("public")));
        shop.expect("payments", "1|copied", "2|kept");
        shop.collide();
        shop.expect("orders", "1|copied", "2|new", "3|new");
        shop.expect("customers", "1|copied", "2|kept", "3|new");
        shop.expectRows("select resolution from bactrian_exceptions order by entity", "SKIPPED", "STOPPED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"examples/to-files.yaml", KAMELETS})
    void toFiles(String example) throws Exception {
        Shop shop = closing(new Shop());
        shop.properties.setProperty("changes.folder", folder.toString());
        start(
                shop,
                example,
                route(
                        "to-files",
                        FROM_POSTGRESQL,
                        "kamelet:bactrian-endpoint-sink?endpoint=file:{{changes.folder}}" + STATE));
        shop.source.execute("delete from orders");
        Shop.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(Resources.in(folder.toString(), ".jsonl").stream()
                                .filter(file -> file.toString().contains("orders"))
                                .map(Resources::text)
                                .collect(Collectors.joining()))
                        .containsSubsequence("\"op\":\"r\"", "\"op\":\"d\""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"examples/import-csv.yaml", "src/main/java/io/bactrian/examples/ImportCsv.java"})
    void fromCsv(String example) throws Exception {
        Shop shop = closing(new Shop());
        shop.properties.setProperty("import.folder", folder.toString());
        Files.writeString(folder.resolve("customers.csv"), "id,note,region\n2,new,EU\n3,new,US\n");
        run(example, shop.properties);
        shop.expect("customers", "2|kept", "3|new");
    }

    @Test
    void theActionTakesEachStrategy() throws Exception {
        Shop shop = closing(new Shop());
        String action = "- from: {uri: 'direct:%s', steps: [kamelet: 'bactrian-duplicate-key-action?" + WAREHOUSE
                + "&table=%1$s&insertConflictStrategy=%s']}\n";
        Running running = start(
                shop,
                KAMELETS,
                action.formatted("orders", "UPSERT")
                        + action.formatted("customers", "SKIP")
                        + action.formatted("payments", "FAIL"));
        List<Map<String, Object>> rows = List.of(Map.of("id", 2, "note", "new"), Map.of("id", 3, "note", "new"));
        List<Exchange> results = Shop.TABLES.stream()
                .map(table -> running.context
                        .createFluentProducerTemplate()
                        .to("direct:" + table)
                        .withBody(rows)
                        .send())
                .toList();

        shop.expect("orders", "2|new", "3|new");
        shop.expect("customers", "2|kept", "3|new");
        shop.expect("payments", "2|kept");
        assertThat(results.get(1).getMessage().getHeader(DuplicateKeyProcessor.SKIPPED))
                .isEqualTo(1);
        assertThat(results.get(2).getException()).isInstanceOf(DuplicateKeyException.class);
    }

    /** The tests have no server of theirs, so only their options are checked. */
    @ParameterizedTest
    @ValueSource(strings = {"examples/from-sqlserver.yaml", "examples/from-oracle.yaml", "examples/from-db2.yaml"})
    void isAccepted(String example) throws Exception {
        Running running = closing(new Running(closing(new Shop()).properties));
        running.wire(Running.file(example));
        assertThat(Pipelines.of(running.context).wirings()).hasSize(1);
    }

    private Running start(Shop shop, String example, String kamelets) throws Exception {
        Running running = closing(new Running(shop.properties));
        running.start(example.equals(KAMELETS) ? Running.yaml(kamelets) : Running.file(example));
        return running;
    }

    private static String route(String pipeline, String source, String sink) {
        return "- from: {uri: '%2$s&pipeline=%1$s', steps: [to: '%3$s&pipeline=%1$s']}\n"
                .formatted(pipeline, source, sink);
    }

    private static MongoDatabase mongo(Shop shop) {
        MongoDatabase database = MongoServer.replicaSet().newDatabase();
        shop.properties.setProperty("mongodb.uri", MongoServer.replicaSet().uri());
        shop.properties.setProperty("mongodb.database", database.getName());
        return database;
    }

    private static List<String> notes(MongoDatabase mongo, String collection) {
        return mongo.getCollection(collection)
                .find()
                .sort(new Document("_id", 1))
                .map(document -> document.getString("note"))
                .into(new ArrayList<>());
    }
}
