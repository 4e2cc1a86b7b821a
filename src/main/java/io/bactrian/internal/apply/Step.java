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
 * @param number its place among all changes of this write
 * @param index its place among its entity's changes in this write
 * @param before see {@link Binding#before}
 * @param after see {@link Binding#after}
 * @param oldKey the key of the row before the change; null if there was none, or the table has no key
 * @param newKey the same, after the change
 * @param suspended whether it is written with the target's foreign keys and triggers off
 * @param linkage null if its table has no foreign keys
 * @param fault why it cannot be written at all
 */
record Step(
        Change change,
        long sequence,
        long number,
        int index,
        Binding binding,
        Rules rules,
        @Nullable Image before,
        @Nullable Image after,
        @Nullable Key oldKey,
        @Nullable Key newKey,
        boolean suspended,
        @Nullable Linkage linkage,
        @Nullable String fault) {

    /**
     * How the cascades of its transaction bear on a step.
     *
     * @param cascaded whether the target may have made this change itself, after a parent's
     */
    record Linkage(CascadeEchoes transaction, boolean cascaded, CascadeEchoes.Match echo) {}

    boolean cascaded() {
        return linkage != null && linkage.cascaded;
    }

    CascadeEchoes.Match echo() {
        return linkage == null ? CascadeEchoes.Match.NONE : linkage.echo;
    }

    String entity() {
        return change.entity();
    }

    List<String> origins() {
        return change.transaction().origins();
    }

    Table table() {
        return binding.table();
    }

    /** The key as people see it: the new one where there are two. */
    Map<String, Object> key() {
        Image row = change.operation() == Operation.DELETE || after == null ? before : after;
        return row == null ? Map.of() : binding.key().toMap(row);
    }

    /** Whether a reload removes a row that the source lacks. A snapshot has no other deletes. */
    boolean removesStaleRow() {
        return change.operation() == Operation.DELETE && change.transaction().snapshot();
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

    /** How it counts when it overwrites a row. A reload expects to meet its own rows, so they are no conflicts. */
    Count overwritten() {
        return rules.sparesSkipped() ? Count.UPDATED : Count.OVERWRITTEN;
    }
}
