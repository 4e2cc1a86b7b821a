package io.bactrian.spi;

import org.jspecify.annotations.Nullable;

/** A fault that is no verdict on a row and may pass by itself: a lost connection, a deadlock, a full disk. */
public class OutageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OutageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
