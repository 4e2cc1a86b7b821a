package io.bactrian.camel.internal.stock;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Shape;
import io.bactrian.camel.internal.endpoints.StockExchanges;
import io.bactrian.camel.internal.exchange.ExchangeOutcome;
import io.bactrian.camel.internal.exchange.TableCache;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.catalog.internal.envelope.Envelopes;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Source;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipeline's source whose events are handed over one at a time, by the thread of a stock consumer. */
final class StockSource implements Source {
    private static final Logger LOG = LoggerFactory.getLogger(StockSource.class);

    /** An event, the copy of its exchange, and the promise to the thread that waits for it. */
    private record Parcel(Event event, Exchange exchange, CompletableFuture<ExchangeOutcome> done) {}

    /** A commit that was begun, and the state of its entity before it. */
    private record Attempt(StockProgress progress, Change change, EntityStatus before) {}

    private final RowDestination destination;
    private final TargetOptions options;
    private final Function<String, EntityStatus> entities;
    private final Envelopes envelopes;
    private final TargetTables tables;
    private final List<String> included;
    private final BlockingQueue<Parcel> parcels = new LinkedBlockingQueue<>();
    private @Nullable Parcel current;
    private @Nullable Attempt attempt;
    private StockProgress progress = StockProgress.read("");
    private @Nullable RepeatedSnapshotRows copies;

    /** While events may still be replays, the marks of the last place that have not come again yet. */
    private @Nullable List<String> awaited;

    private volatile @Nullable ConfigurationException refusal;
    private boolean resumed;
    private long replays;

    StockSource(
            Endpoint stock,
            RowDestination destination,
            TargetOptions options,
            Function<String, EntityStatus> entities) {
        this.destination = destination;
        this.options = options;
        this.entities = entities;
        this.envelopes = new Envelopes(StockExchanges.encoding(stock), Destination.UNKNOWN);
        TableCache descriptions = new TableCache();
        this.tables = new TargetTables(
                destination.target().name(), options, (name, shape) -> descriptions.get(name, destination.target()));
        this.included = StockExchanges.included(stock);
    }

    /** It completes once the event is in its table or in the backlog. */
    CompletableFuture<ExchangeOutcome> hand(Event event, Exchange exchange) {
        Parcel parcel = new Parcel(event, exchange.copy(), new CompletableFuture<>());
        parcels.add(parcel);
        return parcel.done;
    }

    /** Fails the pipeline, if the consumer has stopped for a cause that an operator has to see. */
    void refuse(RuntimeException cause) {
        if (!(cause instanceof OutageException)) {
            refusal = new ConfigurationException(
                    "The consumer has stopped before an event that cannot be written. " + cause.getMessage(), cause);
        }
    }

    /** Only the entities that have options of their own can be known before they come. */
    @Override
    public List<Shape> inspect() {
        try {
            tables.refuseUnknownEntities(included);
        } catch (OutageException e) {
            LOG.debug("The entities' names cannot be checked during an outage", e);
        }
        return options.entities().keySet().stream().map(TargetTables::named).toList();
    }

    /** The stock consumer starts whether or not the target answers, so its events are waited with. */
    @Override
    public List<String> traces() {
        return List.of("what the stock consumer has made");
    }

    @Override
    public void removeTraces() {
        throw new ConfigurationException(
                "The slot and the offsets of a stock debezium-* consumer are removed by hand.");
    }

    @Override
    public boolean copies() {
        return false;
    }

    @Override
    public void run(Feed feed) {
        settle(feed.position());
        feed.enter(Phase.STREAMING);
        try {
            while (feed.isOpen()) {
                ConfigurationException refused = refusal;
                if (refused != null) {
                    throw refused;
                }
                Parcel parcel = current != null ? current : parcels.poll(50, TimeUnit.MILLISECONDS);
                current = parcel;
                if (parcel == null) {
                    feed.idle();
                } else {
                    parcel.done.complete(write(parcel, feed));
                    current = null;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            closeCopies();
        }
    }

    /** The stored position tells whether a commit that was cut off took effect, or another process has written. */
    private void settle(String position) {
        if (attempt != null && current != null && attempt.progress.text().equals(position)) {
            current.done.complete(committed(attempt));
            current = null;
        } else if (!position.isEmpty() && !progress.text().equals(position)) {
            progress = StockProgress.read(position);
            if (progress.writes() == 0) {
                throw new ConfigurationException("A pipeline with a bactrian: source has its state under this name."
                        + " Give the route another id, or remove that pipeline.");
            }
            awaited = new ArrayList<>(progress.marks());
            resumed = true;
        }
        attempt = null;
    }

    private ExchangeOutcome write(Parcel parcel, Feed feed) {
        Change source;
        Change change;
        try {
            source = envelopes.change(parcel.event, tables);
            tables.refuseNamesake(source.shape());
            change =
                    destination.intake(parcel.exchange, List.of(source), tables).adapt(source);
        } catch (OutageException | ConfigurationException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ConfigurationException(
                    "Cannot write " + parcel.event + ", so the consumer stops before it. " + e.getMessage(), e);
        }
        if (feed.copy(change.entity()) == null) {
            feed.declare(List.of(change.shape()), false);
        }
        EntityStatus before = entities.apply(change.entity());
        if (parcel.event.isSnapshot() ? wasCopied(change, before) : isReplay(parcel.event, source)) {
            return ExchangeOutcome.NOTHING;
        }
        Attempt begun = new Attempt(progress.after(parcel.event, source), change, before);
        attempt = begun;
        feed.add(List.of(change));
        feed.commit(begun.progress.text(), Map.of());
        attempt = null;
        return committed(begun);
    }

    private boolean isReplay(Event event, Change change) {
        closeCopies();
        if (awaited == null) {
            return false;
        }
        int order = progress.compare(event);
        if (order < 0 || (order == 0 && awaited.remove(StockProgress.mark(change)))) {
            replays++;
            return true;
        } else if (replays > 0) {
            LOG.info("The consumer delivered {} event(s) again, which had been written and were passed over.", replays);
        }
        awaited = null;
        replays = 0;
        return false;
    }

    /** UPSERT needs no telling, and a backlog may yet change the row. */
    private boolean wasCopied(Change change, EntityStatus entity) {
        if (!resumed || entity.insertConflictStrategy() == InsertConflictStrategy.UPSERT || entity.backlog() > 0) {
            return false;
        }
        if (copies == null) {
            copies = new RepeatedSnapshotRows(destination.target(), options);
        }
        return copies.has(change);
    }

    private void closeCopies() {
        if (copies != null) {
            copies.close();
            copies = null;
        }
    }

    private ExchangeOutcome committed(Attempt done) {
        progress = done.progress;
        EntityStatus after = entities.apply(done.change.entity());
        if (done.before.backlog() > 0 || after.backlog() > 0 || done.before.state() != EntityRecord.State.RUNNING) {
            return new ExchangeOutcome(Map.of(), List.of(), 1);
        }
        Map<Count, Long> counts = new EnumMap<>(after.counts());
        counts.replaceAll((count, total) -> total - done.before.counts().getOrDefault(count, 0L));
        Map<String, Object> key = new LinkedHashMap<>();
        List<String> named = options.of(done.change.entity()).keyColumns();
        (named.isEmpty() ? done.change.shape().key() : named)
                .forEach(column -> key.put(column, done.change.row().get(column)));
        return new ExchangeOutcome(counts, counts.getOrDefault(Count.SKIPPED, 0L) > 0 ? List.of(key) : List.of(), 0);
    }
}
