package io.bactrian.camel.internal.endpoints;

import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code mongodb:} endpoints. */
public final class MongoTargets implements TargetFactory {
    @Override
    public Set<String> schemes() {
        return Set.of("mongodb");
    }

    @Override
    public Set<String> settings() {
        return Set.of("documentKey", "timestamps");
    }

    @Override
    public Optional<String> table(String uri, Map<String, Object> options) {
        return Optional.ofNullable(options.get("collection")).map(Object::toString);
    }

    @Override
    public Target open(TargetRequest request) {
        return MongoEndpoints.target(request);
    }
}
