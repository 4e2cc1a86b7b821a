package io.bactrian.internal.pipeline;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Ids;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.lanes.Lanes;
import io.bactrian.internal.pipeline.lease.Lease;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.write.PipelineFeed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.StateStore;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline's thread. It takes the lease and runs the source. After an outage of the target it starts over from the
 * stored state; during one of the source it keeps the lease, so that commands and the backlog go on.
 */
final class Runner implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    /** An outage is over when the source has run this long, even with nothing to commit. */
    private static final Duration STEADY = Duration.ofSeconds(15);

    private static final List<Class<? extends Throwable>> LASTING = List.of(
            Error.class,
            NullPointerException.class,
            ClassCastException.class,
            IndexOutOfBoundsException.class,
            ArithmeticException.class,
            CharacterCodingException.class);

    private final PipelineContext context;
    private final Source source;
    private final CountDownLatch stopping;
    private final String owner = ProcessHandle.current().pid() + "-" + UUID.randomUUID();
    private volatile @Nullable PipelineFeed writer;
    private @Nullable Instant outageSince;
    private @Nullable Instant recoveredAt;
    private String failedAt = "";
    private int failures;

    Runner(PipelineContext context, Source source, CountDownLatch stopping) {
        this.context = context;
        this.source = source;
        this.stopping = stopping;
    }

    /** Null unless this process can write just now. */
    @Nullable
    PipelineFeed writer() {
        return writer;
    }

    @Override
    public void run() {
        try {
            while (running()) {
                try {
                    Lease.acquire(
                                    context.target(),
                                    context.name(),
                                    owner,
                                    source.partitioned(),
                                    context.limits().lease(),
                                    this::standBy,
                                    this::rest)
                            .ifPresent(this::hold);
                } catch (RuntimeException e) {
                    pause(failed(e));
                }
            }
        } catch (RuntimeException | Error e) {
            if (!(e instanceof ConfigurationException)) {
                LOG.error("[{}] The pipeline cannot go on", context.name(), e);
            }
            context.committed().enter(Phase.FAILED, describe(e));
            context.notifier().raise(Level.ERROR, null, "Pipeline " + context.name() + " failed", describe(e));
        }
    }

    private boolean running() {
        return context.running().getAsBoolean();
    }

    private void standBy(StateStore store) {
        if (context.committed().status().phase() != Phase.STANDBY) {
            LOG.info("[{}] Another process holds the lease. This one stands by.", context.name());
        }
        context.committed().load(store.entities());
        store.notifications(100).forEach(context.notifier()::remember);
        context.committed().enter(Phase.STANDBY, null);
        outageSince = null;
    }

    private boolean rest() {
        return pause(context.limits().lease().dividedBy(40));
    }

    private void hold(Lease lease) {
        try (lease;
                LeasedState leased = new LeasedState(context, lease);
                Lanes lanes = new Lanes(leased)) {
            if (lease.shared()) {
                Ids.spread();
            }
            lanes.open();
            if (context.committed().status().phase() == Phase.STANDBY) {
                context.committed().enter(Phase.STARTING, null);
            }
            context.committed().entities.values().stream()
                    .filter(entity -> entity.strategy != null && outageSince == null)
                    .forEach(entity -> LOG.warn(
                            "[{}] The strategy of {} was set to {} while the pipeline ran, which overrides the route.",
                            context.name(),
                            entity.name(),
                            entity.strategy));
            try (PipelineFeed opened = new PipelineFeed(leased, lanes, source.copies(), this::entered)) {
                opened.recover();
                opened.followRoute();
                writer = opened;
                while (running()) {
                    feed(opened);
                }
            } finally {
                writer = null;
            }
        }
    }

    private void feed(PipelineFeed feed) {
        try {
            source.run(feed);
        } catch (RuntimeException e) {
            if (feed.isBroken()) {
                throw e;
            }
            feed.discard();
            if (!feed.position().equals(failedAt)) {
                outageSince = null;
            }
            failedAt = feed.position();
            Instant until = Instant.now().plus(failed(e));
            while (running() && Instant.now().isBefore(until)) {
                if (!feed.work()) {
                    pause(context.limits().pause());
                }
            }
        }
    }

    private void entered(Phase phase) {
        if (context.committed().status().phase() == Phase.WAITING) {
            LOG.info("[{}] The pipeline goes on.", context.name());
        } else if (context.committed().status().phase() != phase) {
            LOG.info("[{}] Phase {}.", context.name(), phase);
        }
        recoveredAt = recoveredAt == null ? Instant.now() : recoveredAt;
        context.committed().enter(phase, null);
    }

    /** Shows an outage, and says how long to wait. Throws what is not to be waited out. */
    private Duration failed(RuntimeException failure) {
        if (!running()) {
            return Duration.ZERO;
        } else if (!mayPass(failure)) {
            throw failure;
        }
        Instant now = Instant.now();
        if (outageSince == null
                || (recoveredAt != null && recoveredAt.plus(STEADY).isBefore(now))) {
            outageSince = now;
            failures = 0;
            context.notifier()
                    .raise(Level.WARNING, null, "Pipeline " + context.name() + " is waiting", describe(failure));
        } else if (!describe(failure).equals(context.committed().status().error())) {
            LOG.warn("[{}] Still waiting: {}", context.name(), describe(failure));
        }
        recoveredAt = null;
        Duration timeout = context.options().outageTimeout();
        if (timeout != null && !outageSince.plus(timeout).isAfter(now)) {
            throw new ConfigurationException(
                    "The outage has outlasted outageTimeout. Start the pipeline again once it is over. "
                            + describe(failure),
                    failure);
        }
        context.committed().enter(Phase.WAITING, describe(failure));
        return context.limits().pause().multipliedBy(Math.min(20, 1L << Math.min(5, failures++)));
    }

    /**
     * Only an outage is waited out. Threads and route steps report whatever ended them as one, so a cause that no waiting
     * mends is looked for too.
     */
    private static boolean mayPass(RuntimeException failure) {
        return failure instanceof OutageException
                && LASTING.stream().noneMatch(lasting -> lasting.isInstance(failure.getCause()));
    }

    static String describe(Throwable failure) {
        boolean ours = failure instanceof OutageException
                || failure instanceof ConfigurationException
                || failure instanceof RefusalException;
        return ours ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    private boolean pause(Duration time) {
        try {
            return !stopping.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            stopping.countDown();
            return false;
        }
    }
}
