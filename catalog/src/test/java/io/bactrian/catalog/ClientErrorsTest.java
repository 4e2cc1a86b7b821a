package io.bactrian.catalog;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;
import static io.bactrian.catalog.Verdict.REFUSAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.azure.cosmos.CosmosException;
import com.couchbase.client.core.error.CasMismatchException;
import com.couchbase.client.core.error.DocumentExistsException;
import com.couchbase.client.core.error.DocumentLockedException;
import com.couchbase.client.core.error.DurabilityAmbiguousException;
import com.couchbase.client.core.error.IndexExistsException;
import com.couchbase.client.core.error.subdoc.PathExistsException;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoWriteConcernException;
import com.mongodb.MongoWriteException;
import com.mongodb.ServerAddress;
import com.mongodb.WriteError;
import com.mongodb.bulk.BulkWriteError;
import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.bulk.WriteConcernError;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The clients' own exception classes, built here with the codes and the words of their servers. */
class ClientErrorsTest {
    private static final Catalog CATALOG = Catalog.load();
    private static final ServerAddress SERVER = new ServerAddress("127.0.0.1");
    private static final String DUPLICATE =
            "E11000 duplicate key error collection: shop.orders index: _id_ dup key: { _id: 1 }";

    static Stream<Arguments> errors() {
        return Stream.of(
                arguments("mongodb", DUPLICATE_KEY, write(11000, DUPLICATE)),
                arguments("mongodb", DUPLICATE_KEY, write(11000, DUPLICATE.replace("_id_", "email_1"))),
                arguments("mongodb", DUPLICATE_KEY, bulk(11000, 11000)),
                arguments("mongodb", REFUSAL, bulk(11000, 121)),
                arguments("mongodb", REFUSAL, write(121, "Document failed validation")),
                arguments("mongodb", REFUSAL, write(66, "the (immutable) field '_id' was altered")),
                arguments("mongodb", REFUSAL, new MongoException(11000, "Index build failed: caused by " + DUPLICATE)),
                arguments(
                        "mongodb",
                        REFUSAL,
                        new com.mongodb.DuplicateKeyException(
                                BsonDocument.parse("{code: 11000, errmsg: 'Index build failed: " + DUPLICATE + "'}"),
                                SERVER,
                                null)),
                arguments("mongodb", OUTAGE, new MongoException(112, "Please retry your operation")),
                arguments("mongodb", OUTAGE, new MongoException(251, "Transaction has been aborted")),
                arguments("mongodb", OUTAGE, new MongoSocketException("lost", SERVER)),
                arguments(
                        "mongodb",
                        OUTAGE,
                        new MongoWriteConcernException(
                                new WriteConcernError(100, "", "Not enough nodes", new BsonDocument()),
                                null,
                                SERVER,
                                Set.of())),
                arguments("couchbase", DUPLICATE_KEY, new DocumentExistsException(null)),
                arguments("couchbase", OUTAGE, new CasMismatchException(null)),
                arguments("couchbase", OUTAGE, new DocumentLockedException(null)),
                arguments("couchbase", OUTAGE, new DurabilityAmbiguousException(null)),
                arguments("couchbase", REFUSAL, new PathExistsException(null)),
                arguments("couchbase", REFUSAL, new IndexExistsException("by_name", null)),
                arguments(
                        "cosmosdb",
                        DUPLICATE_KEY,
                        new Cosmos(409, "Entity with the specified id already exists in the system.")),
                arguments("cosmosdb", REFUSAL, new Cosmos(409, "Unique index constraint violation.")),
                arguments(
                        "cosmosdb",
                        REFUSAL,
                        new Cosmos(409, "Resource with specified id, name, or unique index already exists.")),
                arguments("cosmosdb", REFUSAL, new Cosmos(412, "A precondition is not met.")),
                arguments("cosmosdb", OUTAGE, new Cosmos(449, "Retry the request.")),
                arguments("cosmosdb", OUTAGE, new Cosmos(429, "The request rate is too large.")),
                arguments("kafka", REFUSAL, new SQLException("duplicate", "23505")));
    }

    @ParameterizedTest(name = "{index}: {0} {1}")
    @MethodSource("errors")
    void classifies(String target, Verdict verdict, Exception error) {
        assertThat(CATALOG.errors(target).classify(new IllegalStateException(error), "orders"))
                .isEqualTo(verdict);
    }

    @Test
    void mongoDbNamesTheIndex() {
        assertThat(CATALOG.errors("mongodb").index(bulk(11000))).contains("_id_");
    }

    private static Exception write(int code, String text) {
        return new MongoWriteException(new WriteError(code, text, new BsonDocument()), SERVER, Set.of());
    }

    private static Exception bulk(int... codes) {
        List<BulkWriteError> errors = IntStream.of(codes)
                .mapToObj(code -> new BulkWriteError(code, DUPLICATE, new BsonDocument(), 0))
                .toList();
        return new MongoBulkWriteException(BulkWriteResult.unacknowledged(), errors, null, SERVER, Set.of());
    }

    /** Its constructors are for subclasses. */
    public static final class Cosmos extends CosmosException {
        private static final long serialVersionUID = 1L;

        Cosmos(int status, String text) {
            super(status, text);
        }
    }
}
