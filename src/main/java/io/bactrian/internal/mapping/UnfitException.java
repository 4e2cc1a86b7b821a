package io.bactrian.internal.mapping;

/** A change, or all of an entity's, cannot be written to its table as that is. The message holds the remedy. */
public final class UnfitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnfitException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
