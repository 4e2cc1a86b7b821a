package io.bactrian.bench;

import static java.util.Objects.requireNonNull;

import io.bactrian.bench.Race.Outcome;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Times a contender from now until its target equals the source, and counts what each process spent meanwhile. */
record Stopwatch(ProcessHandle source, ProcessHandle target, Replicator contender) {
    private static final Duration POLL = Duration.ofMillis(20);

    Stopwatch(Stage stage, Replicator contender) {
        this(stage.source.process(), stage.target.process(), contender);
    }

    /**
     * Changes a second.
     *
     * @param arrived a cheap sign of the end. With threads, the last transaction need not be the last to arrive
     * @param equal the proof, whose own time does not count
     */
    Outcome time(long changes, BooleanSupplier arrived, BooleanSupplier equal) {
        CpuSeconds before = spent();
        long start = System.nanoTime();
        AtomicReference<Outcome> outcome = new AtomicReference<>();
        contender.await("the target equals the source", POLL, () -> {
            if (!arrived.getAsBoolean()) {
                return false;
            }
            outcome.set(new Outcome(changes * 1e9 / (System.nanoTime() - start), Double.NaN, spent().since(before)));
            return equal.getAsBoolean();
        });
        return requireNonNull(outcome.get());
    }

    private CpuSeconds spent() {
        return new CpuSeconds(CpuSeconds.of(source), CpuSeconds.of(target), contender.cpuSeconds());
    }
}
