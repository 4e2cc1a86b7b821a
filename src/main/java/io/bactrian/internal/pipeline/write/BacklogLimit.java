package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.Notification.Level;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Enforces {@code backlogLimit}. While the backlog is full nothing is taken from the source, which keeps its log. */
final class BacklogLimit {
    private final PipelineContext context;
    private boolean halfFull;

    BacklogLimit(PipelineContext context) {
        this.context = context;
    }

    /** Returns once there is room. Until then it runs {@code work}, which tells whether it has more to do. */
    void awaitRoom(BooleanSupplier work) {
        long limit = context.options().backlogLimit();
        long size = size();
        if (size >= limit / 2 && !halfFull) {
            context.notifier()
                    .raise(
                            Level.WARNING,
                            null,
                            "Backlog half full",
                            "The backlog holds " + size + " of at most " + limit
                                    + " bytes. At the limit the whole pipeline waits.");
        }
        halfFull = size >= limit / 2;
        if (size < limit) {
            return;
        }
        CommittedState committed = context.committed();
        Phase phase = committed.status().phase();
        String reason = "The backlog has reached backlogLimit (" + limit
                + " bytes). Resume the entities that are stopped or paused, or raise the limit.";
        committed.enter(Phase.WAITING, reason);
        context.notifier().raise(Level.ERROR, null, "Backlog full", reason);
        while (size() >= limit) {
            context.checkRunning();
            if (!work.getAsBoolean()) {
                LockSupport.parkNanos(context.limits().pause().toNanos());
            }
        }
        committed.enter(phase, null);
    }

    private long size() {
        return context.committed().entities.values().stream()
                .mapToLong(entity -> entity.backlogBytes)
                .sum();
    }
}
