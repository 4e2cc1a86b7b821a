package io.bactrian.catalog.internal.couchbase;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.ErrorClassifier.Signal;
import io.bactrian.catalog.TargetProvider;
import io.bactrian.catalog.internal.connection.ClientErrors;
import java.util.Optional;

/** Couchbase, whose client tells errors apart by their class. */
public final class Couchbase implements TargetProvider {
    private static final CatalogEntry ENTRY = new CatalogEntry(
            "couchbase",
            "Couchbase",
            CatalogEntry.Support.SUPPORTED,
            "An insert refuses a document whose id exists.",
            false,
            "couchbase",
            "",
            CatalogEntry.Evidence.EMULATOR);
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .reading(Couchbase::read)
            .sqlState("DocumentExistsException", DUPLICATE_KEY)
            .sqlState("AmbiguousTimeout", OUTAGE)
            .sqlState("UnambiguousTimeout", OUTAGE)
            .sqlState("RequestCanceled", OUTAGE)
            .sqlState("TemporaryFailure", OUTAGE)
            .sqlState("ServerOutOfMemory", OUTAGE)
            .sqlState("RateLimited", OUTAGE)
            .sqlState("ServiceNotAvailable", OUTAGE)
            .sqlState("DocumentLocked", OUTAGE)
            .sqlState("CasMismatch", OUTAGE) // another writer was faster
            .sqlState("DurabilityAmbiguous", OUTAGE)
            .sqlState("DurabilityImpossible", OUTAGE) // too few nodes are up
            .sqlState("DurableWrite", OUTAGE) // another is under way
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
                .filter(own -> ClientErrors.is(own, "com.couchbase.client.core.error.CouchbaseException"))
                .map(own -> new Signal(own.getClass().getSimpleName(), 0, String.valueOf(own.getMessage())));
    }
}
