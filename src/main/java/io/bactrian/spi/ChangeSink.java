package io.bactrian.spi;

/**
 * A target that is only written to: a log, or a store that is put into by key. It gets whole changes in source order,
 * each at least once, and is used by one thread at a time.
 */
public interface ChangeSink extends AutoCloseable {
    /**
     * Takes a change, which it may send at once or keep until {@link #flush}.
     *
     * @throws RefusalException if the target will not take this change
     * @throws UndeliverableException if it would not take an earlier one
     * @throws OutageException for a fault that says nothing about a change
     */
    void add(Delivery delivery);

    /**
     * Returns once the target has acknowledged all that was added.
     *
     * @throws UndeliverableException if it would not take one of them
     * @throws OutageException for a fault that says nothing about a change
     */
    void flush();

    /** Drops what is not sent yet, because the write starts over. */
    default void discard() {}

    /** Whether a truncate removes rows, rather than being logged. Entities that share a destination are then spared it. */
    default boolean removesRows() {
        return false;
    }

    /**
     * Whether what is sent again after a crash must be the very same changes under the same numbers, so that readers
     * can tell a repeat. Each write is then kept in the state while it is sent.
     */
    default boolean replaysExactly() {
        return false;
    }

    /** Never throws. */
    @Override
    void close();
}
