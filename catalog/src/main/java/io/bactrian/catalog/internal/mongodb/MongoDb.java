package io.bactrian.catalog.internal.mongodb;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;
import static io.bactrian.catalog.Verdict.REFUSAL;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.ErrorClassifier.Signal;
import io.bactrian.catalog.TargetProvider;
import io.bactrian.catalog.internal.connection.ClientErrors;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** MongoDB. */
public final class MongoDb implements TargetProvider {
    private static final int DUPLICATE = 11000;
    private static final CatalogEntry ENTRY = new CatalogEntry(
            "mongodb",
            "MongoDB",
            CatalogEntry.Support.PER_OBJECT,
            "Refuses a duplicate with code 11000, on _id and on a unique index only.",
            true,
            "mongodb",
            "",
            CatalogEntry.Evidence.REAL_SERVER);
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .reading(MongoDb::read)
            .code(DUPLICATE, "^[^{]*Index build failed", REFUSAL)
            .code(DUPLICATE, DUPLICATE_KEY)
            .sqlState("MongoSocket", OUTAGE)
            .sqlState("MongoTimeout", OUTAGE)
            .sqlState("MongoOperationTimeout", OUTAGE)
            .sqlState("MongoConnectionPool", OUTAGE)
            .sqlState("MongoWriteConcern", OUTAGE) // the write may or may not last
            .codes(OUTAGE, 24, 50, 64, 112, 251, 262) // timeouts, write conflict, aborted transaction
            .codes(OUTAGE, 6, 7, 89, 91, 189, 9001, 10107, 11600, 11602, 13435, 13436) // network, shutdown, election
            .code(14031, OUTAGE) // out of disk
            .namesTable("collection: [^. ]+\\.(.+?) index: ")
            .namesIndex(" index: (\\S+) ")
            .build();

    @Override
    public CatalogEntry entry() {
        return ENTRY;
    }

    @Override
    public ErrorClassifier errors() {
        return ERRORS;
    }

    private static Optional<Signal> read(Throwable error) {
        if (!ClientErrors.is(error, "com.mongodb.MongoException")) {
            return Optional.empty();
        } else if (!ClientErrors.is(error, "com.mongodb.MongoBulkWriteException")) {
            return Optional.of(signal(error.getClass().getSimpleName(), error));
        }
        // A bulk write met a duplicate only if it met nothing else.
        return ((List<?>) ClientErrors.get(error, "getWriteErrors"))
                .stream()
                        .map(each -> signal("MongoWriteException", each))
                        .min(Comparator.comparing(signal -> signal.code() == DUPLICATE))
                        .or(() -> Optional.of(signal("MongoWriteConcernException", error)));
    }

    private static Signal signal(String kind, Object error) {
        return new Signal(
                kind,
                (Integer) ClientErrors.get(error, "getCode"),
                String.valueOf(ClientErrors.get(error, "getMessage")));
    }
}
