package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.OutageException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets the source's thread and operators' commands use the pipeline's session one at a time. After any failure in a turn
 * there are no more turns: the state has to be read again.
 */
final class TargetTurns {
    private static final int COMMAND_PATIENCE_SECONDS = 15;

    private final LeasedState leased;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable RuntimeException broken;

    TargetTurns(LeasedState leased) {
        this.leased = leased;
    }

    boolean isBroken() {
        return broken != null;
    }

    <T> T take(Supplier<T> work) {
        lock.lock();
        try {
            RuntimeException cause = broken;
            if (cause != null) {
                throw cause;
            }
            leased.lease.check();
            return work.get();
        } catch (RuntimeException | Error e) {
            broken = broken != null
                    ? broken
                    : e instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** Commits a change to the state. */
    void edit(Consumer<PendingState> work) {
        take(() -> {
            leased.edit(work);
            return work;
        });
    }

    /** As {@link #edit}, for an operator, who waits only so long for the write under way. */
    void command(Consumer<PendingState> work) {
        try {
            if (!lock.tryLock(COMMAND_PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new ForbiddenException(
                        "The pipeline " + leased.context.name() + " is in the middle of a long write. Try again.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ForbiddenException("The command was interrupted.");
        }
        try {
            edit(work);
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the turn under way, and refuses all later ones. */
    void end() {
        lock.lock();
        try {
            broken = broken != null ? broken : new OutageException("The pipeline no longer writes.", null);
        } finally {
            lock.unlock();
        }
    }
}
