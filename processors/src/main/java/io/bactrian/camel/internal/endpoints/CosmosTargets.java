package io.bactrian.camel.internal.endpoints;

import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code azure-cosmosdb:} endpoints. */
public final class CosmosTargets implements TargetFactory {
    @Override
    public Set<String> schemes() {
        return Set.of("azure-cosmosdb");
    }

    @Override
    public Set<String> settings() {
        return Set.of("writesInFlight");
    }

    @Override
    public Optional<String> table(String uri, Map<String, Object> options) {
        return Optional.ofNullable(options.get("containerName"))
                .map(Object::toString)
                .or(() -> Stream.of(uri.replaceFirst("^[^:]*:(//)?", "").split("/", -1))
                        .skip(1)
                        .filter(name -> !name.isEmpty())
                        .findFirst());
    }

    @Override
    public Target open(TargetRequest request) {
        return CosmosEndpoints.target(request);
    }
}
