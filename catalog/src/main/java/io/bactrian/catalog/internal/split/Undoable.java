package io.bactrian.catalog.internal.split;

import java.util.List;
import java.util.function.Consumer;

/** A session without transactions that can take back what it wrote, even in another process. */
public interface Undoable {
    /** From now on, each write is first described to this log, and a rollback leaves the undoing to {@link #undo}. */
    void logTo(Consumer<byte[]> log);

    /**
     * Takes back the writes that these entries describe, as far as they took place. It may be repeated.
     *
     * @param entries oldest first
     */
    void undo(List<byte[]> entries);
}
