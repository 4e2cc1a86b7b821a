package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.audit.SourceReader;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.source.UndecodableException;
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
    private final boolean tableByTable;
    private final BatchReader reader = new BatchReader(BATCH, 1);
    private @Nullable Snapshot snapshot;
    private @Nullable SecondReader trail;

    public CaptureReader(Capture capture) {
        this(capture, false);
    }

    /** {@code tableByTable}: few tables will be read, so each gets a snapshot of its own. The trail has what lies between. */
    CaptureReader(Capture capture, boolean tableByTable) {
        this.tableByTable = tableByTable;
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
        if (snapshot == null || tableByTable) {
            snapshot = renewed(table);
        }
        Transaction transaction = new Transaction("snapshot", snapshot.position(), System.currentTimeMillis(), true);
        String[] cursor = {""};
        String expiredAt = null;
        while (true) {
            try {
                reader.read(BatchReader.open(snapshot, table.entity(), cursor[0]), transaction, () -> true, batch -> {
                    cursor[0] = batch.cursor();
                    if (!batch.changes().isEmpty()) {
                        batches.accept(
                                steps.pass(batch.changes()), batch.changes().size());
                    }
                });
                return;
            } catch (UndecodableException e) {
                throw new ConfigurationException(String.valueOf(e.getMessage()), e);
            } catch (Snapshot.ExpiredException e) {
                if (cursor[0].equals(expiredAt) || table.key().isEmpty()) {
                    throw e;
                }
                // What changes between the two snapshots is in the trail.
                expiredAt = cursor[0];
                snapshot = renewed(table);
            }
        }
    }

    private Snapshot renewed(Shape table) {
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
        return tableByTable ? database.snapshotToVerify(table.entity()) : database.snapshot();
    }

    @Override
    public boolean keepLog() {
        trail = database.trail().orElse(null);
        return trail != null;
    }

    @Override
    public void trail(String position, Consumer<List<Change>> batches) {
        Batcher batcher = new Batcher(batches);
        requireNonNull(trail, "the log was not kept").read(position, batcher::add);
        batcher.flush();
    }

    @Override
    public void close() {
        reader.close();
        try (database) {
            if (snapshot != null) {
                snapshot.close();
            }
        }
    }

    private final class Batcher {
        private final Consumer<List<Change>> batches;
        private List<Change> changes = new ArrayList<>();
        private long weight;

        Batcher(Consumer<List<Change>> batches) {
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
                batches.accept(steps.pass(changes));
            }
            changes = new ArrayList<>();
            weight = 0;
        }
    }
}
