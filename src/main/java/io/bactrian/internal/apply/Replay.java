package io.bactrian.internal.apply;

import java.util.function.Supplier;

/** Starts a write over for as long as its {@link Applier} asks for that. The attempts must share their {@link Hints}. */
public final class Replay {
    private Replay() {}

    /** {@code rollback} takes all of an attempt back. */
    public static <T> T run(Runnable rollback, Supplier<T> attempt) {
        while (true) {
            try {
                return attempt.get();
            } catch (ReplayException e) {
                rollback.run();
            }
        }
    }
}
