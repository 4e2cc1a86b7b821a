package io.bactrian.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Bounded waits. */
final class Waiting {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private Waiting() {}

    static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }

    /** Waits for a condition, and fails with what {@code context} says if it does not come. */
    static void until(String what, Duration interval, BooleanSupplier condition, Supplier<String> context) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Gave up waiting until " + what + ".\n" + context.get());
            }
            pause(interval);
        }
    }
}
