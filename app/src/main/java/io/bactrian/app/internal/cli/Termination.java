package io.bactrian.app.internal.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and Ctrl-C into a request to stop. The JVM waits until this is closed, so open it before the resources
 * that have to be released.
 */
final class Termination implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final CountDownLatch requested = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    private final boolean expected;

    /** If a signal is the {@code expected} way to end, the exit code is 0 and not the signal's, and no other hook runs on. */
    Termination(boolean expected) {
        this.expected = expected;
        Runtime.getRuntime().addShutdownHook(new Thread(this::signalled, "bactrian-stop"));
    }

    void await() throws InterruptedException {
        requested.await();
    }

    boolean requested() {
        return requested.getCount() == 0;
    }

    private void signalled() {
        if (closed.getCount() > 0) {
            requested.countDown();
            try {
                boolean clean = closed.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
                if (clean && expected) {
                    Runtime.getRuntime().halt(0);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
