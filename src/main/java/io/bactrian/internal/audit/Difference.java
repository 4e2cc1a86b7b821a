package io.bactrian.internal.audit;

import java.util.List;
import java.util.Map;

/**
 * A row in which the target is not as the source.
 *
 * @param key by the target's column names; for a table without a key, the whole row
 * @param columns those that differ, where both sides have the row
 */
public record Difference(String entity, Map<String, Object> key, Kind kind, Reason reason, List<String> columns) {
    /** Which side has the row. */
    public enum Kind {
        /** Only the source. */
        MISSING,
        /** Both, with different values. */
        DIFFERENT,
        /** Only the target. */
        EXTRA
    }

    /** Why it differs. Where several hold, the first is given. */
    public enum Reason {
        /** A change to it waits in the backlog. */
        BACKLOG,
        /** A strategy or an operator chose so, and an exception record says it. */
        SKIPPED,
        /** The pipeline had yet to write a change to it when the comparison began. */
        IN_FLIGHT,
        UNEXPLAINED
    }
}
