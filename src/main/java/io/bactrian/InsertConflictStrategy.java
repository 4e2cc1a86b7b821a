package io.bactrian;

/** What happens when an insert meets a key that the target holds. */
public enum InsertConflictStrategy {
    /** Overwrites the row in place. Columns that only the target has keep their values. */
    UPSERT,
    /** Keeps the target's row, records the incoming one, and writes the rest of the transaction. */
    SKIP,
    /** Writes nothing of the entity's part of the transaction, and stops the entity. */
    FAIL
}
