package io.bactrian.internal.log;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.internal.RowInternals;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes of one transaction, few enough to hold in memory.
 *
 * @param sequence numbers the pipeline's transactions in source order; the pieces of one transaction share it
 */
public record Piece(long sequence, Transaction transaction, List<Change> changes) {
    /** Roughly the bytes of heap that a change takes. */
    public static int weight(Change change) {
        return 64 + weight(change.before()) + weight(change.after());
    }

    /** The same for one image of a row. */
    public static int weight(@Nullable Row row) {
        return row == null ? 0 : RowInternals.get().weight(row);
    }

    /** The changes that pass a test. */
    public Piece filter(Predicate<Change> test) {
        return new Piece(sequence, transaction, changes.stream().filter(test).toList());
    }
}
