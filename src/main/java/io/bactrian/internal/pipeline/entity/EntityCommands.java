package io.bactrian.internal.pipeline.entity;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.pipeline.entity.Entity.StaleRowPlan;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification.Level;
import org.jspecify.annotations.Nullable;

/** What operators can do to an entity, as edits of its state. */
public final class EntityCommands {
    static final String DESELECTED = "The source's include and exclude options no longer select it, so its table is not"
            + " kept up to date. It is reloaded when they select it again.";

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
     * Starts an automatic reload, after which {@code staleRows} decides on the rows that the source lacks. A table without
     * a key can only be replaced as a whole, so where it may hold rows to keep, it gets a warning instead.
     */
    public static void reload(PendingState pending, Entity entity, Level level, String reason) {
        entity.stale = null;
        EntityOptions options = pending.options(entity.name());
        boolean keyless = entity.shape.key().isEmpty();
        if (!entity.copy.done() && !entity.copy.reload() && entity.copy.cursor().isEmpty()) {
            return; // its first snapshot has yet to begin
        } else if (keyless
                && entity.copy.done()
                && !(entity.givesUpStaleRows(options) && options.onTruncate() == EntityOptions.OnTruncate.APPLY)) {
            doubt(
                    pending,
                    entity,
                    reason + " Its table has no key, so a reload would replace all rows, and staleRows or onTruncate"
                            + " keeps some. Reload it, or run verify --repair.");
            return;
        }
        entity.mending = reason;
        if (!keyless && entity.staleRowPlan == null) {
            entity.staleRowPlan = StaleRowPlan.BY_OPTION;
        }
        copyAgain(pending, entity, level, reason);
    }

    /** Starts a reload for an operator, and lets the entity run again. */
    public static void reloadOnRequest(PendingState pending, Entity entity, boolean delete) {
        if (!entity.shape.key().isEmpty() && (delete || (entity.stale != null && entity.staleRowPlan == null))) {
            entity.staleRowPlan = delete ? StaleRowPlan.DELETE : StaleRowPlan.BY_OPTION;
        }
        entity.stale = null;
        copyAgain(
                pending,
                entity,
                Level.INFO,
                "An operator asked for a new snapshot." + (delete ? " Rows that the source lacks are removed." : ""));
        resume(pending, entity, null);
    }

    /**
     * Until the new snapshot is complete, nothing in the log or the backlog can stop the entity. Both are still applied,
     * since a snapshot tells no deletes. A snapshot that has yet to begin is new enough.
     */
    private static void copyAgain(PendingState pending, Entity entity, Level level, String reason) {
        if (entity.copy.done() || !entity.copy.cursor().isEmpty()) {
            entity.removed = entity.copy.done() ? 0 : entity.removed;
            entity.copy = SnapshotProgress.RELOAD;
            entity.reloadUntil = Long.MAX_VALUE;
            pending.say(level, entity.name(), "Entity " + entity.name() + " is reloaded", reason);
        }
    }

    /** Sets aside an entity that the route no longer selects, or takes it up again. */
    public static void select(PendingState pending, Entity entity, boolean selected) {
        entity.deselected = !selected;
        if (selected) {
            if (DESELECTED.equals(entity.error)) {
                entity.enter(State.RUNNING, null);
            }
            reload(pending, entity, Level.WARNING, "The route did not select it for a while.");
        } else {
            // What is in its backlog is still written, and may hold other entities until then.
            if (entity.flows()) {
                entity.enter(State.PAUSED, DESELECTED);
            }
            pending.say(Level.WARNING, entity.name(), "Entity " + entity.name() + " is no longer captured", DESELECTED);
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
