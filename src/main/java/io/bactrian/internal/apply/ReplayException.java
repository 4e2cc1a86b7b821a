package io.bactrian.internal.apply;

/** The target has no savepoints, so the caller rolls the write back and applies it again, with the same hints. */
public final class ReplayException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ReplayException() {
        super(null, null, false, false);
    }
}
