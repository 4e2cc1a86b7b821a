package io.bactrian.internal.pipeline;

import io.bactrian.Shape;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.StateStore;
import java.util.Map;
import java.util.TreeMap;

/**
 * A pipeline as its target remembers it, for a process that does not run it.
 *
 * @param position empty if the pipeline has never run
 * @param written for each entity that was written to, the shape of its changes after the route's steps
 */
public record StoredState(String position, Map<String, EntityStatus> entities, Map<String, Shape> written) {
    /** Reads the position before the entities. It writes nothing. */
    public static StoredState read(String name, StateStore store, TargetOptions options) {
        if (!store.installed()) {
            return new StoredState("", Map.of(), Map.of());
        }
        String position = store.pipeline()
                .map(record -> record.checkpoint().get(LeasedState.POSITION))
                .orElse("");
        CommittedState committed = new CommittedState(name, options);
        committed.load(store.entities());
        StoredState state = new StoredState(position, new TreeMap<>(), new TreeMap<>());
        committed.entities.forEach((entity, stored) -> {
            state.entities.put(entity, committed.status(stored));
            if (stored.written != null) {
                state.written.put(entity, stored.written);
            }
        });
        return state;
    }

    public boolean hasRun() {
        return !position.isEmpty();
    }
}
