package io.bactrian.catalog;

/** What an error says happened. */
public enum Verdict {
    /** A unique key refused a row. Only a look-up proves that it was this row's, and not that of a trigger's table. */
    DUPLICATE_KEY,
    /** No verdict on a row: the same write may succeed later. */
    OUTAGE,
    /** Anything else. */
    REFUSAL
}
