package io.bactrian.internal.pipeline.entity;

import io.bactrian.Shape;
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
import java.util.Collection;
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
    final TargetOptions options;
    public final Map<String, Entity> entities = new ConcurrentSkipListMap<>();
    public final Map<String, Binding> bindings = new ConcurrentHashMap<>();

    /** The entities of which a verify is waiting or under way. */
    public final Set<String> verifying = ConcurrentHashMap.newKeySet();

    private Phase phase = Phase.STARTING;
    private @Nullable String error;
    private long lag;
    private long since = System.currentTimeMillis();

    /** When the source committed the oldest change that waits to be written. */
    private long oldest = Long.MAX_VALUE;

    private @Nullable Write write;
    private long writeMillis;

    /** A write that is under way, since a time in milliseconds of the epoch. */
    public record Write(long since, List<Shape> shapes) {}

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
        if (next == Phase.STANDBY) {
            lag(0);
        }
        phase = next;
        error = why;
    }

    /** Says that all changes are written, the last of them this long after the source committed it. */
    public synchronized void lag(long millis) {
        lag = Math.max(0, millis);
        since = System.currentTimeMillis();
        oldest = Long.MAX_VALUE;
    }

    /** Says that a change which the source committed at this time waits to be written. */
    public synchronized void awaitWrite(long committedAt) {
        oldest = Math.min(oldest, committedAt);
    }

    public synchronized void beginWrite(Collection<Shape> shapes) {
        write = new Write(System.currentTimeMillis(), List.copyOf(shapes));
    }

    public synchronized void endWrite() {
        writeMillis = writeMillis();
        write = null;
    }

    public synchronized Optional<Write> write() {
        return Optional.ofNullable(write);
    }

    /** How long this process has spent in writes. */
    public synchronized long writeMillis() {
        return writeMillis + (write == null ? 0 : System.currentTimeMillis() - write.since());
    }

    /** While the log is not read, in an outage, a snapshot or a long write, its oldest change may be as old as that wait. */
    public synchronized PipelineStatus status() {
        long now = System.currentTimeMillis();
        boolean unread = phase == Phase.WAITING || phase == Phase.FAILED || phase == Phase.SNAPSHOT;
        long waiting = now - Math.min(now, write == null ? oldest : Math.min(oldest, write.since()));
        return new PipelineStatus(name, phase, error, Math.max(waiting, lag + (unread ? now - since : 0)));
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
        String warning = Stream.of(transientWarning(entity), entity.doubt, unenforced)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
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
                verifying.contains(entity.name()),
                entity.shape.key().isEmpty(),
                entity.nulledDates);
    }

    private static @Nullable String transientWarning(Entity entity) {
        if (entity.deselected) {
            return EntityCommands.DESELECTED.equals(entity.error) ? null : EntityCommands.DESELECTED;
        } else if (entity.gone) {
            return "The source no longer has its table, so the target's stays as it was. To retire the entity, leave it"
                    + " out of the source's include list, or add it to the exclude list.";
        }
        String reason = entity.stale != null ? entity.stale : entity.mending;
        return reason == null ? null : "It may differ until its reload has finished. " + reason;
    }
}
