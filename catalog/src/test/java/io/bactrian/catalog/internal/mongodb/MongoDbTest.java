package io.bactrian.catalog.internal.mongodb;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoDatabase;
import io.bactrian.catalog.contract.DocumentContract;
import io.bactrian.catalog.contract.StateContract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.catalog.contract.Subject.Gap;
import io.bactrian.catalog.internal.documents.SharedClient;
import io.bactrian.catalog.internal.split.StateStores;
import io.bactrian.spi.Target;
import io.bactrian.testkit.MongoServer;
import java.util.Set;
import org.bson.Document;
import org.junit.jupiter.api.Nested;

/** A replica set, which has transactions and holds the state. */
class MongoDbTest extends DocumentContract {
    static Target target(MongoServer server, MongoDatabase database, boolean keyAsFields) {
        return new MongoSettings("documents", database.getName(), WriteConcern.ACKNOWLEDGED, keyAsFields, false, true)
                .target(SharedClient.borrowed(server.client()), StateStores.embedded());
    }

    @Override
    protected Target target() {
        return target(MongoServer.replicaSet(), MongoServer.replicaSet().newDatabase(), false);
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of();
    }

    @Nested
    class State extends StateContract {
        private MongoDatabase database;

        @Override
        protected Subject subject() {
            database = MongoServer.replicaSet().newDatabase();
            return new Subject("mongodb", null, database::drop, false, Set.of(Gap.LOCKS));
        }

        @Override
        protected Target target() {
            return MongoDbTest.target(MongoServer.replicaSet(), database, false);
        }

        @Override
        protected void forgetPipelines() {
            database.getCollection("bactrian_pipelines").deleteMany(new Document());
        }

        @Override
        protected void markFormat(int version, boolean present) {
            if (present) {
                database.getCollection("bactrian_format").insertOne(new Document("_id", version));
            } else {
                database.getCollection("bactrian_format").deleteOne(new Document("_id", version));
            }
        }
    }
}
