package io.bactrian.internal.pipeline;

import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Target;
import java.util.function.BooleanSupplier;

/** What the parts of one pipeline share for as long as it exists. */
record Context(
        String name,
        Target target,
        TargetOptions options,
        Limits limits,
        Board board,
        Notifier notifier,
        BooleanSupplier running) {
    /** Ends a long piece of work when the pipeline is being stopped. What it had not committed comes again. */
    void checkRunning() {
        if (!running.getAsBoolean()) {
            throw new OutageException("The pipeline is being stopped.", null);
        }
    }
}
