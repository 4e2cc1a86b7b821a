package io.bactrian.app.internal.api;

/** A refused call. The message is for the caller. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Status status;

    Problem(Status status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Problem badRequest(String detail) {
        return new Problem(Status.BAD_REQUEST, detail);
    }

    Status status() {
        return status;
    }
}
