package io.bactrian.app.internal.api;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Limits how many calls do something at once. A few more may wait for a while, and the rest get a 503. */
final class CallLimit {
    private static final int MOST_WAITING = 64;
    private static final int SECONDS = 30;

    private final Semaphore free;

    CallLimit(int count) {
        free = new Semaphore(count, true);
    }

    void take() {
        try {
            if (free.getQueueLength() < MOST_WAITING && free.tryAcquire(SECONDS, TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        throw new Problem(Status.UNAVAILABLE, "Too many calls are under way. Ask again in a moment.");
    }

    void giveBack() {
        free.release();
    }
}
