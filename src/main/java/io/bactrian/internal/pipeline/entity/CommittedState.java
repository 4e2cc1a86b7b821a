package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.SchemaEvolver;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What operators see of a pipeline: its last committed state, and its phase. Any thread may read it, at any time. */
public final class CommittedState {
    private final String name;
    private final TargetOptions options;
    public final Map<String, Entity> entities = new ConcurrentSkipListMap<>();
    public final Map<String, Binding> bindings = new ConcurrentHashMap<>();

    /** The entities of which a verify is waiting or under way. */
    public final Set<String> verifying = ConcurrentHashMap.newKeySet();

    private Phase phase = Phase.STARTING;
    private @Nullable String error;
    private long lag;
    private long since = System.currentTimeMillis();

    public CommittedState(String name, TargetOptions options) {
        this.name = name;
        this.options = options;
    }

    public void load(List<EntityRecord> records) {
        records.forEach(record -> entities.put(record.name(), Entity.of(record)));
        entities.keySet().retainAll(records.stream().map(EntityRecord::name).collect(Collectors.toSet()));
    }

    public synchronized void enter(Phase next, @Nullable String why) {
        lag = status().lagMillis();
        since = System.currentTimeMillis();
        phase = next;
        error = why;
    }

    public synchronized void lag(long millis) {
        lag = Math.max(0, millis);
        since = System.currentTimeMillis();
    }

    public synchronized PipelineStatus status() {
        boolean stalled = phase == Phase.WAITING || phase == Phase.FAILED;
        return new PipelineStatus(name, phase, error, lag + (stalled ? System.currentTimeMillis() - since : 0));
    }

    /** The entity of this name; a {@link NoSuchElementException} names the nearest one. */
    public Entity entity(String entity) {
        Entity found = entities.get(entity);
        if (found == null) {
            throw new NoSuchElementException("The pipeline " + name + " has no entity " + Values.oneLine(entity) + "."
                    + Spelling.suggestion(entity, entities.keySet()));
        }
        return found;
    }

    public EntityStatus status(Entity entity) {
        EntityOptions own = options.of(entity.name());
        Map<Count, Long> counts = new EnumMap<>(Count.class);
        Arrays.stream(Count.values()).forEach(count -> counts.put(count, entity.counts[count.ordinal()]));
        String unenforced = Optional.ofNullable(bindings.get(entity.name()))
                .flatMap(binding -> SchemaEvolver.unenforced(binding, entity.strategy(own)))
                .orElse(null);
        String warning =
                Stream.of(entity.doubt, unenforced).filter(Objects::nonNull).collect(Collectors.joining(" "));
        return new EntityStatus(
                entity.name(),
                own.tableFor(entity.shape),
                entity.state,
                entity.error,
                entity.heldFor,
                entity.backlog,
                entity.backlogBytes,
                entity.strategy(own),
                entity.strategy != null,
                warning.isEmpty() ? null : warning,
                entity.copy,
                counts,
                entity.blockingRecord > 0 ? entity.blockingRecord : null,
                entity.verified,
                verifying.contains(entity.name()));
    }
}
