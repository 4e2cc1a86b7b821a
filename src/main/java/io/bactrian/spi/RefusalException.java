package io.bactrian.spi;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The target refused a statement, or would have changed a value. The message is one line, and holds the target's own
 * code and text. For a batch of several rows it is only a hint: it may be about any of them.
 */
public final class RefusalException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean duplicate;
    private final @Nullable String table;
    private final @Nullable String index;
    private @Nullable String misfit;

    private RefusalException(
            String message,
            @Nullable Throwable cause,
            boolean duplicate,
            @Nullable String table,
            @Nullable String index) {
        super(message, cause);
        this.duplicate = duplicate;
        this.table = table;
        this.index = index;
    }

    /**
     * The target's code for a duplicate. It may still come from a trigger's table, so the core proves it by a look-up.
     *
     * @param table the {@link Table#id} that the error names, if it names one
     * @param index the name that {@link Session#describe} gives the index, if the error shows that it is an index of
     *     the table that was written
     */
    public static RefusalException duplicate(
            String message, @Nullable Throwable cause, @Nullable String table, @Nullable String index) {
        return new RefusalException(message, cause, true, table, index);
    }

    /** Any other refusal. {@code table} is the {@link Table#id} that the error names, if it names one. */
    public static RefusalException other(String message, @Nullable Throwable cause, @Nullable String table) {
        return new RefusalException(message, cause, false, table, null);
    }

    /** A value that a column cannot hold unchanged. The reason leaves the value out. */
    public static RefusalException value(String column, String reason) {
        RefusalException refusal =
                other("column " + column + " cannot hold the value unchanged: " + reason, null, null);
        refusal.misfit = reason;
        return refusal;
    }

    /** The reason that was given to {@link #value}; of any other refusal, its message. */
    public String reason() {
        return misfit != null ? misfit : getMessage();
    }

    public boolean isDuplicate() {
        return duplicate;
    }

    public Optional<String> table() {
        return Optional.ofNullable(table);
    }

    public Optional<String> index() {
        return Optional.ofNullable(index);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
