package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import io.bactrian.catalog.internal.bson.BsonText;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.MongoServer;
import io.bactrian.testkit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.bson.BsonDocument;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A pipeline from a database of a real MongoDB into PostgreSQL. */
@ResourceLock("MongoDB snapshot history")
abstract class MongoSourceTestSupport extends PipelineTestSupport {
    protected MongoServer server;
    protected MongoDatabase shop;

    @BeforeEach
    void makeDatabases() {
        server = MongoServer.replicaSet();
        shop = server.newDatabase();
        target = closing(Server.postgres().newDatabase());
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
    }

    @Override
    protected String sourceUri(String options) {
        return mongoUri(
                server.uri(), "databaseIncludeList=" + shop.getName() + (options.isEmpty() ? "" : "&" + options));
    }

    protected static String mongoUri(String address, String options) {
        return "bactrian:debezium-mongodb:shop?mongodbConnectionString=RAW(" + address + ")&" + options;
    }

    @Override
    protected EntityStatus entity(String collection) {
        return pipeline().entity(shop.getName() + "." + collection);
    }

    protected MongoCollection<BsonDocument> collection(String name) {
        return shop.getCollection(name, BsonDocument.class);
    }

    protected static BsonDocument doc(String json) {
        return BsonDocument.parse(json);
    }

    protected static List<BsonDocument> numbered(int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(i -> doc("{_id: " + i + ", n: 0}"))
                .toList();
    }

    /** Waits until a table has the collection's keys, and documents that PostgreSQL calls equal to its documents. */
    protected void expectCopy(String name) {
        List<BsonDocument> documents = collection(name).find().into(new ArrayList<>());
        String expected = documents.stream()
                .map(document -> "($k$" + BsonText.id(document.get("_id")) + "$k$, $j$" + BsonText.json(document)
                        + "$j$::jsonb)")
                .reduce("values (null::text, null::jsonb)", (rows, row) -> rows + ", " + row);
        expect("select coalesce(_id, k), document, d from " + name + " full join (select * from (" + expected
                + ") v (k, d) where k is not null) e on k = _id where document::jsonb is distinct from d");
    }

    protected void expectNoConflict() {
        expectPhase(Phase.STREAMING);
        assertThat(target.rows("select kind, row_key, error from bactrian_exceptions"))
                .isEmpty();
    }
}
