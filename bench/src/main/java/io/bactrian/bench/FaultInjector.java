package io.bactrian.bench;

import io.bactrian.testkit.Proxy;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Does each kind of fault to one pipeline.
 *
 * @param start starts another process of the pipeline
 * @param breakSource takes the source away and brings it back, as {@code breakTarget} does the target
 * @param proxy stands in front of the target
 * @param commit a text that only the target's commit request holds
 */
record FaultInjector(Supplier<Bactrian> start, Runnable breakSource, Runnable breakTarget, Proxy proxy, String commit) {
    /** Returns the process that is to go on. */
    Bactrian inject(Fault fault, Bactrian bactrian) {
        switch (fault) {
            case KILL -> {
                bactrian.close();
                return start.get();
            }
            case SOURCE_CRASH -> breakSource.run();
            case TARGET_CRASH -> breakTarget.run();
            case LOST_COMMIT -> {
                proxy.loseAnswerTo(commit);
                bactrian.process.await("a commit is cut", Duration.ofMillis(10), () -> !proxy.isArmed());
            }
            case FREEZE -> {
                bactrian.process.freeze();
                Bactrian successor = start.get().awaitPhase("STREAMING");
                bactrian.process.thaw();
                bactrian.awaitPhase("STANDBY").close();
                return successor;
            }
        }
        return bactrian;
    }
}
