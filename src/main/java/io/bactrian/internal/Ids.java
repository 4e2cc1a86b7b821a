package io.bactrian.internal;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Ids for stored records. They rise with time, so lists sort by them, and stay exact in JavaScript's numbers. */
public final class Ids {
    private static final AtomicLong LAST = new AtomicLong();

    /** The last three digits of every id, once this process shares a pipeline with others; or negative. */
    private static volatile int slot = -1;

    private Ids() {}

    /** Keeps this process's ids apart from those of others that write at the same time. Each call draws anew. */
    public static void spread() {
        slot = ThreadLocalRandom.current().nextInt(1000);
    }

    public static long next() {
        long now = System.currentTimeMillis() * 1000;
        int own = slot;
        return LAST.updateAndGet(
                last -> own < 0 ? Math.max(last + 1, now) : Math.max(last - last % 1000 + 1000, now) + own);
    }

    /** Keeps clear of an id that another process stored, whose clock may be ahead. */
    public static void after(long used) {
        LAST.accumulateAndGet(used, Math::max);
    }
}
