package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.spi.StateStore;
import java.util.Collection;
import java.util.Objects;

/** Tells a writer what the state knows of the source's triggers and foreign keys. Without it, all the target's run. */
public final class StoredBehaviours {
    /** Marks an entity that has obeyed {@code targetTriggers} from its first row on. */
    private static final String STRICT = "triggers.strict";

    private StoredBehaviours() {}

    /** Whether a trigger that would run a second time stops it. One that ran before there was that rule gets a warning. */
    public static boolean isStrict(Entity entity) {
        return isNew(entity) || entity.facts.containsKey(STRICT);
    }

    private static boolean isNew(Entity entity) {
        return entity.written == null && !entity.hadTable;
    }

    /** Brings an entity's own facts up to date. Call it before its table is first looked at. */
    public static void note(Bindings bindings, PendingState pending, String name) {
        String feeder = bindings.feeder(name);
        if (!Objects.equals(feeder, pending.entity(name).facts.get(Feeder.FACT))) {
            pending.edit(name).fact(Feeder.FACT, feeder);
        }
        if (isNew(pending.entity(name)) && !pending.entity(name).facts.containsKey(STRICT)) {
            pending.edit(name).fact(STRICT, "true");
        }
    }

    public static void teach(Bindings bindings, Collection<Entity> entities) {
        for (Entity entity : entities) {
            bindings.learn(entity.shape, entity.facts.get(TableBehaviour.FACT), isStrict(entity));
            bindings.retire(entity.name(), entity.facts.containsKey("renamedTo"));
        }
    }

    /** For a writer beside the pipeline. It reads the state, in the store's transaction. */
    public static void teach(Bindings bindings, StateStore store) {
        if (store.installed()) {
            teach(bindings, store.entities().stream().map(Entity::of).toList());
        }
    }
}
