package io.bactrian.internal.pipeline;

import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.entity.Verified;
import io.bactrian.internal.pipeline.write.PipelineFeed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Verifier;
import io.bactrian.spi.Notification.Level;
import io.bactrian.spi.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Verifies a running pipeline's entities one at a time: those that an operator asks for, then those that {@code verifyEvery} does. */
final class SelfCheck implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(SelfCheck.class);

    /** Beside a pipeline that writes all the time, a verify rests this many times as long as it works. */
    private static final int REST = 12;

    private static final long LONGEST_REST_MILLIS = 5_000;

    private final PipelineContext context;
    private final CommittedState committed;
    private final Verifier verifier;
    private final Runner runner;
    private final Map<String, Instant> failedAt = new HashMap<>();
    private final Map<String, String> failures = new HashMap<>();
    private long workingSince;
    private long writeMillis;

    SelfCheck(PipelineContext context, Verifier verifier, Runner runner) {
        this.context = context;
        this.committed = context.committed();
        this.verifier = verifier;
        this.runner = runner;
    }

    /** Verifies the entity whose turn it is, if there is one. */
    @Override
    public void run() {
        PipelineFeed writer = runner.writer();
        if (writer != null && !writer.writesOnly() && committed.status().phase() == Phase.STREAMING) {
            committed.entities.values().stream()
                    .filter(entity -> !entity.loading() && (isRequested(entity) || isDue(entity)))
                    .min(Comparator.comparing((Entity entity) -> !isRequested(entity))
                            .thenComparing(this::lastTried))
                    .ifPresent(entity -> verify(writer, entity));
        }
    }

    private boolean isRequested(Entity entity) {
        return committed.verifying.contains(entity.name());
    }

    private boolean isDue(Entity entity) {
        Duration every = context.options().of(entity.name()).verifyEvery();
        return every != null
                && entity.flows()
                && !entity.deselected
                && !entity.gone
                && lastTried(entity).plus(every).isBefore(Instant.now());
    }

    private Instant lastTried(Entity entity) {
        return failedAt.getOrDefault(entity.name(), entity.verified == null ? Instant.EPOCH : entity.verified.at());
    }

    private void verify(PipelineFeed writer, Entity entity) {
        String name = entity.name();
        committed.verifying.add(name);
        long began = System.currentTimeMillis();
        workingSince = began;
        writeMillis = committed.writeMillis();
        try {
            Verifier.Result result;
            try (Session session = context.target().open()) {
                result = verifier.verify(context.name(), session, context.options(), name, this::rest);
            }
            if (!store(writer, entity, began, result)) {
                return; // a reload came between, and it is verified after that
            }
            failedAt.remove(name);
            failures.remove(name);
        } catch (RuntimeException | Error e) {
            failed(name, e);
        }
        committed.verifying.remove(name);
    }

    /** Leaves the machine and the servers to the pipeline, the longer the more of the time it has spent writing. */
    private void rest() {
        long worked = System.currentTimeMillis() - workingSince;
        long busy = Math.min(worked, committed.writeMillis() - writeMillis);
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Math.min(LONGEST_REST_MILLIS, REST * busy)));
        context.checkRunning();
        workingSince = System.currentTimeMillis();
        writeMillis = committed.writeMillis();
    }

    private boolean store(PipelineFeed writer, Entity before, long began, Verifier.Result result) {
        boolean[] stored = {false};
        while (true) {
            try {
                writer.command(before.name(), (pending, entity) -> {
                    stored[0] = !entity.loading() && entity.reloadUntil == before.reloadUntil;
                    if (stored[0]) {
                        // A backlog explains any difference of the rows in it, and so proves nothing of them.
                        note(pending, entity, result, before.flows() && entity.doubtedAt < began);
                    }
                });
                return stored[0];
            } catch (ForbiddenException longWrite) {
                context.checkRunning();
            }
        }
    }

    private static void note(PendingState pending, Entity entity, Verifier.Result result, boolean mayClear) {
        String name = entity.name();
        entity.verified = new Verified(Instant.now().truncatedTo(ChronoUnit.MILLIS), result.unexplained());
        if (result.unexplained() > 0) {
            String warning = result.unexplained() + " row(s) differ from the source's, and nothing explains it: "
                    + String.join(", ", result.examples())
                    + (result.unexplained() > result.examples().size() ? ", and more" : "")
                    + ". Reload the entity with --delete, or run verify --repair and verify it again.";
            if (!warning.equals(entity.doubt)) {
                pending.say(Level.WARNING, name, "Entity " + name + " differs", warning);
            }
            entity.doubt = warning;
        } else if (entity.doubt != null && mayClear) {
            entity.doubt = null;
            pending.say(Level.INFO, name, "Entity " + name + " is equal", "A verify found no unexplained difference.");
        }
    }

    private void failed(String name, Throwable failure) {
        failedAt.put(name, Instant.now());
        String cause = Runner.describe(failure);
        boolean repeated = cause.equals(failures.put(name, cause))
                && context.options().of(name).verifyEvery() != null;
        if (context.running().getAsBoolean() && !repeated) {
            LOG.debug("[{}] Cannot verify {}", context.name(), name, failure);
            context.notifier().raise(Level.WARNING, name, "Cannot verify " + name, cause);
        }
    }
}
