package io.bactrian.sources.internal.capture;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Transaction;
import io.bactrian.internal.audit.StaleRowSearch;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.ParallelReads.Request;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies tables from a snapshot. Each batch is one transaction, committed with a note of where the next one starts.
 * With several threads, as many ranges are read at once, and as many batches are handed over together, from one table or from several.
 * A reload ends with the search for stale rows.
 */
final class Copier {
    /** A table counts as this much of a batch at least, since each costs some statements. */
    private static final double LEAST_FULLNESS = 1.0 / 16;

    private final Feed feed;
    private final RouteSteps steps;
    private final BatchReader reader;
    private final Snapshot snapshot;
    private final DebeziumOptions options;
    private final List<String> entities;
    private final SnapshotMeter meter;

    /** The entities of which the search has every row, parents first. */
    private final List<String> searched = new ArrayList<>();

    private @Nullable ParallelReads parallel;
    private @Nullable StaleRowSearch search;
    private boolean progressed;

    /** How many full batches wait for the next commit. */
    private double gathered;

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
        this.reader = new BatchReader(options.snapshotBatchSize(), feed.threads());
        this.snapshot = snapshot;
        this.options = options;
    }

    void copy() {
        meter.begin(feed, snapshot.position());
        try {
            List<RangeReader> readers = feed.threads() > 1 ? snapshot.readers(feed.threads()) : List.of();
            parallel = readers.size() > 1 ? new ParallelReads(readers, options.snapshotBatchSize()) : null;
            for (String entity : entities) {
                if (feed.isOpen()) {
                    feed.enter(Phase.SNAPSHOT);
                    try {
                        load(entity);
                    } catch (UndecodableException e) {
                        discard();
                        feed.undecodable(entity, String.valueOf(e.getMessage()));
                        // The failed read may have ended the snapshot's transaction. The others take a new one.
                        break;
                    }
                }
            }
            commitGathered();
            settleStaleRows();
        } catch (Snapshot.ExpiredException e) {
            // With no progress since it was taken, the next snapshot would fare no better at once.
            if (!progressed) {
                throw e;
            }
            discard();
            settleStaleRows();
        } finally {
            reader.close();
            if (parallel != null) {
                parallel.close();
            }
            if (search != null) {
                search.close();
            }
        }
    }

    private Snapshot.Rows open(String entity, String cursor) {
        ParallelReads reads = parallel;
        return reads == null
                ? BatchReader.open(snapshot, entity, cursor)
                : BatchReader.blaming(entity, () -> reads.open(new Request(entity, cursor), () -> after(entity)));
    }

    /** The reads that are certain to follow an entity's. A search for stale rows may read a table twice. */
    private List<Request> after(String entity) {
        return entities.subList(entities.indexOf(entity), entities.size()).stream()
                .takeWhile(next -> !feed.reloads().seeksStaleRows(next))
                .skip(1)
                .filter(next -> !requireNonNull(feed.copy(next)).done())
                .map(next -> new Request(next, requireNonNull(feed.copy(next)).cursor()))
                .toList();
    }

    private StaleRowSearch search() {
        search = search != null ? search : new StaleRowSearch(feed, snapshot.position());
        return search;
    }

    /** The search needs every key of the table. It takes them from the copy, if that is of the whole table and comes first. */
    private void load(String entity) {
        if (options.snapshotOverride(entity).isPresent()
                || options.config().hasKey("snapshot.collection.filter.overrides." + entity)) {
            feed.reloads().holdsOtherRows(entity);
        }
        SnapshotProgress copy = requireNonNull(feed.copy(entity));
        if (!feed.reloads().seeksStaleRows(entity)) {
            if (!copy.done()) {
                copy(entity, copy, null);
            }
            return;
        }
        commitGathered();
        if (copy.done()) {
            readKeysOrGiveUp(entity);
        } else if (!copy.cursor().isEmpty()) {
            // Its end comes with the next snapshot, which has its whole lifetime for the keys.
            copy(entity, copy, rows -> {});
        } else if (search().removesFirst(entity)) {
            readKeys(entity);
            if (feed.isOpen()) {
                search().removeEarly(entity);
                feed.commit(snapshot.position(), Map.of());
                copy(entity, copy, rows -> {});
            }
        } else {
            copy(entity, copy, search()::add);
            searched.add(entity);
        }
    }

    private void readKeys(String entity) {
        reader.read(
                open(entity, ""),
                transaction(),
                feed::isOpen,
                batch -> search().add(RoutedChanges.pass(feed, steps, batch.changes())));
        searched.add(entity);
    }

    private void readKeysOrGiveUp(String entity) {
        try {
            readKeys(entity);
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

    /** {@code written} hears each batch once it is committed. Without it, batches may wait for each other. */
    private void copy(String entity, SnapshotProgress from, @Nullable Consumer<List<Change>> written) {
        Transaction transaction = transaction();
        Snapshot.Rows rows = open(entity, from.cursor());
        // Without a key, nothing tells the copied rows from the rest: the table is one transaction, and a reload
        // replaces it.
        boolean keyless = rows.shape().key().isEmpty();
        if (keyless) {
            commitGathered();
        }
        if (keyless && from.reload()) {
            feed.add(steps.pass(List.of(Change.truncate(rows.shape(), transaction))));
        }
        SnapshotProgress[] copy = {from};
        reader.read(rows, transaction, feed::isOpen, batch -> {
            List<Change> arrived = RoutedChanges.pass(feed, steps, batch.changes());
            feed.add(arrived);
            int count = batch.changes().size();
            copy[0] = meter.measure(
                    entity, batch.last() ? copy[0].finished(count) : copy[0].advanced(batch.cursor(), count));
            if (batch.last() || !keyless) {
                feed.addProgress(entity, copy[0]);
                gathered += Math.max(LEAST_FULLNESS, batch.fullness());
                if (keyless || written != null || feed.threads() == 1 || gathered >= feed.threads()) {
                    commitGathered();
                }
            }
            if (written != null) {
                written.accept(arrived);
            }
        });
    }

    private void commitGathered() {
        if (gathered > 0 && feed.isOpen()) {
            feed.commit(snapshot.position(), Map.of());
            gathered = 0;
            progressed = true;
        }
    }

    private void discard() {
        feed.discard();
        gathered = 0;
    }

    private Transaction transaction() {
        return new Transaction("snapshot", snapshot.position(), System.currentTimeMillis(), true);
    }
}
