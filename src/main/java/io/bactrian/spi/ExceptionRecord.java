package io.bactrian.spi;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code bactrian_exceptions}: a change that was not simply applied.
 *
 * @param key the row's key, by the target's column names, as are both rows
 * @param statement what was run or would have been, with markers in place of values
 * @param error the target's own code and text
 */
public record ExceptionRecord(
        long id,
        String entity,
        Instant occurredAt,
        Kind kind,
        Resolution resolution,
        Map<String, Object> key,
        @Nullable Map<String, Object> incomingRow,
        @Nullable Map<String, Object> existingRow,
        String statement,
        String error,
        String transactionId,
        String sourcePosition) {

    /** What the change met. Stored in lower case. */
    public enum Kind {
        INSERT_EXISTS,
        UPDATE_EXISTS,
        UPDATE_MISSING,
        DELETE_MISSING,
        ERROR,
        /** A reload found a row in the target that the source lacks. */
        STALE_ROW
    }

    /** What became of the change. SKIPPED, OVERWRITTEN, STOPPED and REMOVED are open, and the others closed. */
    public enum Resolution {
        SKIPPED,
        OVERWRITTEN,
        STOPPED,
        /** A resume dropped the refused row. */
        DISCARDED,
        /** An operator took the incoming row after all. */
        APPLIED,
        /** An operator restored the overwritten or removed row. */
        UNDONE,
        DISMISSED,
        /** A reload deleted a row that the source lacks. The record holds it as the existing row, and has no incoming row. */
        REMOVED,
        /** The entity was resumed past this stop. */
        RESUMED
    }
}
