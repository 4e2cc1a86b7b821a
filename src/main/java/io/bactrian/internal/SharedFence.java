package io.bactrian.internal;

/** A {@code StateStore} that lets several transactions keep a takeover waiting at once, where {@code renew} queues them. */
public interface SharedFence {
    /** Whether the epoch is still this. If so, it stays so until the transaction ends. */
    boolean fence(long epoch);
}
