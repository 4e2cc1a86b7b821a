package io.bactrian.internal.apply;

import io.bactrian.internal.Values;
import io.bactrian.spi.ForeignKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A step that was written, and that a later check refuses.
 *
 * @param certain whether this step is the cause, and not only the first of many that may be
 */
public record Violation(Step step, String error, boolean certain) {
    /** The words for a child whose parent is missing. {@code value} is what it refers to. */
    public static String orphan(ForeignKey key, List<String> value) {
        Map<String, String> named = new LinkedHashMap<>();
        key.childColumns().forEach(column -> named.put(column, value.get(named.size())));
        return "rows of " + key.child() + " refer to " + Values.show(named) + " by the foreign key " + key.name()
                + ", and " + key.parent() + " has no such row";
    }
}
