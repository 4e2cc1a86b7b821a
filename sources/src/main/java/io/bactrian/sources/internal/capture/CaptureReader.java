package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.internal.log.Piece;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a pipeline's source through its route, as the pipeline's own snapshot does. */
public final class CaptureReader implements SourceReader {
    private static final int BATCH = 5_000;
    private static final long BATCH_BYTES = 8 << 20;

    private final RouteSteps steps;
    private final SourceDatabase database;
    private final List<SourceTable> tables;
    private @Nullable Snapshot snapshot;
    private @Nullable SecondReader trail;

    public CaptureReader(Capture capture) {
        this.steps = capture.steps();
        this.database = capture.connector().connect();
        try {
            database.check();
            this.tables = database.tables();
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public List<Shape> tables() {
        return tables.stream()
                .filter(table -> table.refusal() == null)
                .map(SourceTable::shape)
                .toList();
    }

    @Override
    public Map<Shape, String> refused() {
        Map<Shape, String> refused = new LinkedHashMap<>();
        tables.forEach(
                table -> Optional.ofNullable(table.refusal()).ifPresent(reason -> refused.put(table.shape(), reason)));
        return refused;
    }

    @Override
    public long estimate(Shape table) {
        return database.estimateRows(table);
    }

    @Override
    public void read(Shape table, ObjIntConsumer<List<Change>> batches) {
        if (snapshot == null) {
            snapshot = database.snapshot();
        }
        Transaction transaction = new Transaction("snapshot", snapshot.position(), System.currentTimeMillis(), true);
        Snapshot.Rows rows = snapshot.read(table.entity(), "");
        Batcher batcher = new Batcher(batches);
        for (boolean renewed = false; ; ) {
            try {
                for (Row row = rows.next(); row != null; row = rows.next()) {
                    renewed = false;
                    batcher.add(Change.insert(row, transaction));
                }
                break;
            } catch (Snapshot.ExpiredException e) {
                if (renewed) {
                    throw e;
                }
                // What changes between the two snapshots is in the trail.
                renewed = true;
                snapshot.close();
                snapshot = database.snapshot();
                rows = snapshot.read(table.entity(), rows.cursor());
            }
        }
        batcher.flush();
    }

    @Override
    public boolean keepLog() {
        trail = database.trail().orElse(null);
        return trail != null;
    }

    @Override
    public void trail(String position, Consumer<List<Change>> batches) {
        Batcher batcher = new Batcher((changes, read) -> batches.accept(changes));
        requireNonNull(trail, "the log was not kept").read(position, batcher::add);
        batcher.flush();
    }

    @Override
    public void close() {
        try (database) {
            if (snapshot != null) {
                snapshot.close();
            }
        }
    }

    private final class Batcher {
        private final ObjIntConsumer<List<Change>> batches;
        private List<Change> changes = new ArrayList<>();
        private long weight;

        Batcher(ObjIntConsumer<List<Change>> batches) {
            this.batches = batches;
        }

        void add(Change change) {
            changes.add(change);
            weight += Piece.weight(change);
            if (changes.size() == BATCH || weight > BATCH_BYTES) {
                flush();
            }
        }

        void flush() {
            if (!changes.isEmpty()) {
                batches.accept(steps.pass(changes), changes.size());
            }
            changes = new ArrayList<>();
            weight = 0;
        }
    }
}
