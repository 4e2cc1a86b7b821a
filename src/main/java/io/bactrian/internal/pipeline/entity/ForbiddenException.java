package io.bactrian.internal.pipeline.entity;

/** A command that the state of the pipeline or the entity does not allow just now. */
public final class ForbiddenException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ForbiddenException(String message) {
        super(message);
    }
}
