package io.bactrian.app.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.mongodb.client.MongoDatabase;
import io.bactrian.app.Jvm;
import io.bactrian.app.Rest;
import io.bactrian.app.Shop;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Requirement;
import io.bactrian.testkit.Server;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.types.Decimal128;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The release's own program writes the state and is killed, and this one goes on from there. {@code BACTRIAN_RELEASE} names a
 * checkout of the release, as {@code .ci/run} makes one.
 */
class UpgradeTest {
    private static final List<String> TABLES = List.of("kept", "halted", "idle");
    private static final String ELEMENTS = " (id int primary key, note varchar(20), price decimal(9, 2))";
    private static final int ROWS = 300;
    private static final int BATCH = 100;

    /** Holds the snapshot up after its first batch, for as long as the variable says. */
    private static final String BRAKE = """
            - filter:
                simple: "${body.changes[0].row[id]} > %d"
                steps:
                  - delay: {constant: "{{env:BRAKE_MILLIS:0}}", asyncDelayed: false}
            """.formatted(BATCH);

    private static Path launcher;

    @TempDir
    Path folder;

    private Database source;
    private String schema;

    /** A target: its part of the route, and its rows as the source's are read. */
    private record Warehouse(String beans, String uri, String options, Function<String, List<String>> rows) {}

    @BeforeAll
    static void findTheRelease() {
        launcher = Optional.ofNullable(System.getenv("BACTRIAN_RELEASE"))
                .map(home -> Path.of(home, "bactrian").toAbsolutePath())
                .orElseThrow(
                        () -> Requirement.missing("The test needs BACTRIAN_RELEASE set to a checkout of the release"));
    }

    @Test
    void fromPostgresqlWithTheStateInPostgresql() throws Exception {
        intoSql(Product.POSTGRESQL, Product.POSTGRESQL, "");
    }

    @Test
    void fromMysqlWithTheStateInMariadb() throws Exception {
        intoSql(Product.MYSQL, Product.MARIADB, "");
    }

    @Test
    void fromMysqlWithTheStateEmbedded() throws Exception {
        intoSql(Product.MYSQL, Product.POSTGRESQL, ", stateStore: embedded");
        assertThat(folder.resolve(".bactrian")).isNotEmptyDirectory();
    }

    @Test
    void fromPostgresqlWithTheStateInMongodb() throws Exception {
        MongoDatabase target = MongoServer.replicaSet().newDatabase();
        for (String table : List.of("kept", "halted")) {
            target.getCollection(table)
                    .insertOne(new Document("_id", 2).append("id", 2).append("note", "local"));
        }
        upgrade(
                Product.POSTGRESQL,
                new Warehouse(
                        "",
                        "mongodb:warehouse",
                        ", connectionUriString: 'RAW(%s)', database: %s"
                                .formatted(MongoServer.replicaSet().uri(), target.getName()),
                        table -> target.getCollection(table)
                                .find()
                                .sort(new Document("_id", 1))
                                .map(UpgradeTest::row)
                                .into(new ArrayList<>())));
    }

    private static String row(Document document) {
        BigDecimal price = document.get("price") instanceof Decimal128 number ? number.bigDecimalValue() : null;
        return document.get("_id") + "|" + Objects.toString(document.get("note"), "NULL") + "|"
                + Objects.toString(price, "NULL");
    }

    private void intoSql(Product from, Product into, String options) throws Exception {
        try (Database target = Server.of(into).newDatabase()) {
            for (String table : List.of("kept", "halted")) {
                target.execute(
                        "create table " + table + ELEMENTS, "insert into " + table + " values (2, 'local', null)");
            }
            String beans = """
                    - beans:
                        - name: warehouse
                          type: com.zaxxer.hikari.HikariDataSource
                          properties: {jdbcUrl: "%s", username: %s, password: %s}
                    """.formatted(target.jdbcUrl(), target.user(), target.password());
            upgrade(from, new Warehouse(beans, "jdbc:warehouse", options, table -> rows(target, table)));
        }
    }

    private static List<String> rows(Database database, String table) {
        return database.rows("select id, note, price from " + table + " order by id");
    }

    private void upgrade(Product from, Warehouse target) throws Exception {
        try (Database database = Server.of(from).newDatabase()) {
            source = database;
            schema = from == Product.POSTGRESQL ? "public" : source.name();
            TABLES.forEach(table -> source.execute("create table " + table + ELEMENTS));
            source.execute(
                    "create table big" + ELEMENTS,
                    IntStream.rangeClosed(1, ROWS)
                            .mapToObj(id -> "(" + id + ", 'copied', 1)")
                            .collect(Collectors.joining(", ", "insert into big values ", "")));
            Files.writeString(
                    folder.resolve("route.yaml"),
                    target.beans
                            + route("shop", "(kept|halted|idle)", "", target)
                            + route("copy", "big", BRAKE, target));

            JsonNode answered = runTheRelease(target);
            TABLES.forEach(table -> source.execute("insert into " + table + " values (4, 'meanwhile', null)"));
            source.execute(
                    "update big set note = 'meanwhile' where id in (1, " + ROWS + ")", "delete from big where id = 2");

            try (Jvm current = new Jvm(folder, "run", "route.yaml", "--port", "0")) {
                Rest shop = new Rest(current.url(), name("shop")).streaming();
                assertThat(fields(shop.get(entity("halted")))).containsAll(fields(answered));
                goOn(shop, target);
                Rest copy = new Rest(shop.url(), name("copy")).streaming();
                expectSame("big", target);
                // Under FAIL a row that was copied twice would have stopped it.
                assertThat(copy.get(entity("big")).path("state").asText()).isEqualTo("RUNNING");
                assertThat(copy.get(entity("big")).at("/counts/inserted").asInt())
                        .isEqualTo(ROWS);
            }
        }
    }

