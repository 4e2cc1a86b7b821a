package io.bactrian.internal.pipeline.lease;

import io.bactrian.spi.OutageException;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Target;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The right to write for a pipeline. Safety rests on the epoch alone, which every commit checks; no clock is compared
 * with another. The rest only decides how soon a standby takes over: at once if the holder's connection is gone, and
 * otherwise when the holder has been silent for the lease's length.
 */
public final class Lease implements AutoCloseable {
    /** The owner of a lease that several processes hold together. */
    private static final String GROUP = "group";

    private final Session session;
    private final StateStore store;
    private final long epoch;
    private final boolean shared;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread heart;
    private volatile @Nullable RuntimeException lost;
    private volatile Consumer<Session> chore = unused -> {};

    private Lease(Session session, StateStore store, long epoch, boolean shared, String pipeline, Duration length) {
        this.session = session;
        this.store = store;
        this.epoch = epoch;
        this.shared = shared;
        this.heart = new Thread(() -> beat(length.dividedBy(10)), "bactrian-" + pipeline + "-lease");
        heart.setDaemon(true);
    }

    /**
     * Waits for the lease.
     *
     * @param partitioned whether to hold it together with others, where the target allows
     * @param standBy may read the state, each time that another process is found to hold the lease
     * @param rest waits a little, and returns false to give up
     */
    public static Optional<Lease> acquire(
            Target target,
            String pipeline,
            String process,
            boolean partitioned,
            Duration length,
            Consumer<StateStore> standBy,
            BooleanSupplier rest) {
        Session session = target.open();
        Lease lease = null;
        try {
            StateStore store = session.state(pipeline);
            store.install();
            boolean shared = partitioned && store.concurrent() && session.transactional();
            String owner = shared ? GROUP : process;
            PipelineRecord last = null;
            long silentSince = 0;
            while (lease == null) {
                PipelineRecord seen = store.pipeline().orElse(null);
                if (seen == null || last == null || seen.epoch() != last.epoch() || seen.beat() != last.beat()) {
                    silentSince = System.nanoTime();
                }
                last = seen;
                boolean free = seen == null
                        || seen.owner() == null
                        || owner.equals(seen.owner())
                        || store.abandoned(seen.epoch())
                        || System.nanoTime() - silentSince > length.toNanos();
                boolean joins = shared && seen != null && GROUP.equals(seen.owner());
                if (joins || (free && store.acquire(seen, owner))) {
                    long epoch = seen == null ? 1 : seen.epoch() + (joins ? 0 : 1);
                    store.announce(epoch);
                    session.commit();
                    lease = new Lease(session, store, epoch, shared, pipeline, length);
                    lease.heart.start();
                } else {
                    if (!free) {
                        standBy.accept(store);
                    }
                    session.rollback();
                    if (!rest.getAsBoolean()) {
                        break;
                    }
                }
            }
            return Optional.ofNullable(lease);
        } finally {
            if (lease == null) {
                session.close();
            }
        }
    }

    /** What a commit throws when its epoch is no longer the current one. */
    public static OutageException superseded() {
        return new OutageException("Another process has taken the lease of this pipeline.", null);
    }

    public long epoch() {
        return epoch;
    }

    /** Whether other processes write under the same epoch. */
    public boolean shared() {
        return shared;
    }

    /** Throws if the lease is lost, or the target is out of reach. */
    public void check() {
        RuntimeException cause = lost;
        if (cause != null) {
            throw new OutageException(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** Has something done on the lease's own thread and session, which go on while a write waits for a lock. */
    void afterEachBeat(Consumer<Session> work) {
        chore = work;
    }

    private void beat(Duration interval) {
        try (session) {
            while (!closing.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                if (!store.renew(epoch)) {
                    throw superseded();
                }
                session.commit();
                chore.accept(session);
            }
            if (!shared) {
                store.release(epoch);
                session.commit();
            }
        } catch (RuntimeException e) {
            lost = e;
        } catch (InterruptedException e) {
            lost = superseded();
        }
    }

    /** Lets go, so that a standby need not wait. It does not wait long for a target that does not answer. */
    @Override
    public void close() {
        closing.countDown();
        try {
            heart.join(3000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
