package io.bactrian.camel.internal.endpoints;

import io.bactrian.catalog.JsonStoreProvider;
import io.bactrian.catalog.internal.documents.JsonStoreAdapter;
import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The endpoints of a store that an outside author has added. */
record JsonStoreTargets(JsonStoreProvider provider) implements TargetFactory {
    @Override
    public Set<String> schemes() {
        return Set.of(provider.entry().id());
    }

    @Override
    public Optional<Set<String>> optionsWithoutComponent() {
        return Optional.of(provider.options());
    }

    @Override
    public Target open(TargetRequest request) {
        Map<String, String> options = request.options().entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, option -> option.getValue().toString()));
        String address = request.uri().substring(request.scheme().length() + 1);
        return JsonStoreAdapter.target(request.name(), provider, address, options, request.state());
    }
}
