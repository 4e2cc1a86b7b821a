package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.lease.Tenure;
import java.util.function.Consumer;

/**
 * Changes from the source, where other processes write too. The backlog is one ordered log for them all, so the
 * transactions that go there get their numbers only when the state is locked.
 */
final class SharedChanges implements Origin, AutoCloseable {
    /** Until then they have numbers above this, which come after all that the backlog holds. */
    static final long UNNUMBERED = 1L << 60;

    private final LiveChanges live;
    private final long memory;
    private Spool diverted;

    SharedChanges(Tenure tenure, Spool changes, Consumer<Draft> progress) {
        this.live = new LiveChanges(tenure, changes, progress);
        this.memory = tenure.context.limits().memory();
        this.diverted = new Spool(memory);
    }

    @Override
    public Spool changes() {
        return live.changes();
    }

    @Override
    public void begin(Draft draft, Admission admission) {
        diverted.close();
        diverted = new Spool(memory);
        live.begin(draft, admission);
    }

    @Override
    public void divert(Draft draft, Piece piece) {
        diverted.add(piece);
    }

    @Override
    public void finish(Draft draft, Admission admission) {
        long number = Long.parseLong(draft.checkpoint.getOrDefault(Tenure.SEQUENCE, "0"));
        long last = 0;
        for (Piece piece : diverted) {
            number += piece.sequence() == last ? 0 : 1;
            last = piece.sequence();
            live.divert(draft, new Piece(number, piece.transaction(), piece.changes()));
        }
        draft.checkpoint.put(Tenure.SEQUENCE, Long.toString(number));
        live.finish(draft, admission);
    }

    @Override
    public void close() {
        diverted.close();
    }
}
