package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.internal.audit.StaleRowSearch;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Reloads;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies tables from a snapshot. Each batch is one transaction, committed with a note of where the next one starts.
 * A reload ends with the search for stale rows.
 */
final class Copier {
    private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
    private static final long BATCH_BYTES = 8 << 20;

    private record Batch(List<Change> changes, String cursor, boolean last) {}

    private final Feed feed;
    private final RouteSteps steps;
    private final int batchSize;
    private final Snapshot snapshot;
    private final DebeziumOptions options;
    private final List<String> entities;
    private final SnapshotMeter meter;

    /** The entities of which the search has every row, parents first. */
    private final List<String> searched = new ArrayList<>();

    private @Nullable StaleRowSearch search;
    private boolean progressed;

    /** The pipeline must be at the snapshot's position. */
    Copier(
            Feed feed,
            RouteSteps steps,
            DebeziumOptions options,
            Snapshot snapshot,
            SourceDatabase database,
            List<String> entities) {
        this.entities = entities;
        this.meter = new SnapshotMeter(
                feed,
                database,
                entities.stream()
                        .filter(entity -> !requireNonNull(feed.copy(entity)).done())
                        .toList());
        this.feed = feed;
        this.steps = steps;
        this.batchSize = options.snapshotBatchSize();
        this.snapshot = snapshot;
        this.options = options;
    }

    void copy() {
        meter.begin(feed, snapshot.position());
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
                        load(entity, reader);
                    } catch (UndecodableException e) {
                        feed.discard();
                        feed.undecodable(entity, String.valueOf(e.getMessage()));
                        // The failed read may have ended the snapshot's transaction. The others take a new one.
                        break;
                    }
                }
            }
            settleStaleRows();
        } catch (Snapshot.ExpiredException e) {
            // With no progress since it was taken, the next snapshot would fare no better at once.
            if (!progressed) {
                throw e;
            }
            feed.discard();
            settleStaleRows();
        } finally {
            reader.shutdownNow();
            if (search != null) {
                search.close();
            }
        }
    }

    private StaleRowSearch search() {
        search = search != null ? search : new StaleRowSearch(feed, snapshot.position());
        return search;
    }

    /** The search needs every key of the table. It takes them from the copy, if that is of the whole table and comes first. */
    private void load(String entity, ExecutorService reader) {
        if (options.snapshotOverride(entity).isPresent()
                || options.config().hasKey("snapshot.collection.filter.overrides." + entity)) {
            feed.reloads().holdsOtherRows(entity, Reloads.Cause.OTHER);
        }
        SnapshotProgress copy = requireNonNull(feed.copy(entity));
        if (!feed.reloads().seeksStaleRows(entity)) {
            if (!copy.done()) {
                copy(entity, copy, reader, rows -> {});
            }
        } else if (copy.done()) {
            readKeysOrGiveUp(entity, reader);
        } else if (!copy.cursor().isEmpty()) {
            // Its end comes with the next snapshot, which has its whole lifetime for the keys.
            copy(entity, copy, reader, rows -> {});
        } else if (search().removesFirst(entity)) {
            readKeys(entity, reader);
            if (feed.isOpen()) {
                search().removeEarly(entity);
                feed.commit(snapshot.position(), Map.of());
                copy(entity, copy, reader, rows -> {});
            }
        } else {
            copy(entity, copy, reader, search()::add);
            searched.add(entity);
        }
    }

    private void readKeys(String entity, ExecutorService reader) {
        readAll(
                reading(entity, () -> snapshot.read(entity, "")),
                transaction(),
                reader,
                batch -> search().add(RoutedChanges.pass(feed, steps, batch.changes)));
        searched.add(entity);
    }

    private void readKeysOrGiveUp(String entity, ExecutorService reader) {
        try {
            readKeys(entity, reader);
        } catch (Snapshot.ExpiredException e) {
            if (!progressed && searched.isEmpty()) {
                search().giveUp(entity, "reading its keys takes longer than the source keeps a snapshot");
                feed.commit(snapshot.position(), Map.of());
            }
            progressed = true;
            throw e;
        }
    }

    /** Children's stale rows go before their parents', and all in one commit, since tables may refer to each other. */
    private void settleStaleRows() {
        List<String> due = new ArrayList<>(searched);
        Collections.reverse(due);
        due.removeIf(entity -> !feed.isOpen()
                || !requireNonNull(feed.copy(entity)).done()
                || !feed.reloads().catchUp(entity));
        if (!due.isEmpty() && feed.isOpen()) {
            due.forEach(search()::finish);
            feed.commit(snapshot.position(), Map.of());
        }
    }

    /** {@code written} hears each batch once it is committed. */
    private void copy(String entity, SnapshotProgress from, ExecutorService reader, Consumer<List<Change>> written) {
        Transaction transaction = transaction();
        Snapshot.Rows rows = reading(entity, () -> snapshot.read(entity, from.cursor()));
        // Without a key, nothing tells the copied rows from the rest: the table is one transaction, and a reload
        // replaces it.
        boolean keyless = rows.shape().key().isEmpty();
        if (keyless && from.reload()) {
            feed.add(steps.pass(List.of(Change.truncate(rows.shape(), transaction))));
        }
        SnapshotProgress[] copy = {from};
        readAll(rows, transaction, reader, batch -> {
            List<Change> arrived = RoutedChanges.pass(feed, steps, batch.changes);
            feed.add(arrived);
            int count = batch.changes.size();
            copy[0] =
                    meter.measure(entity, batch.last ? copy[0].finished(count) : copy[0].advanced(batch.cursor, count));
            if (batch.last || !keyless) {
                feed.commit(snapshot.position(), Map.of(entity, copy[0]));
                progressed = true;
            }
            written.accept(arrived);
        });
    }

    private Transaction transaction() {
        return new Transaction("snapshot", snapshot.position(), System.currentTimeMillis(), true);
    }

    /** The next batch is read while this one is handled. */
    private void readAll(Snapshot.Rows rows, Transaction transaction, ExecutorService reader, Consumer<Batch> batches) {
        boolean keyless = rows.shape().key().isEmpty();
        Callable<Batch> read = () -> reading(rows.shape().entity(), () -> read(rows, transaction, keyless));
        Future<Batch> next = reader.submit(read);
        while (feed.isOpen()) {
            Batch batch = await(next);
            if (!batch.last) {
                next = reader.submit(read);
            }
            batches.accept(batch);
            if (batch.last) {
                return;
            }
        }
    }

    /** What goes wrong in reading one table, and will not pass by itself, is that entity's fault alone. */
    private static <T> T reading(String entity, Supplier<T> work) {
        try {
            return work.get();
        } catch (OutageException | UndecodableException e) {
            throw e;
        } catch (ConfigurationException e) {
            throw new UndecodableException("Cannot copy " + entity + ". " + e.getMessage(), e);
        } catch (OutOfMemoryError e) {
            throw new UndecodableException(
                    "Cannot copy " + entity + ": a row does not fit the heap, which carries at most "
                            + (SizeLimit.bytes() >> 20) + " MB. Raise -Xmx in JAVA_OPTS, and resume.",
                    e);
        } catch (RuntimeException e) {
            LOG.error("Cannot copy {}", entity, e);
            throw new UndecodableException(
                    "Cannot copy " + entity + ": " + e + ". Mend or exclude the value, and resume.", e);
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
            SizeLimit.check(change).ifPresent(refusal -> {
                throw new UndecodableException(refusal, null);
            });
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
