package io.bactrian.internal.pipeline;

import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.write.PipelineFeed;
import io.bactrian.spi.Notification.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the operator of a write that waits for a lock, once for each write. It runs beside the pipeline's thread. */
final class StallWatch implements Runnable {
    private static final int NAMED = 5;

    private final PipelineContext context;
    private final Runner runner;
    private CommittedState.@Nullable Write told;
    private long askedAt;

    StallWatch(PipelineContext context, Runner runner) {
        this.context = context;
        this.runner = runner;
    }

    @Override
    public void run() {
        CommittedState.Write write = context.committed().write().orElse(null);
        PipelineFeed writer = runner.writer();
        long patience = context.limits().lease().dividedBy(2).toMillis();
        long now = System.currentTimeMillis();
        if (write == null
                || writer == null
                || write.equals(told)
                || now - Math.max(write.since(), askedAt) < patience) {
            return;
        }
        askedAt = now;
        Optional<String> blocker = writer.blocker();
        // Without a blocker it may be a large write that gets on, and so is given longer.
        if (blocker.isPresent() || now - write.since() > 3 * patience) {
            told = write;
            context.notifier()
                    .raise(
                            Level.WARNING,
                            null,
                            "A write is waiting",
                            "The write to " + tables(write) + " on \""
                                    + context.target().name() + "\" has taken "
                                    + Duration.ofMillis(now - write.since()).toSeconds()
                                    + " s, and no other change is written meanwhile. "
                                    + blocker.map(text -> "It is blocked by " + text + ". End that transaction.")
                                            .orElse(
                                                    "The server names no blocker. If the transaction is not large, look for one that holds a lock."));
        }
    }

    private String tables(CommittedState.Write write) {
        List<String> tables = write.shapes().stream()
                .map(shape -> context.options().of(shape.entity()).tableFor(shape))
                .distinct()
                .toList();
        return tables.isEmpty()
                ? "the pipeline's state"
                : String.join(", ", tables.subList(0, Math.min(NAMED, tables.size())))
                        + (tables.size() > NAMED ? " and " + (tables.size() - NAMED) + " more" : "");
    }
}
