package io.bactrian.internal.options;

import io.bactrian.Change;
import org.jspecify.annotations.Nullable;

/** What {@code onInsert.}, {@code onUpdate.} or {@code onDelete.} sets a column to. */
public record ColumnExpression(String text, Evaluator evaluator) {
    /** A compiled expression. Several threads may use it at once. */
    @FunctionalInterface
    public interface Evaluator {
        @Nullable
        Object evaluate(Change change);
    }

    /** Whether it gives its own text for every change. */
    public boolean literal() {
        return !text.contains("${") && !text.contains("$simple{");
    }
}
