package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import java.util.function.Consumer;

/**
 * Changes from the source, where other processes write too. The backlog is one ordered log for them all, so the
 * transactions that go there get their numbers only when the state is locked.
 */
final class SharedChanges implements BatchOrigin, AutoCloseable {
    /** Until then they have numbers above this, which come after all that the backlog holds. */
    static final long UNNUMBERED = 1L << 60;

    private final LiveChanges live;
    private final long memory;
    private Spool diverted;

    SharedChanges(LeasedState leased, Spool changes, Consumer<PendingState> progress) {
        this.live = new LiveChanges(leased, changes, progress);
        this.memory = leased.context.limits().memory();
        this.diverted = new Spool(memory);
    }

    @Override
    public Spool changes() {
        return live.changes();
    }

    @Override
    public void begin(PendingState pending, Admission admission) {
        diverted.close();
        diverted = new Spool(memory);
        live.begin(pending, admission);
    }

    @Override
    public void divert(PendingState pending, Piece piece) {
        diverted.add(piece);
    }

    @Override
    public void finish(PendingState pending, Admission admission) {
        long number = Long.parseLong(pending.checkpoint.getOrDefault(LeasedState.SEQUENCE, "0"));
        long last = 0;
        for (Piece piece : diverted) {
            number += piece.sequence() == last ? 0 : 1;
            last = piece.sequence();
            live.divert(pending, new Piece(number, piece.transaction(), piece.changes()));
        }
        pending.checkpoint.put(LeasedState.SEQUENCE, Long.toString(number));
        live.finish(pending, admission);
    }

    @Override
    public void close() {
        diverted.close();
    }
}
