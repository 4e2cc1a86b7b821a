package io.bactrian.bench;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A contender that has been started. */
interface Replicator extends AutoCloseable {
    void freeze();

    void thaw();

    /** Waits for a condition, and fails if it can no longer come. */
    void await(String what, Duration interval, BooleanSupplier condition);

    /** Whether a snapshot's rows appear bit by bit. If not, it begins at {@link #thaw} and is timed from there. */
    default boolean copiesInParts() {
        return true;
    }

    /** The megabytes of heap that are in use after a full collection; not a number if it is no JVM. */
    default double heap() {
        return Double.NaN;
    }

    /** The processor time of its own process so far; 0 if it has none. */
    default double cpuSeconds() {
        return 0;
    }

    @Override
    void close();
}
