package io.bactrian.spi;

import org.jspecify.annotations.Nullable;

/** A commit that may or may not have taken effect. Only reading the checkpoint tells. */
public final class CommitUnknownException extends OutageException {
    private static final long serialVersionUID = 1L;

    public CommitUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
