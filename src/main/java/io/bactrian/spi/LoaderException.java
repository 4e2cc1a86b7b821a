package io.bactrian.spi;

import org.jspecify.annotations.Nullable;

/** The bulk loader failed. The same rows may still be written the ordinary way. */
public final class LoaderException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LoaderException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
