package io.bactrian;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One change to one entity. A change of key is one update, whose {@code before} holds the old key.
 *
 * @param before the row as it was, as far as the source tells: always for a delete, sometimes for an update
 * @param after the row as it became: for an insert and an update
 * @param foreignKeysOff whether the source neither checked its foreign keys nor ran their cascades
 */
public record Change(
        Shape shape,
        Operation operation,
        @Nullable Row before,
        @Nullable Row after,
        Transaction transaction,
        boolean foreignKeysOff) {
    public Change {
        boolean complete =
                switch (operation) {
                    case INSERT, UPDATE -> after != null;
                    case DELETE -> before != null;
                    case TRUNCATE -> true;
                };
        if (!complete) {
            throw new IllegalArgumentException(operation + " of " + shape.entity() + " lacks its row");
        }
    }

    /** A change for which the source's foreign keys were in force. */
    public Change(
            Shape shape, Operation operation, @Nullable Row before, @Nullable Row after, Transaction transaction) {
        this(shape, operation, before, after, transaction, false);
    }

    public static Change insert(Row row, Transaction transaction) {
        return new Change(row.shape(), Operation.INSERT, null, row, transaction);
    }

    public static Change update(@Nullable Row before, Row after, Transaction transaction) {
        return new Change(after.shape(), Operation.UPDATE, before, after, transaction);
    }

    public static Change delete(Row row, Transaction transaction) {
        return new Change(row.shape(), Operation.DELETE, row, null, transaction);
    }

    public static Change truncate(Shape shape, Transaction transaction) {
        return new Change(shape, Operation.TRUNCATE, null, null, transaction);
    }

    /** The entity's name, such as {@code public.orders}. */
    public String entity() {
        return shape.entity();
    }

    /** The newest image of the row; empty for a truncate. */
    public Map<String, Object> row() {
        return after != null ? after : before != null ? before : Map.of();
    }

    /**
     * This change with both images of its row passed through a function. A truncate has no row, so the function gets one
     * without values, and the truncate takes the columns of the result. If the function fails on such a row, the truncate
     * names no columns.
     */
    public Change mapRows(UnaryOperator<Row> function) {
        Row old = before == null ? null : function.apply(before);
        Row now = after == null ? null : function.apply(after);
        return new Change(
                now != null ? now.shape() : old != null ? old.shape() : shapeAfter(function),
                operation,
                old,
                now,
                transaction,
                foreignKeysOff);
    }

    /** This change, marked as made while the source's foreign keys were off. */
    public Change withForeignKeysOff() {
        return new Change(shape, operation, before, after, transaction, true);
    }

    private Shape shapeAfter(UnaryOperator<Row> function) {
        try {
            return shape.columns().isEmpty()
                    ? shape
                    : function.apply(Row.absent(shape)).shape();
        } catch (RuntimeException needsValues) {
            return new Shape(shape.schema(), shape.table(), List.of(), List.of());
        }
    }

    /** Leaves the row's values out, since this ends up in logs. */
    @Override
    public String toString() {
        return operation + " " + entity() + " in transaction " + transaction.id();
    }
}
