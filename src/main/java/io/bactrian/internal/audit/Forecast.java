package io.bactrian.internal.audit;

import io.bactrian.InsertConflictStrategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot of one entity would meet in the target.
 *
 * @param strategy the one in force
 * @param rows those that reach the target
 * @param identical duplicates whose row in the target has the same values
 * @param different duplicates whose row in the target has other values
 * @param otherIndex rows that collide with another row on a unique index: SKIP skips them, and the others stop
 * @param refused rows that stop the entity under every strategy
 * @param note what else decides the outcome, such as a missing table
 */
public record Forecast(
        String entity,
        String table,
        InsertConflictStrategy strategy,
        long rows,
        Rows identical,
        Rows different,
        Rows otherIndex,
        Rows refused,
        @Nullable String note) {

    /** How many rows of a kind there are, and the first few. */
    public record Rows(long count, List<String> examples) {}

    public long duplicates() {
        return identical.count + different.count;
    }

    /** The rows that meet nothing. */
    public long inserted() {
        return rows - duplicates() - otherIndex.count - refused.count;
    }

    /** The rows that would stop the entity under a strategy. */
    public long obstacles(InsertConflictStrategy under) {
        return refused.count
                + (under == InsertConflictStrategy.SKIP ? 0 : otherIndex.count)
                + (under == InsertConflictStrategy.FAIL ? duplicates() : 0);
    }
}
