package io.bactrian.internal;

import static java.util.Objects.requireNonNull;

import io.bactrian.Row;
import io.bactrian.Shape;
import org.jspecify.annotations.Nullable;

/** What {@link Row} offers the engine, and keeps from its public methods. */
public abstract class RowInternals {
    private static @Nullable RowInternals granted;

    /** For {@link Row} alone. */
    public static void grant(RowInternals internals) {
        granted = internals;
    }

    public static RowInternals get() {
        requireNonNull(Row.ABSENT); // initializes Row, which then calls grant
        return requireNonNull(granted);
    }

    protected abstract Row keeping(Shape shape, CopyLine line);

    protected abstract @Nullable CopyLine line(Row row);

    /** Roughly the bytes of heap that a row takes. It is worked out once. */
    public abstract int weight(Row row);
}
