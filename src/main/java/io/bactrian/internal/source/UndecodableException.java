package io.bactrian.internal.source;

import org.jspecify.annotations.Nullable;

/**
 * A row of one table cannot be read from a snapshot. The entity stops, and the others go on. In the log, where reading
 * has to go on past the row, a source calls {@link Feed#undecodable} instead.
 */
public final class UndecodableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The message names the table, the column if it is known, the cause and the remedy. */
    public UndecodableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
