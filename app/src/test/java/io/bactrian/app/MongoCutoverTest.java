package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.mongodb.MongoWriteException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.IndexOptions;
import com.mongodb.client.model.Indexes;
import io.bactrian.testkit.MongoServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Routes into MongoDB as init writes them, and their cutover. */
class MongoCutoverTest {
    private final MongoServer server = MongoServer.replicaSet();
    private final MongoDatabase target = server.newDatabase();

    @TempDir
    Path folder;

    private String url(MongoDatabase database) {
        return "mongodb://" + server.host() + ":" + server.port() + "/" + database.getName() + "?directConnection=true";
    }

    /** Returns what the cutover has printed. */
    private String migrate(String name, String from, String password) throws Exception {
        Path route = folder.resolve(name + ".yaml");
        Outcome.of("init", route.toString(), "--from", from, "--to", url(target))
                .exits(0);
        String yaml = Files.readString(route).replace("{{env:SOURCE_PASSWORD}}", password);
        Files.writeString(route, yaml);
        try (Host host = new Host()) {
            PluginHelper.getRoutesLoader(host.context).loadRoutes(ResourceHelper.fromString("route.yaml", yaml));
            new Rest(host.start(), name).streaming();
            String said =
                    Outcome.of("cutover", route.toString(), "--yes").exits(0).out();
            assertThat(Outcome.of("cutover", route.toString()).exits(0).out()).contains("The target lacks nothing");
            return said;
        }
    }

    @Test
    void aUniqueIndexOfPostgreSqlStillLetsNullRepeat() throws Exception {
        try (Shop shop = new Shop(folder)) {
            shop.source.execute(
                    "create table t (id serial primary key, code text unique, n int not null check (n > 0))",
                    "create index by_n on t (n desc)",
                    "insert into t (code, n) values ('a', 1), (null, 1), (null, 1)");
            String url =
                    shop.source.jdbcUrl().replaceFirst("\\?.*", "") + "?user=" + shop.source.user() + "&password=x";
            assertThat(migrate(shop.name, url, shop.source.password()))
                    .contains("by_n", "counter of id", "check t_n_check");
        }
        MongoCollection<Document> copy = target.getCollection("t");
        copy.insertOne(new Document("code", null));
        assertThatExceptionOfType(MongoWriteException.class)
                .isThrownBy(() -> copy.insertOne(new Document("code", "a")));
    }

    @Test
    void theIndexesOfACollectionAreCopied() throws Exception {
        MongoDatabase source = server.newDatabase();
        MongoCollection<Document> original = source.getCollection("t");
        original.createIndex(
                Indexes.ascending("address.zip"),
                new IndexOptions().unique(true).sparse(true));
        original.createIndex(Indexes.text("note"));
        original.insertOne(new Document("note", "a"));
        migrate("documents", url(source), "");
        assertThat(target.getCollection("t").listIndexes()).containsExactlyInAnyOrderElementsOf(original.listIndexes());
    }
}
