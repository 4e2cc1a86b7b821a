package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.lease.Tenure;
import java.util.function.Consumer;

/** Changes from the source. Those that are not written go to the backlog, and the position moves past them all. */
final class LiveChanges implements Origin {
    private final Tenure tenure;
    private final Spool changes;
    private final Consumer<Draft> progress;
    private Backlog backlog;

    /** {@code progress} drafts the position after these changes. */
    LiveChanges(Tenure tenure, Spool changes, Consumer<Draft> progress) {
        this.tenure = tenure;
        this.changes = changes;
        this.progress = progress;
        this.backlog = new Backlog(tenure.store);
    }

    @Override
    public Spool changes() {
        return changes;
    }

    @Override
    public void begin(Draft draft, Admission admission) {
        backlog = new Backlog(tenure.store);
        tenure.context.board().entities.values().stream()
                .filter(entity -> !entity.flows())
                .forEach(admission::block);
        progress.accept(draft);
    }

    @Override
    public void divert(Draft draft, Piece piece) {
        backlog.append(piece, (entry, bytes) -> {
            Entity entity = draft.edit(entry.changes().get(0).entity());
            if (entity.backlog == 0) {
                entity.backlogFrom = entry.sequence();
            }
            entity.backlog += entry.changes().size();
            entity.backlogBytes += bytes;
        });
    }

    @Override
    public void finish(Draft draft, Admission admission) {
        backlog.flush();
    }
}
