package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.cosmos.CosmosAsyncClient;
import com.azure.cosmos.CosmosAsyncDatabase;
import com.azure.cosmos.CosmosClientBuilder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.catalog.internal.documents.JsonValues;
import io.bactrian.testkit.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pipelines into an emulator of Cosmos DB. */
class CosmosTargetTest extends DocumentPipelineContract {
    private CosmosAsyncDatabase database;

    @BeforeEach
    void connect() {
        String endpoint = "http://" + Daemons.HOST + ":" + Daemons.cosmosDb();
        CosmosAsyncClient client = closing(new CosmosClientBuilder()
                .endpoint(endpoint)
                .key("ZHVtbXk=")
                .gatewayMode()
                .endpointDiscoveryEnabled(false)
                .buildAsyncClient());
        context.getRegistry().bind("cosmos", client);
        client.createDatabase(id).block();
        database = client.getDatabase(id);
    }

    @Override
    protected String uri() {
        return "bactrian:azure-cosmosdb:" + id + "?cosmosAsyncClient=#cosmos";
    }

    @Override
    protected void put(String table, int key, String name) {
        database.createContainerIfNotExists(table, "/id").block();
        database.getContainer(table)
                .createItem(Map.of("id", Integer.toString(key), "name", name, "note", "only here"))
                .block();
    }

    @Override
    protected String field(String table, String field, Object... key) {
        return items(table).stream()
                .filter(item -> key.length == 1
                        ? item.get("id").asText().equals(key[0].toString())
                        : item.get("a").asText().equals(key[0])
                                && item.get("b").asText().equals(key[1]))
                .map(item -> item.path(field).asText())
                .findFirst()
                .orElse(null);
    }

    private List<ObjectNode> items(String table) {
        try (InputStream feed = URI.create("http://" + Daemons.HOST + ":" + Daemons.cosmosDb() + "/dbs/" + id
                        + "/colls/" + table + "/docs")
                .toURL()
                .openStream()) {
            return List.of(JsonValues.MAPPER.treeToValue(
                    JsonValues.MAPPER.readTree(feed).get("Documents"), ObjectNode[].class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aPartitionKeyIsPartOfTheKeyAndNumbersKeepTheirDigits() {
        source(
                "create table lines (shop int, id int, name text, big bigint, price numeric, ttl int, primary key (shop, id))",
                "create table strays (id int primary key, shop int)",
                "insert into lines values (7, 1, 'a', 9007199254740993, 1.25, 5)",
                "insert into strays values (1, 7)");
        database.createContainer("lines", "/shop").block();
        database.createContainer("strays", "/shop").block();
        run(FAIL + state());
        expectStop("strays", "partitioned by /shop", "keyColumns");
        source.execute("update lines set shop = 8");
        eventually()
                .untilAsserted(() -> assertThat(items("lines"))
                        .singleElement()
                        .asString()
                        .contains(
                                "\"id\":\"8:1\"",
                                "\"shop\":8",
                                "\"id_\":1",
                                "\"big\":\"9007199254740993\"",
                                "\"price\":1.25",
                                "\"ttl_\":5"));
    }

    @Test
    void aConsistencyUnderWhichALookUpMissesOwnWritesIsRefused() {
        source("create table t (id int primary key)");
        assertThat(refusal(() -> route(
                        sourceUri(""),
                        route -> route.to("bactrian:azure-cosmosdb:shop?databaseEndpoint=http://127.0.0.1:1"
                                + "&accountKey=AAAA&consistencyLevel=EVENTUAL"))))
                .contains("consistencyLevel", "SESSION");
    }
}
