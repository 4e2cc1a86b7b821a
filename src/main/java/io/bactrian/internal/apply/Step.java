package io.bactrian.internal.apply;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change on its way to a table.
 *
 * @param sequence the number of its transaction
 * @param index its place among its entity's changes in this write
 * @param before see {@link Binding#before}
 * @param after see {@link Binding#after}
 * @param oldKey the key of the row before the change; null if there was none, or the table has no key
 * @param newKey the same, after the change
 * @param cascaded whether the target may have made this change itself, after a parent's in the same transaction
 * @param fault why it cannot be written at all
 */
record Step(
        Change change,
        long sequence,
        int index,
        Binding binding,
        Rules rules,
        @Nullable Image before,
        @Nullable Image after,
        @Nullable Key oldKey,
        @Nullable Key newKey,
        boolean cascaded,
        @Nullable String fault) {

    String entity() {
        return change.entity();
    }

    Table table() {
        return binding.table();
    }

    /** The key as people see it: the new one where there are two. */
    Map<String, Object> key() {
        Image row = change.operation() == Operation.DELETE || after == null ? before : after;
        return row == null ? Map.of() : binding.key().toMap(row);
    }

    /** Whether the key may have changed unseen: it is not the source's, and the source did not send its old value. */
    boolean hidesKeyChange() {
        Row old = change.before();
        List<String> sourceKey = change.shape().key();
        return binding.options().keyColumns().stream()
                .anyMatch(column -> change.shape().indexOf(column) >= 0
                        && !sourceKey.contains(column)
                        && !binding.options().constants().containsKey(column)
                        && (old == null || !old.containsKey(column)));
    }

    /** Whether the source sent every column, so that the change can become an insert. */
    boolean complete() {
        return change.after() != null
                && after != null
                && after.knows(binding.carried().positions());
    }
}
