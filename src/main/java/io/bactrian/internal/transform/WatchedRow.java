package io.bactrian.internal.transform;

import io.bactrian.Row;
import io.bactrian.Shape;
import java.util.AbstractMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row as a predicate reads it. It notes a column that was asked for and not sent, which the predicate would take for
 * NULL. It is public because the expression language calls its methods by reflection.
 */
public final class WatchedRow extends AbstractMap<String, Object> {
    private final Row row;
    private @Nullable String lacking;

    WatchedRow(Row row) {
        this.row = row;
    }

    Shape shape() {
        return row.shape();
    }

    /** The first column that was read and has no value; null if there is none. */
    @Nullable
    String lacking() {
        return lacking;
    }

    @Override
    public @Nullable Object get(@Nullable Object column) {
        watch(column);
        return row.get(column);
    }

    @Override
    public boolean containsKey(@Nullable Object column) {
        watch(column);
        return row.containsKey(column);
    }

    private void watch(@Nullable Object column) {
        if (lacking == null && !row.containsKey(column)) {
            lacking = String.valueOf(column);
        }
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        row.shape().columns().forEach(column -> watch(column.name()));
        return row.entrySet();
    }

    /** Leaves the values out, since an expression's error may quote its body. */
    @Override
    public String toString() {
        return "a row of " + row.shape().entity();
    }
}
