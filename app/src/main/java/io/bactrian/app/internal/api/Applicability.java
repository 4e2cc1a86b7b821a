package io.bactrian.app.internal.api;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.internal.session.CatalogTarget;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.Target;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;

/** Whether a pipeline's target ever refuses a duplicate. */
final class Applicability {
    private static final Set<Phase> CONNECTED = EnumSet.of(Phase.STANDBY, Phase.SNAPSHOT, Phase.STREAMING);

    private final Map<Target, CatalogEntry> entries = Collections.synchronizedMap(new WeakHashMap<>());

    /** Why it does not. The product is asked for only once it is known, since a status must not wait for a server. */
    Optional<String> objection(Pipeline pipeline) {
        if (pipeline.target() instanceof CatalogTarget target
                && (pipeline.writes() || CONNECTED.contains(pipeline.status().phase()))) {
            entries.computeIfAbsent(target, unused -> target.entry());
        }
        return Optional.ofNullable(entries.get(pipeline.target()))
                .filter(entry -> entry.support() == CatalogEntry.Support.NOT_APPLICABLE)
                .map(entry -> "insertConflictStrategy does not apply to " + entry.name() + ". " + entry.reason());
    }
}
