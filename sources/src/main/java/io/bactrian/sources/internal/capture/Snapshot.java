package io.bactrian.sources.internal.capture;

import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.spi.OutageException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The source's tables as they were at one position of its log. The rows have the same values as the log's. */
public interface Snapshot extends AutoCloseable {
    /** The position at which the log goes on from this snapshot. */
    String position();

    /** Whether the snapshot shows the transaction that ends at a position. */
    boolean includes(String position);

    /** Whether a position is the snapshot's own, so that its reader need not wait for a later transaction. */
    default boolean endsAt(String position) {
        return false;
    }

    /** Stores what is needed to read the log from {@link #position} on, before that position is committed. */
    default void remember(Feed feed) {}

    /** The log has been followed up to the snapshot, as far as {@code reached}. Returns the {@link #position} to commit. */
    default String join(Feed feed, String reached) {
        return position();
    }

    /**
     * Reads a table in the order of its key. One table is read at a time.
     *
     * @param cursor the {@link Rows#cursor} after which to start, maybe from an earlier snapshot; empty for the start
     */
    Rows read(String entity, String cursor);

    /** Up to this many readers that can work at once, and that end with the snapshot. Ask once, before any read. */
    default List<RangeReader> readers(int most) {
        return List.of();
    }

    /** For each row in turn, whether its key is at or before a cursor, in the order that {@link #read} has. */
    List<Boolean> precede(String entity, List<Row> rows, String cursor);

    @Override
    void close();

    /** The source no longer keeps what the snapshot shows. A newer snapshot can go on from the last cursor. */
    final class ExpiredException extends OutageException {
        private static final long serialVersionUID = 1L;

        public ExpiredException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** The rows of one table. */
    interface Rows {
        Shape shape();

        /** The next row; null after the last. */
        @Nullable
        Row next();

        /** Where the reader is, once it has returned a row of a table with a key. */
        String cursor();
    }
}
