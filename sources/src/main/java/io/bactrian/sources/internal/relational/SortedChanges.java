package io.bactrian.sources.internal.relational;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The inserts and deletes of one table, of any number, read back in the order of their keys: the last one of each key. */
final class SortedChanges implements AutoCloseable {
    private static final int RUNS_PER_MERGE = 32;
    private static final long PIECE_BYTES = 256 << 10;

    @SuppressWarnings("ArrayRecordComponent") // keys are only ever compared by ORDER
    record Entry(Object[] key, Change change) {
        static Entry of(Change change) {
            return new Entry(
                    KeyOrder.key(requireNonNull(change.after() != null ? change.after() : change.before())), change);
        }
    }

    private static final Comparator<Entry> ORDER = (one, other) -> KeyOrder.compare(one.key, other.key);

    /** Sorted entries on disk. Of two runs, the later one in the list has the newer entries. */
    private static final class Run {
        final Spool spool = new Spool(0);
        final int level;

        @Nullable
        Entry last;

        Run(int level) {
            this.level = level;
        }
    }

    private final List<Run> runs = new ArrayList<>();
    private List<Entry> held = new ArrayList<>();
    private long heldBytes;

    /** Returns the bytes of heap that it takes. */
    long add(Change change) {
        held.add(Entry.of(change));
        long weight = Piece.weight(change) + 64L;
        heldBytes += weight;
        return weight;
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Moves what is in the heap to disk. A source that reads in the order of the key makes a single run. */
    void spill() {
        held.sort(ORDER);
        Entry last = runs.isEmpty() ? null : runs.get(runs.size() - 1).last;
        if (last == null || ORDER.compare(last, held.get(0)) > 0) {
            runs.add(new Run(0));
        }
        Iterator<Entry> entries = held.iterator();
        write(runs.get(runs.size() - 1), () -> entries.hasNext() ? entries.next() : null);
        held = new ArrayList<>();
        heldBytes = 0;
        while (runs.size() >= RUNS_PER_MERGE
                && runs.get(runs.size() - RUNS_PER_MERGE).level == runs.get(runs.size() - 1).level) {
            List<Run> newest = runs.subList(runs.size() - RUNS_PER_MERGE, runs.size());
            Run merged = new Run(newest.get(0).level + 1);
            try {
                write(merged, new Merge(newest, List.of()));
            } finally {
                newest.forEach(run -> run.spool.close());
                newest.clear();
                runs.add(merged);
            }
        }
    }

    private static void write(Run run, Supplier<@Nullable Entry> entries) {
        List<Change> piece = new ArrayList<>();
        long weight = 0;
        for (Entry entry = entries.get(); entry != null || !piece.isEmpty(); entry = entries.get()) {
            if (entry != null) {
                piece.add(entry.change);
                weight += Piece.weight(entry.change);
                run.last = entry;
            }
            if (entry == null || weight > PIECE_BYTES) {
                run.spool.add(new Piece(0, piece.get(0).transaction(), piece));
                piece = new ArrayList<>();
                weight = 0;
            }
        }
    }

    /** Gives null after the last. Without a key, every entry is given. */
    Supplier<@Nullable Entry> read() {
        held.sort(ORDER);
        return new Merge(runs, held);
    }

    @Override
    public void close() {
        runs.forEach(run -> run.spool.close());
    }

    private static final class Merge implements Supplier<@Nullable Entry> {
        private record Head(Entry entry, int age, Supplier<@Nullable Entry> rest) {}

        private final PriorityQueue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::entry, ORDER).thenComparingInt(Head::age));

        Merge(List<Run> runs, List<Entry> newest) {
            for (int age = 0; age < runs.size(); age++) {
                offer(age, entries(runs.get(age).spool.iterator()));
            }
            Iterator<Entry> held = newest.iterator();
            offer(runs.size(), () -> held.hasNext() ? held.next() : null);
        }

        private static Supplier<@Nullable Entry> entries(Iterator<Piece> pieces) {
            return new Supplier<@Nullable Entry>() {
                private Iterator<Change> changes = Collections.emptyIterator();

                @Override
                public @Nullable Entry get() {
                    if (!changes.hasNext() && pieces.hasNext()) {
                        changes = pieces.next().changes().iterator();
                    }
                    return changes.hasNext() ? Entry.of(changes.next()) : null;
                }
            };
        }

        private void offer(int age, Supplier<@Nullable Entry> entries) {
            Entry entry = entries.get();
            if (entry != null) {
                heads.add(new Head(entry, age, entries));
            }
        }

        @Override
        public @Nullable Entry get() {
            for (Head head = heads.poll(); head != null; head = heads.poll()) {
                offer(head.age, head.rest);
                Head next = heads.peek();
                if (next == null || head.entry.key.length == 0 || ORDER.compare(next.entry, head.entry) != 0) {
                    return head.entry;
                }
            }
            return null;
        }
    }
}
