package io.bactrian.camel.internal.endpoints;

import io.bactrian.spi.Target;
import java.util.Set;

/** {@code couchbase:} endpoints. */
public final class CouchbaseTargets implements TargetFactory {
    @Override
    public Set<String> schemes() {
        return Set.of("couchbase");
    }

    @Override
    public Set<String> settings() {
        return Set.of("writesInFlight", "kvPort");
    }

    @Override
    public Target open(TargetRequest request) {
        return CouchbaseEndpoints.target(request);
    }
}
