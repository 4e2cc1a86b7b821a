package io.bactrian.internal.apply;

import io.bactrian.Change;

/** Takes the changes of one write, in source order. */
public interface ChangeReceiver {
    /**
     * Writes a change, by the next {@link #flush} at the latest.
     *
     * @param sequence the number of its transaction
     * @throws StopException if this or an earlier change stops its entity; the caller rolls back
     * @throws ReplayException if the caller has to start over
     */
    void add(Change change, long sequence, Rules rules);

    /** Writes and checks all that was added, which ends with a whole transaction. Throws as {@link #add} does. */
    void flush();

    OutcomeCounts tally();
}
