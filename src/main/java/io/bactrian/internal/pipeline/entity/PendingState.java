package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.apply.OutcomeCounts;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Notification.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changes to the state that one commit will make. Nobody sees them until then, and a rollback just drops it. */
public final class PendingState {
    private final CommittedState committed;
    private final Notifier notifier;
    public final Map<String, Entity> edited = new LinkedHashMap<>();
    public final List<Notification> notifications = new ArrayList<>();
    public final Map<String, String> checkpoint;

    /** Whether the state is locked for these changes, where several processes write. */
    public boolean settled;

    public PendingState(CommittedState committed, Notifier notifier, Map<String, String> checkpoint) {
        this.committed = committed;
        this.notifier = notifier;
        this.checkpoint = new LinkedHashMap<>(checkpoint);
    }

    /** The entity as it will be, to be read only. */
    public Entity entity(String name) {
        Entity entity = edited.get(name);
        return entity != null ? entity : committed.entity(name);
    }

    public Entity edit(String name) {
        return edited.computeIfAbsent(name, unused -> committed.entity(name).duplicate());
    }

    public void say(Level level, @Nullable String entity, String title, String message) {
        notifications.add(notifier.compose(level, entity, title, message));
    }

    EntityOptions options(String entity) {
        return committed.options.of(entity);
    }

    /** Notes the record of the row that an entity has stopped on. */
    void blockOn(ExceptionRecord record) {
        Entity entity = edit(record.entity());
        entity.blockingRecord = record.id();
        entity.exclusive &= record.kind() != ExceptionRecord.Kind.INSERT_EXISTS
                && record.kind() != ExceptionRecord.Kind.UPDATE_EXISTS;
    }

    public void stop(String name, String reason) {
        Entity entity = edit(name);
        entity.enter(EntityRecord.State.STOPPED, reason);

        say(Level.ERROR, name, "Entity " + name + " stopped", reason);
    }

    void hold(String name, String other) {
        boolean news = !other.equals(committed.entity(name).heldFor);
        Entity entity = edit(name);
        String reason = "Its next change depends, through a foreign key, on the backlog of " + other
                + ". It resumes with that entity.";
        entity.enter(EntityRecord.State.HELD, reason);
        entity.heldFor = other;
        if (news) {
            say(Level.WARNING, name, "Entity " + name + " held", reason);
        }
    }

    public void count(OutcomeCounts tally) {
        tally.counts().forEach((name, more) -> {
            long[] counts = edit(name).counts;
            Arrays.setAll(counts, i -> counts[i] + more[i]);
        });
    }

    public void warn(OutcomeCounts tally) {
        tally.warn((entity, title, message) -> say(Level.WARNING, entity, title, message));
    }
}
