package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import java.util.function.Consumer;

/** Changes from the source. Those that are not written go to the backlog, and the position moves past them all. */
final class LiveChanges implements BatchOrigin {
    private final LeasedState leased;
    private final Spool changes;
    private final Consumer<PendingState> progress;
    private Backlog backlog;

    /** {@code progress} notes the position after these changes. */
    LiveChanges(LeasedState leased, Spool changes, Consumer<PendingState> progress) {
        this.leased = leased;
        this.changes = changes;
        this.progress = progress;
        this.backlog = new Backlog(leased.store);
    }

    @Override
    public Spool changes() {
        return changes;
    }

    @Override
    public void begin(PendingState pending, Admission admission) {
        backlog = new Backlog(leased.store);
        leased.context.committed().entities.values().stream()
                .filter(entity -> !entity.flows())
                .forEach(admission::block);
        progress.accept(pending);
    }

    @Override
    public void divert(PendingState pending, Piece piece) {
        backlog.append(piece, (entry, bytes) -> {
            Entity entity = pending.edit(entry.changes().get(0).entity());
            if (entity.backlog == 0) {
                entity.backlogFrom = entry.sequence();
            }
            entity.backlog += entry.changes().size();
            entity.backlogBytes += bytes;
        });
    }

    @Override
    public void finish(PendingState pending, Admission admission) {
        backlog.flush();
    }
}
