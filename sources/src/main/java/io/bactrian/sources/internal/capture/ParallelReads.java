package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Row;
import io.bactrian.internal.log.Piece;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads several tables, and ranges of a large one's keys, at once. The rows come out in the order that one reader would
 * give, so a cursor still means all rows up to it. Ranges get their readers in that order, and the first never waits for
 * memory that later ones hold.
 */
final class ParallelReads implements AutoCloseable {
    /** For all the rows that are read ahead. */
    private static final long BYTES = 12 << 20;

    private static final long PARCEL_BYTES = 256 << 10;

    /** No index serves a search for a range's end that takes longer, so the rest of that table is one range. */
    private static final Duration SLOW_SEARCH = Duration.ofSeconds(2);

    /** A table from a cursor on. */
    record Request(String entity, String cursor) {}

    private record Parcel(List<Row> rows, long weight) {}

    private static final class Range {
        final Deque<Parcel> parcels = new ArrayDeque<>();
        long weight;
        boolean endsTable;
        boolean done;
        KeyCursor.@Nullable Rows rows;

        @Nullable
        Throwable failure;
    }

    private final int mostRows;
    private final long share;
    private final ExecutorService threads;

    /** Those that have yet to be opened. Only the caller's thread uses it. */
    private final Deque<Request> expected = new ArrayDeque<>();

    // This object's lock guards the rest, and the ranges.
    private final Deque<RangeReader> idle;
    private final Deque<Range> ranges = new ArrayDeque<>();
    private long weight;
    private long rowWeight = 1024;
    private int probing;

    /** {@code mostRows} bounds a range. */
    ParallelReads(List<RangeReader> readers, int mostRows) {
        this.idle = new ArrayDeque<>(readers);
        this.mostRows = mostRows;
        this.share = BYTES / readers.size();
        String name = Thread.currentThread().getName() + "-range";
        this.threads = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
    }

    /**
     * Opens a table, once the one before it has been read to its end.
     *
     * @param following the requests that will come next, as far as they are known
     */
    Snapshot.Rows open(Request request, Supplier<List<Request>> following) {
        if (expected.isEmpty()) {
            expected.add(request);
            expected.addAll(following.get());
            List<Request> all = List.copyOf(expected);
            threads.execute(() -> divide(all));
        }
        if (!expected.remove().equals(request)) {
            throw new Snapshot.ExpiredException("The tables to copy changed, so another snapshot is taken.", null);
        }
        return requireNonNull(first(range -> range.rows != null).rows).from(new TableRows());
    }

    private void divide(List<Request> requests) {
        for (Request request : requests) {
            String from = request.cursor();
            boolean splits = true;
            do {
                Range range = new Range();
                try {
                    RangeReader reader = begin(range);
                    long start = System.nanoTime();
                    String after = from;
                    String end = splits ? reader.skip(request.entity(), after, rangeRows()) : "";
                    String through = end.equals(after) ? "" : end;
                    splits = System.nanoTime() - start < SLOW_SEARCH.toNanos();
                    update(() -> range.endsTable = through.isEmpty());
                    threads.execute(() -> read(range, reader, () -> reader.read(request.entity(), after, through)));
                    from = through;
                } catch (RuntimeException | Error e) {
                    update(() -> range.failure = e);
                    return;
                }
            } while (!from.isEmpty());
        }
    }

    private synchronized RangeReader begin(Range range) {
        ranges.add(range);
        await(() -> !idle.isEmpty() && mayRead(range));
        return idle.remove();
    }

    private synchronized int rangeRows() {
        return (int) Math.max(1, Math.min(mostRows, share / rowWeight));
    }

    /** A reader that has failed is not used again, since its transaction may have ended. */
    private void read(Range range, RangeReader reader, Supplier<KeyCursor.Rows> query) {
        try {
            KeyCursor.Rows rows = query.get();
            boolean more = probe(range, rows);
            while (more) {
                synchronized (this) {
                    await(() -> mayRead(range));
                }
                more = pack(range, rows, PARCEL_BYTES);
            }
            update(() -> {
                range.done = true;
                idle.add(reader);
            });
        } catch (RuntimeException | Error e) {
            update(() -> range.failure = e);
        }
    }

    /** Ranges read their first row one after another, so that a table of huge rows fills the memory only once. */
    private boolean probe(Range range, KeyCursor.Rows rows) {
        synchronized (this) {
            range.rows = rows;
            notifyAll();
            await(() -> mayRead(range) && (probing == 0 || range.equals(ranges.peek())));
            probing++;
        }
        try {
            return pack(range, rows, 1);
        } finally {
            update(() -> probing--);
        }
    }

    private boolean mayRead(Range range) {
        return range.equals(ranges.peek()) ? range.weight < share : weight < BYTES;
    }

    /** Reads rows of about this weight. Returns whether there may be more. */
    private boolean pack(Range range, KeyCursor.Rows rows, long bytes) {
        List<Row> some = new ArrayList<>();
        long packed = 0;
        for (Row row; packed < bytes && (row = rows.next()) != null; ) {
            some.add(row);
            packed += Piece.weight(row);
        }
        Parcel parcel = new Parcel(some, packed);
        if (!some.isEmpty()) {
            update(() -> {
                range.parcels.add(parcel);
                range.weight += parcel.weight;
                weight += parcel.weight;
                rowWeight = Math.max(1, parcel.weight / some.size());
            });
        }
        return packed >= bytes;
    }

    /** The rows of the table that the first range belongs to. */
    private final class TableRows implements Supplier<@Nullable Row> {
        private Iterator<Row> parcel = Collections.emptyIterator();
        private boolean ended;

        @Override
        public @Nullable Row get() {
            while (!parcel.hasNext() && !ended) {
                take();
            }
            return parcel.hasNext() ? parcel.next() : null;
        }

        private void take() {
            Range range = first(own -> own.done || !own.parcels.isEmpty());
            update(() -> {
                Parcel next = range.parcels.poll();
                if (next == null) {
                    ended = ranges.remove().endsTable;
                } else {
                    parcel = next.rows.iterator();
                    range.weight -= next.weight;
                    weight -= next.weight;
                }
            });
        }
    }

    /** The first range once it is ready. If it fails before that, so does this. */
    private synchronized Range first(Predicate<Range> ready) {
        await(() -> !ranges.isEmpty() && (ready.test(ranges.element()) || ranges.element().failure != null));
        Range range = ranges.element();
        if (ready.test(range)) {
            return range;
        } else if (range.failure instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) requireNonNull(range.failure);
    }

    private synchronized void update(Runnable change) {
        change.run();
        notifyAll();
    }

    private synchronized void await(BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The snapshot was interrupted.", e);
        }
    }

    /** Closing the snapshot ends the reads that are under way. */
    @Override
    public void close() {
        threads.shutdownNow();
    }
}
