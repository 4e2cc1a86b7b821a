package io.bactrian.catalog.internal.cutover;

/** A part of the source's schema has no sure equivalent on the target. The message is a clause that says why. */
final class NotCarriedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotCarriedException(String reason) {
        super(reason, null, false, false);
    }
}
