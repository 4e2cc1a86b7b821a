package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.Entity.StaleRowPlan;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Reloads;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Keeps the state of the reloads under way, from the copy through the search for stale rows to the end. */
final class EntityReloads implements Reloads {
    private final LeasedState leased;
    private final CommittedState committed;
    private final TargetTurns turns;
    private final BooleanSupplier drain;
    private final Consumer<List<Change>> spool;
    private final Consumer<Consumer<PendingState>> withNextCommit;

    /** {@code drain} writes a slice of the backlog, and tells whether there may be more. */
    EntityReloads(
            LeasedState leased,
            TargetTurns turns,
            BooleanSupplier drain,
            Consumer<List<Change>> spool,
            Consumer<Consumer<PendingState>> withNextCommit) {
        this.leased = leased;
        this.committed = leased.context.committed();
        this.turns = turns;
        this.drain = drain;
        this.spool = spool;
        this.withNextCommit = withNextCommit;
    }

    /** Notes how far a snapshot has come with the transaction {@code sequence}. */
    void advance(PendingState pending, String name, SnapshotProgress copy, long sequence) {
        Entity entity = pending.edit(name);
        boolean reload = entity.copy.reload();
        entity.copy = copy;
        if (copy.done()) {
            entity.reloadUntil = Math.min(entity.reloadUntil, sequence);
            if (reload && (entity.staleRowPlan == null || writesOnly())) {
                end(pending, entity, true);
            }
        }
    }

    private boolean writesOnly() {
        return leased.session.sink().isPresent();
    }

    @Override
    public boolean seeksStaleRows(String entity) {
        return committed.entity(entity).staleRowPlan != null && !writesOnly();
    }

    @Override
    public boolean removesStaleRows(String name) {
        Entity entity = committed.entity(name);
        return entity.staleRowPlan == StaleRowPlan.DELETE
                || entity.givesUpStaleRows(options().of(name));
    }

    @Override
    public void holdsOtherRows(String name) {
        Entity entity = committed.entities.get(name);
        if (entity != null && entity.exclusive) {
            turns.edit(pending -> pending.edit(name).exclusive = false);
        }
    }

    @Override
    public boolean catchUp(String name) {
        boolean more = true;
        while (more && committed.entity(name).backlog > 0 && committed.entity(name).state == State.RUNNING) {
            more = drain.getAsBoolean();
        }
        return committed.entity(name).flows();
    }

    @Override
    public Shape written(String name) {
        Entity entity = committed.entity(name);
        return entity.written != null ? entity.written : entity.shape;
    }

    @Override
    public TargetOptions options() {
        return leased.context.options();
    }

    @Override
    public Session openTarget() {
        return leased.context.target().open();
    }

    @Override
    public StateStore state(Session session) {
        return session.state(leased.context.name());
    }

    @Override
    public void remove(List<Change> deletes) {
        spool.accept(deletes);
    }

    @Override
    public void removed(String name, long rows) {
        withNextCommit.accept(pending -> pending.edit(name).removed += rows);
    }

    @Override
    public void finish(String name) {
        withNextCommit.accept(pending -> end(pending, pending.edit(name), true));
    }

    @Override
    public void finishInDoubt(String name, String reason) {
        withNextCommit.accept(pending -> {
            end(pending, pending.edit(name), false);
            EntityCommands.doubt(pending, pending.edit(name), reason);
        });
    }

    /** {@code mended}: whether the reload may have removed the cause of an earlier warning. */
    private void end(PendingState pending, Entity entity, boolean mended) {
        if (!entity.copy.done()) {
            return; // an operator has started the next reload
        }
        boolean unsought = entity.staleRowPlan != null && writesOnly();
        entity.staleRowPlan = null;
        entity.mending = null;
        pending.say(
                Level.INFO,
                entity.name(),
                "Reload of " + entity.name() + " finished",
                entity.copy.rows() + " row(s) copied."
                        + (entity.removed == 0
                                ? ""
                                : " " + entity.removed
                                        + " row(s) that the source lacks are removed, and recorded as REMOVED.")
                        + (entity.flows() ? "" : " The entity is " + entity.state + ", so some wait in its backlog."));
        if (unsought) {
            EntityCommands.doubt(
                    pending,
                    entity,
                    "The target is only written to, so rows that the source has deleted unseen cannot be found there."
                            + " Remove any such rows downstream, and reload the entity, which clears this warning.");
        } else if (writesOnly()) {
            entity.doubt = null; // no verify could ever clear it
        } else if (mended && entity.doubt != null) {
            committed.verifying.add(entity.name());
        }
    }
}
