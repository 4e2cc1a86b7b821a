package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Source;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Target;
import java.util.function.BooleanSupplier;

/** What the parts of one pipeline share for as long as it exists. */
public record PipelineContext(
        String name,
        Source source,
        Target target,
        TargetOptions options,
        Limits limits,
        CommittedState committed,
        Notifier notifier,
        BooleanSupplier running) {
    /** Ends a long piece of work when the pipeline is being stopped. What it had not committed comes again. */
    public void checkRunning() {
        if (!running.getAsBoolean()) {
            throw new OutageException("The pipeline is being stopped.", null);
        }
    }

    /** Tells the operator if a bulk load has failed since the last call. */
    public void warnOfLoader(Hints hints) {
        hints.takeLoaderFailure()
                .ifPresent(reason -> notifier.raise(
                        Notification.Level.WARNING,
                        null,
                        "Bulk load failed",
                        "The write took the TRANSACTIONAL path instead, because " + reason));
    }
}
