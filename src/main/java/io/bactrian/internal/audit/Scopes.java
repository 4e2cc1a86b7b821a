package io.bactrian.internal.audit;

import io.bactrian.internal.mapping.Binding;
import io.bactrian.spi.Session;
import java.util.HashMap;
import java.util.Map;

/** The scope of each binding. */
final class Scopes {
    private final Session session;
    private final Map<String, Scope> byName = new HashMap<>();
    private final Map<Binding, Scope> byBinding = new HashMap<>();

    Scopes(Session session) {
        this.session = session;
    }

    Scope of(Binding binding) {
        return byBinding.computeIfAbsent(
                binding, unused -> byName.computeIfAbsent(Scope.name(binding), name -> new Scope(session, binding)));
    }
}
