package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.spi.StateStore;
import java.util.Collection;

/** Tells a writer what the state knows of the source's triggers and foreign keys. Without it, all the target's run. */
public final class StoredBehaviours {
    private StoredBehaviours() {}

    public static void teach(Bindings bindings, Collection<Entity> entities) {
        entities.forEach(entity -> bindings.learn(entity.shape, entity.facts.get(TableBehaviour.FACT)));
    }

    /** For a writer beside the pipeline. It reads the state, in the store's transaction. */
    public static void teach(Bindings bindings, StateStore store) {
        if (store.installed()) {
            teach(bindings, store.entities().stream().map(Entity::of).toList());
        }
    }
}
