package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.PendingState;

/** Where the changes of a write come from: the source, or the backlog. Each attempt calls the methods in this order. */
interface BatchOrigin {
    Spool changes();

    /** Blocks the entities that may not write, and notes what this write does to the state in any case. */
    void begin(PendingState pending, Admission admission);

    /** Takes the changes of a piece that are not written. */
    void divert(PendingState pending, Piece piece);

    /** Completes the state, in the session's transaction. */
    void finish(PendingState pending, Admission admission);
}
