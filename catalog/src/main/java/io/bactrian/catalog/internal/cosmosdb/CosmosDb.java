package io.bactrian.catalog.internal.cosmosdb;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;
import static io.bactrian.catalog.Verdict.REFUSAL;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.ErrorClassifier.Signal;
import io.bactrian.catalog.TargetProvider;
import io.bactrian.catalog.internal.connection.ClientErrors;
import java.util.Optional;

/** Azure Cosmos DB for NoSQL. A 409 may still be a unique key's, so only a point read proves a duplicate. */
public final class CosmosDb implements TargetProvider {
    private static final CatalogEntry ENTRY = new CatalogEntry(
            "cosmosdb",
            "Cosmos DB",
            CatalogEntry.Support.SUPPORTED,
            "Refuses an item whose id exists in its partition with status 409.",
            false,
            "azure-cosmosdb",
            "",
            CatalogEntry.Evidence.EMULATOR);
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .reading(CosmosDb::read)
            .code(409, "Unique index constraint violation", REFUSAL) // an item with another id
            .code(409, "id, name, or unique index", REFUSAL) // a container
            .code(409, DUPLICATE_KEY)
            .codes(OUTAGE, 408, 410, 429, 449, 500, 503) // timeout, moved, throttled, write conflict, unavailable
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
        return Optional.of(error)
                .filter(own -> ClientErrors.is(own, "com.azure.cosmos.CosmosException"))
                .map(own -> new Signal(
                        "", (Integer) ClientErrors.get(own, "getStatusCode"), String.valueOf(own.getMessage())));
    }
}
