package io.bactrian.sources.internal.relational;

import io.bactrian.Transaction;
import org.jspecify.annotations.Nullable;

/** Tells where transactions end in one task's records. A position is returned once all before it is whole. */
public interface Boundaries {
    /** Hears each record. Returns a position if the records before it end a transaction, or show progress. */
    @Nullable
    String before(Message message);

    /** The transaction of the change that was heard last; null if the start position already covers it. */
    @Nullable
    Transaction transaction();

    /** Hears that a poll brought no change. */
    default @Nullable String quiet() {
        return null;
    }

    /** Whether a task that runs sends heartbeats while nothing changes. */
    default boolean beats() {
        return true;
    }
}