    /** Leaves a live setting, records, two backlogs and a third of a snapshot. Returns what REST said of an entity. */
    private JsonNode runTheRelease(Warehouse target) throws IOException {
        ProcessBuilder command = new ProcessBuilder(launcher.toString(), "run", "route.yaml", "--port", "0");
        command.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        command.environment().put("BRAKE_MILLIS", "3600000");
        try (Jvm release = new Jvm(folder, command.directory(folder.toFile()))) {
            Rest shop = new Rest(release.url(), name("shop")).streaming();
            shop.ask(
                    200, "PUT", entity("kept"), "{'entityType': {'type': 'Target', 'insertConflictStrategy': 'SKIP'}}");
            shop.post(entity("idle") + "/pause");
            for (String table : TABLES) {
                source.execute(
                        "insert into " + table + " values (1, 'å', 1.50), (2, 'b', null)",
                        "update " + table + " set id = 3 where id = 1");
            }
            shop.expect(entity("idle"), "/backlog", "3");
            shop.expect(entity("halted"), "/state", "STOPPED");
            Shop.eventually()
                    .ignoreExceptions()
                    .until(() -> target.rows.apply("big").size() == BATCH);
            new Rest(shop.url(), name("copy")).expect(entity("big"), "/snapshot/rows", String.valueOf(BATCH));
            return shop.get(entity("halted"));
        }
    }

    private void goOn(Rest shop, Warehouse target) {
        shop.expect(entity("idle"), "/backlog", "4");
        assertThat(TABLES.stream()
                        .map(table -> shop.get(entity(table)).path("state").asText()))
                .containsExactly("RUNNING", "STOPPED", "PAUSED");
        assertThat(shop.get(entity("kept"))
                        .at("/entityType/insertConflictStrategy")
                        .asText())
                .isEqualTo("SKIP");
        assertThat(shop.get("/api/notifications").toString()).contains("Duplicate rows skipped", "id=2");
        assertThat(target.rows.apply("kept")).containsExactly("2|local|NULL", "3|å|1.50", "4|meanwhile|NULL");

        JsonNode skipped = shop.get("exceptions?resolution=SKIPPED");
        assertThat(skipped).hasSize(1);
        shop.post("exceptions/" + skipped.get(0).path("id").asText() + "/apply");
        shop.ask(200, "POST", entity("halted") + "/resume", "{'once': 'UPSERT'}");
        shop.post(entity("idle") + "/resume");
        TABLES.forEach(table -> expectSame(table, target));
    }

    private void expectSame(String table, Warehouse target) {
        Shop.eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(target.rows.apply(table)).isEqualTo(rows(source, table)));
    }

    private static List<String> fields(JsonNode object) {
        List<String> fields = new ArrayList<>();
        object.properties().forEach(field -> {
            fields.add(field.getKey());
            fields(field.getValue()).forEach(inner -> fields.add(field.getKey() + "." + inner));
        });
        return fields;
    }

    /** A slot's name is the whole server's. */
    private String name(String pipeline) {
        return pipeline + "_" + source.name();
    }

    private String entity(String table) {
        return "entities/" + schema + "." + table;
    }

    private String route(String pipeline, String tables, String steps, Warehouse target) {
        boolean postgres = source.product() == Product.POSTGRESQL;
        return """
                - route:
                    id: %s
                    from:
                      uri: bactrian:debezium-%s:%s
                      parameters:
                        databaseHostname: %s
                        databasePort: %d
                        databaseUser: %s
                        databasePassword: %s
                        %s: %s
                        tableIncludeList: %s.%s
                        snapshotFetchSize: %d
                      steps:
                %s        - to:
                            uri: bactrian:%s
                            parameters: {pipeline: %1$s, insertConflictStrategy: FAIL%s}
                """.formatted(
                        name(pipeline),
                        postgres ? "postgres" : "mysql",
                        pipeline,
                        source.host(),
                        source.port(),
                        source.user(),
                        source.password(),
                        postgres ? "databaseDbname" : "databaseIncludeList",
                        source.name(),
                        schema,
                        tables,
                        BATCH,
                        steps.indent(8),
                        target.uri,
                        target.options);
    }
}
