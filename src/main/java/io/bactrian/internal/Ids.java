package io.bactrian.internal;

import java.util.concurrent.atomic.AtomicLong;

/** Ids for stored records. They rise with time, so lists sort by them, and stay exact in JavaScript's numbers. */
public final class Ids {
    private static final AtomicLong LAST = new AtomicLong();

    private Ids() {}

    public static long next() {
        long now = System.currentTimeMillis() * 1000;
        return LAST.updateAndGet(last -> Math.max(last + 1, now));
    }

    /** Keeps clear of an id that another process stored, whose clock may be ahead. */
    public static void after(long used) {
        LAST.accumulateAndGet(used, Math::max);
    }
}
