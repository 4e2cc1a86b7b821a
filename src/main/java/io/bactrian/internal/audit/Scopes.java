package io.bactrian.internal.audit;

import io.bactrian.ConfigurationException;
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

    static void requireReadable(Session session) {
        if (session.sink().isPresent()) {
            throw new ConfigurationException(
                    "This target is only written to, so its rows cannot be compared with the source's.");
        }
    }

    Scope of(Binding binding) {
        return byBinding.computeIfAbsent(
                binding, unused -> byName.computeIfAbsent(Scope.name(binding), name -> new Scope(session, binding)));
    }
}
