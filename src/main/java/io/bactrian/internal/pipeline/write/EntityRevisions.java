package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Revisions;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Table;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a source's questions about a changed table from the pipeline's state, and schedules the reloads that it asks for. */
final class EntityRevisions implements Revisions {
    private static final long CAUGHT_UP_MILLIS = 10_000;

    private final LeasedState leased;
    private final CommittedState committed;
    private final Function<Supplier<Fate>, Fate> inTurn;
    private final Consumer<Consumer<PendingState>> editor;
    private final Consumer<Change> alterations;

    EntityRevisions(
            LeasedState leased,
            Function<Supplier<Fate>, Fate> inTurn,
            Consumer<Consumer<PendingState>> editor,
            Consumer<Change> alterations) {
        this.alterations = alterations;
        this.leased = leased;
        this.committed = leased.context.committed();
        this.inTurn = inTurn;
        this.editor = editor;
    }

    @Override
    public @Nullable Shape shape(String entity) {
        Entity found = committed.entities.get(entity);
        return found == null ? null : MappingStage.sourceShape(found);
    }

    @Override
    public Fate fate(String entity, String column) {
        Shape shape = committed.entity(entity).shape;
        return inTurn.apply(() -> {
            leased.bindings.refresh(shape);
            leased.session.rollback();
            Table table = leased.bindings.table(shape).orElse(null);
            if (table != null
                    && table.indexOf(leased.bindings.options(shape).mapping().column(column)) >= 0) {
                return Fate.STORED;
            }
            return table != null && leased.bindings.options(shape).schemaEvolution() == SchemaEvolution.IGNORE
                    ? Fate.LEFT_OUT
                    : Fate.AWAITED;
        });
    }

    @Override
    public void refill(String entity, String reason) {
        SnapshotProgress copy = committed.entity(entity).copy;
        if (copy.done() || !copy.cursor().isEmpty()) {
            editor.accept(pending -> pending.edit(entity).stale = reason);
        }
    }

    @Override
    public void reloadStale() {
        for (Entity entity : committed.entities.values()) {
            String reason = entity.stale;
            if (reason != null
                    && entity.flows()
                    && committed.status().phase() == Phase.STREAMING
                    && committed.status().lagMillis() < CAUGHT_UP_MILLIS) {
                editor.accept(
                        pending -> EntityCommands.reload(pending, pending.edit(entity.name()), Level.WARNING, reason));
            }
        }
    }

    @Override
    public void alter(Change standIn) {
        alterations.accept(standIn);
    }

    @Override
    public boolean isRetired(String entity) {
        return committed.entity(entity).deselected;
    }

    @Override
    public void retire(String entity) {
        editor.accept(pending -> pending.edit(entity).deselected = true);
    }
}
