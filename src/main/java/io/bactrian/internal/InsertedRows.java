package io.bactrian.internal;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The rows of a batch as a view of the source's inserts, so that a target can take their {@link CopyLine}s unparsed. */
public final class InsertedRows extends AbstractList<@Nullable Object[]> implements RandomAccess {
    private final Shape shape;
    private final int[] positions;
    private final List<Change> inserts;

    /** {@code positions}: those of the shape's columns that the batch sets, ascending. */
    public InsertedRows(Shape shape, int[] positions, List<Change> inserts) {
        this.shape = shape;
        this.positions = positions;
        this.inserts = inserts;
    }

    /** The source's table, if the batch sets all its columns. */
    public Optional<Shape> whole() {
        return positions.length == shape.columns().size() ? Optional.of(shape) : Optional.empty();
    }

    public @Nullable CopyLine line(int index) {
        return CopyLine.of(row(index));
    }

    private Row row(int index) {
        return requireNonNull(inserts.get(index).after());
    }

    @Override
    public @Nullable Object[] get(int index) {
        Row row = row(index);
        @Nullable Object[] values = new Object[positions.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.value(positions[i]);
        }
        return values;
    }

    @Override
    public int size() {
        return inserts.size();
    }
}
