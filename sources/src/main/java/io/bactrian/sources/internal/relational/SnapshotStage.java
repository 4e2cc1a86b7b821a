package io.bactrian.sources.internal.relational;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.Snapshot;
import io.bactrian.spi.OutageException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tables on local disk: the rows of a snapshot, and on top of them the changes that were made while it ran. Whatever the
 * snapshot saw of a row that changed, and however often, the log's last word on it stands. So the tables end as they were
 * at the position of the last change, under any isolation level that reads only what is committed.
 */
final class SnapshotStage implements AutoCloseable {
    private final long memory;
    private final Map<String, Shape> shapes = new HashMap<>();
    private final Map<String, SortedChanges> tables = new HashMap<>();
    private final Set<String> uncertain = new TreeSet<>();
    private final Map<String, String> failures = new HashMap<>();
    private long held;

    /** {@code memory} is roughly the bytes of heap that it may fill. */
    SnapshotStage(Collection<Shape> wanted, long memory) {
        this.memory = memory;
        for (Shape shape : wanted) {
            shapes.put(shape.entity(), shape);
            tables.put(shape.entity(), new SortedChanges());
        }
    }

    /** A change of another table is passed over. */
    void add(Change change) {
        SortedChanges table = tables.get(change.entity());
        if (table == null) {
            return;
        } else if (change.operation() == Operation.TRUNCATE) {
            held -= table.heldBytes();
            table.close();
            tables.put(change.entity(), new SortedChanges());
        } else if (change.shape().key().isEmpty() && !change.transaction().snapshot()) {
            uncertain.add(change.entity());
        } else {
            Row before = change.before();
            Row after = change.after();
            if (before != null && (after == null || KeyOrder.compare(KeyOrder.key(before), KeyOrder.key(after)) != 0)) {
                held += table.add(Change.delete(before, change.transaction()));
            }
            if (after != null) {
                held += table.add(Change.insert(after, change.transaction()));
            }
        }
        while (held > memory) {
            SortedChanges largest = tables.values().stream()
                    .max(Comparator.comparingLong(SortedChanges::heldBytes))
                    .orElseThrow();
            held -= largest.heldBytes();
            largest.spill();
        }
    }

    /** The tables without a key that changed meanwhile. Nothing tells whether the snapshot saw such a change. */
    Set<String> uncertain() {
        return uncertain;
    }

    /** Notes that a row of a table could not be read, so that the table is not copied. */
    void fail(String entity, String reason) {
        failures.putIfAbsent(entity, reason);
    }

    Snapshot.Rows read(String entity, String cursor) {
        if (failures.containsKey(entity)) {
            throw new UndecodableException(failures.get(entity), null);
        }
        Shape shape = shape(entity);
        Object[] start = cursor.isEmpty() ? null : KeyOrder.parse(cursor, shape);
        Supplier<SortedChanges.@Nullable Entry> entries =
                requireNonNull(tables.get(entity)).read();
        return new Snapshot.Rows() {
            private Object[] last = {};

            @Override
            public Shape shape() {
                return shape;
            }

            @Override
            public @Nullable Row next() {
                for (SortedChanges.Entry entry = entries.get(); entry != null; entry = entries.get()) {
                    if (entry.change().after() != null && (start == null || KeyOrder.compare(entry.key(), start) > 0)) {
                        last = entry.key();
                        return entry.change().after();
                    }
                }
                return null;
            }

            @Override
            public String cursor() {
                return KeyOrder.cursor(last);
            }
        };
    }

    /** See {@link Snapshot#precede}. */
    static List<Boolean> precede(List<Row> rows, String cursor) {
        return rows.stream()
                .map(row -> KeyOrder.compare(KeyOrder.key(row), KeyOrder.parse(cursor, row.shape())) <= 0)
                .toList();
    }

    private Shape shape(String entity) {
        Shape shape = shapes.get(entity);
        if (shape == null) {
            throw new OutageException(entity + " has vanished from the source while it was to be copied.", null);
        }
        return shape;
    }

    @Override
    public void close() {
        tables.values().forEach(SortedChanges::close);
    }
}
