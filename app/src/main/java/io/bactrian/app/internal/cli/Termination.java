package io.bactrian.app.internal.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and Ctrl-C into a request to stop. The JVM waits until this is closed, so open it before the resources
 * that have to be released, and then ends with exit code 0.
 */
final class Termination implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final CountDownLatch requested = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    Termination() {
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
                Runtime.getRuntime().halt(clean ? 0 : Cli.FAILURE);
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
