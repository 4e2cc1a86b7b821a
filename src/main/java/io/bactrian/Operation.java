package io.bactrian;

/** What a change did at the source. A row of a snapshot is an insert. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
}
