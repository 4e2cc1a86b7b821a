package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Copies tables from a snapshot. Each batch is one transaction, committed with a note of where the next one starts. */
final class Copier {
    private static final long BATCH_BYTES = 8 << 20;

    private record Batch(List<Change> changes, String cursor, boolean last) {}

    private final Feed feed;
    private final RouteSteps steps;
    private final int batchSize;
    private final Snapshot snapshot;
    private boolean progressed;

    /** The pipeline must be at the snapshot's position. */
    Copier(Feed feed, RouteSteps steps, DebeziumOptions options, Snapshot snapshot) {
        this.feed = feed;
        this.steps = steps;
        this.batchSize = options.snapshotBatchSize();
        this.snapshot = snapshot;
    }

    void copy(List<String> entities) {
        ExecutorService reader = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, Thread.currentThread().getName() + "-snapshot");
            thread.setDaemon(true);
            return thread;
        });
        try {
            for (String entity : entities) {
                if (feed.isOpen()) {
                    feed.enter(Phase.SNAPSHOT);
                    try {
                        copy(entity, reader);
                    } catch (UndecodableException e) {
                        feed.discard();
                        feed.undecodable(entity, String.valueOf(e.getMessage()));
                        // The failed read may have ended the snapshot's transaction. The others take a new one.
                        return;
                    }
                }
            }
        } catch (Snapshot.ExpiredException e) {
            // With no progress since it was taken, the next snapshot would fare no better at once.
            if (!progressed) {
                throw e;
            }
            feed.discard();
        } finally {
            reader.shutdownNow();
        }
    }

    /** The next batch is read while this one is written. */
    private void copy(String entity, ExecutorService reader) {
        SnapshotProgress copy = requireNonNull(feed.copy(entity));
        Snapshot.Rows rows = snapshot.read(entity, copy.cursor());
        Transaction transaction = new Transaction("snapshot", snapshot.position(), System.currentTimeMillis(), true);
        // Without a key, nothing tells the copied rows from the rest: the table is one transaction, and a reload
        // replaces it.
        boolean keyless = rows.shape().key().isEmpty();
        if (keyless && copy.reload()) {
            feed.add(steps.pass(List.of(Change.truncate(rows.shape(), transaction))));
        }
        Future<Batch> next = reader.submit(() -> read(rows, transaction, keyless));
        while (feed.isOpen()) {
            Batch batch = await(next);
            if (!batch.last) {
                next = reader.submit(() -> read(rows, transaction, keyless));
            }
            if (!batch.changes.isEmpty()) {
                feed.add(steps.pass(batch.changes));
            }
            copy = batch.last ? copy.finished(batch.changes.size()) : copy.advanced(batch.cursor, batch.changes.size());
            if (batch.last || !keyless) {
                feed.commit(snapshot.position(), Map.of(entity, copy));
                progressed = true;
            }
            if (batch.last) {
                return;
            }
        }
    }

    private Batch read(Snapshot.Rows rows, Transaction transaction, boolean keyless) {
        List<Change> changes = new ArrayList<>();
        long weight = 0;
        while (changes.size() < batchSize && weight < BATCH_BYTES) {
            Row row = rows.next();
            if (row == null) {
                return new Batch(changes, "", true);
            }
            Change change = Change.insert(row, transaction);
            changes.add(change);
            weight += Piece.weight(change);
        }
        return new Batch(changes, keyless ? "" : rows.cursor(), false);
    }

    private static Batch await(Future<Batch> batch) {
        try {
            return batch.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The snapshot was interrupted.", e);
        }
    }
}
