package io.bactrian.internal.apply;

/** What is counted for each entity. Each change counts once. */
public enum Count {
    INSERTED,
    UPDATED,
    DELETED,
    TRUNCATED,
    /** Duplicates that UPSERT overwrote. */
    OVERWRITTEN,
    /** Duplicates that SKIP left out. */
    SKIPPED,
    /** Updates and deletes that found no row, and wrote nothing. */
    MISSING,
    /** Other changes that were dropped, each with a record: by a resume, for a protected key, or by onTruncate. */
    DISCARDED
}
