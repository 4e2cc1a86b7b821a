package io.bactrian.internal.pipeline.entity;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification.Level;
import org.jspecify.annotations.Nullable;

/** What operators can do to an entity, as edits of its state. */
public final class EntityCommands {
    private EntityCommands() {}

    public static void resume(PendingState pending, Entity entity, Rules.@Nullable Once once) {
        if (entity.state == State.STOPPED || entity.state == State.PAUSED) {
            entity.once = entity.state == State.STOPPED && entity.backlog > 0 ? once : null;
            entity.onceFor = entity.backlogFrom;
            entity.enter(State.RUNNING, null);
            if (entity.undecodable) {
                entity.undecodable = false;
                reload(pending, entity, Level.INFO, "What could not be decoded is missing from its table.");
            }
            pending.say(
                    Level.INFO,
                    entity.name(),
                    "Entity " + entity.name() + " resumed",
                    entity.backlog + " change(s) wait in its backlog."
                            + (entity.once == null
                                    ? ""
                                    : " The blocking transaction is applied with " + entity.once + "."));
        }
    }

    public static void pause(PendingState pending, Entity entity) {
        if (entity.state == State.RUNNING || entity.state == State.HELD) {
            entity.enter(State.PAUSED, null);
            pending.say(
                    Level.INFO,
                    entity.name(),
                    "Entity " + entity.name() + " paused",
                    "Its changes go to the backlog until it is resumed.");
        }
    }

    public static void strategy(PendingState pending, Entity entity, @Nullable InsertConflictStrategy strategy) {
        if (entity.strategy != strategy) {
            entity.strategy = strategy;
            pending.say(
                    Level.INFO,
                    entity.name(),
                    "Strategy of " + entity.name() + " changed",
                    strategy == null
                            ? "The route's strategy applies again."
                            : "It is now " + strategy + ", whatever the route says.");
        }
    }

    /**
     * Until the new snapshot is complete, nothing in the log or the backlog can stop the entity. Both are still applied,
     * since their deletes are what a snapshot cannot tell. A snapshot that has yet to begin is new enough.
     */
    public static void reload(PendingState pending, Entity entity, Level level, String reason) {
        entity.stale = null;
        if (entity.copy.done() || !entity.copy.cursor().isEmpty()) {
            entity.copy = SnapshotProgress.RELOAD;
            entity.reloadUntil = Long.MAX_VALUE;
            pending.say(level, entity.name(), "Entity " + entity.name() + " is reloaded", reason);
        }
    }

    /** Gives an entity a warning, which stays until a verify that starts later finds it equal. */
    public static void doubt(PendingState pending, Entity entity, String reason) {
        if (!reason.equals(entity.doubt)) {
            pending.say(Level.WARNING, entity.name(), "Entity " + entity.name() + " may differ", reason);
        }
        entity.doubt = reason;
        entity.doubtedAt = System.currentTimeMillis();
    }
}
