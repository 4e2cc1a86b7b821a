package io.bactrian.internal.pipeline.lanes;

import static java.util.Objects.requireNonNull;

import io.bactrian.internal.Ids;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.options.TargetOptions.CommitScope;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.lease.TwoPhaseBranches;
import io.bactrian.internal.source.Alteration;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Parallel apply. Before a write's own commit, its independent parts are shared among threads. A lane commits its rows
 * with a list of its parts, so that a replay leaves them out, whatever the number of threads is by then. The write's
 * own commit takes what the lanes could not write, stops included, moves the position, and clears the lists.
 */
public final class Lanes implements AutoCloseable {
    static final String JOURNAL = "lanes";

    /** How long lanes keep their locks while another, which may be waiting for them, is still at work. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private final LeasedState leased;
    private final TargetOptions options;
    private final List<Lane> lanes = new ArrayList<>();
    private final ExecutorService threads;

    /** The parts past the position that are committed already. */
    private final Set<TransactionPart> done = new HashSet<>();

    private long cycles;

    public Lanes(LeasedState leased) {
        this.leased = leased;
        this.options = leased.context.options();
        this.threads = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, "bactrian-" + leased.context.name() + "-apply");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Settles what an earlier process left, and opens a session for each thread. */
    public void open() {
        TwoPhaseBranches.settle(leased);
        leased.store.journal(JOURNAL).forEach(entry -> done.addAll(TransactionPart.decode(entry)));
        leased.session.rollback();
        if (options.applyThreads() * options.subtasks() > 1
                && leased.session.sink().isEmpty()) {
            if (options.commitScope() == CommitScope.GLOBAL) {
                TwoPhaseBranches.announce(leased);
            }
            try {
                while (lanes.size() < options.applyThreads()) {
                    lanes.add(new Lane(leased, lanes.size() + 1));
                }
            } catch (OutageException e) {
                leased.lease.check();
                leased.context
                        .notifier()
                        .raise(
                                Notification.Level.WARNING,
                                null,
                                "Fewer apply threads",
                                "Only " + lanes.size() + " of " + options.applyThreads()
                                        + " apply threads got a connection. Give the pool applyThreads + 3 connections. "
                                        + e.getMessage());
            }
        }
    }

    /** Who holds a lock that a lane waits for, if the target tells. Any thread may ask, once the lanes are open. */
    public Optional<String> blocker() {
        return lanes.stream().flatMap(lane -> lane.blocker().stream()).findFirst();
    }

    /** How many threads have a connection. */
    public int size() {
        return lanes.size();
    }

    /**
     * The lanes' share in one write.
     *
     * @param live whether the changes are the source's, and not the backlog's
     * @param batches those that the changes consist of, if they are a snapshot's
     */
    public Cycle cycle(boolean live, List<CopiedBatch> batches) {
        return new Cycle(live, batches.size() > 1 ? new ParallelCopy(leased, lanes, batches) : null);
    }

    public final class Cycle {
        private final boolean live;
        private final @Nullable ParallelCopy copy;
        private final String name = TwoPhaseBranches.cycle(leased, ++cycles);
        private final List<Lane.Outcome> outcomes = new ArrayList<>();
        private final Map<Lane, String> prepared = new LinkedHashMap<>();
        private final Set<TransactionPart> ahead = new HashSet<>();
        private boolean ran;

        private Cycle(boolean live, @Nullable ParallelCopy copy) {
            this.live = live;
            this.copy = copy;
        }

        /** The changes that no lane has written. */
        public Iterable<Piece> remaining(Spool changes) {
            if (copy != null) {
                return () -> StreamSupport.stream(changes.spliterator(), false)
                        .filter(piece -> !copy.hasCommitted(piece))
                        .iterator();
            }
            return !live || done.isEmpty()
                    ? changes
                    : () -> StreamSupport.stream(changes.spliterator(), false)
                            .map(piece -> piece.filter(change -> !done.contains(TransactionPart.of(change))))
                            .iterator();
        }

        /**
         * Writes what can be written in parallel, on the write's first attempt. Lanes that prepare stay idle until the
         * lists of an earlier process are cleared: on MySQL that delete can wait for a row that they hold.
         */
        public void run(Spool changes, PendingState pending, Admission admission) {
            if (ran
                    || !live
                    || lanes.isEmpty()
                    || changes.spilled()
                    || (options.commitScope() == CommitScope.GLOBAL && !done.isEmpty())
                    || changes.shapes().keySet().stream().anyMatch(Alteration::is)) {
                return;
            }
            ran = true;
            if (copy != null) {
                outcomes.addAll(copy.run(threads, changes, pending, admission));
                return;
            }
            List<List<Piece>> shares = LaneShares.of(remaining(changes), admission, leased.bindings, options);
            if (shares.size() > 1) {
                leased.session.rollback();
                outcomes.addAll(write(
                        shares,
                        pending,
                        leased.bindings.anyDeferrable(changes.shapes().keySet())));
                outcomes.forEach(outcome -> done.addAll(outcome.parts()));
            }
        }

        private List<Lane.Outcome> write(List<List<Piece>> shares, PendingState pending, boolean defers) {
            int count = Math.min(lanes.size(), shares.size());
            ExecutorCompletionService<Map.Entry<Integer, List<Lane.Outcome>>> work =
                    new ExecutorCompletionService<>(threads);
            List<Future<?>> futures = IntStream.range(0, count)
                    .<Future<?>>mapToObj(lane -> work.submit(() -> Map.entry(
                            lane,
                            lanes.get(lane)
                                    .run(
                                            IntStream.range(0, shares.size())
                                                    .filter(share -> share % count == lane)
                                                    .mapToObj(shares::get)
                                                    .toList(),
                                            pending,
                                            defers,
                                            name + lane))))
                    .toList();
            boolean global = options.commitScope() == CommitScope.GLOBAL;
            boolean whole = true;
            RuntimeException failure = null;
            List<Lane.Outcome> all = new ArrayList<>();
            for (int left = futures.size(); left > 0; ) {
                try {
                    Future<Map.Entry<Integer, List<Lane.Outcome>>> finished =
                            work.poll(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
                    whole &= finished != null || prepared.isEmpty();
                    if (finished != null) {
                        left--;
                        Map.Entry<Integer, List<Lane.Outcome>> lane = finished.get();
                        all.addAll(lane.getValue());
                        whole &= !lane.getValue().isEmpty();
                        if (global && !lane.getValue().isEmpty()) {
                            prepared.put(lanes.get(lane.getKey()), name + lane.getKey());
                        }
                    }
                    if (!whole) {
                        finishBranches(false);
                    }
                } catch (ExecutionException e) {
                    whole = false;
                    failure = new CommitUnknownException(
                            String.valueOf(requireNonNull(e.getCause()).getMessage()), e.getCause());
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new CommitUnknownException("The write was interrupted.", e);
                }
            }
            if (failure != null) {
                throw failure;
            }
            return global && !whole ? List.of() : all;
        }

        private void finishBranches(boolean commit) {
            try {
                prepared.forEach((lane, branch) -> lane.finish(branch, commit));
            } catch (RefusalException | OutageException e) {
                throw new CommitUnknownException("Cannot finish a prepared transaction: " + e.getMessage(), e);
            }
            prepared.clear();
        }

        /** Whether branches wait for this write's commit. */
        public boolean prepared() {
            return !prepared.isEmpty();
        }

        /** Adds the lanes' results to the write's own commit. */
        public void finish(PendingState pending, Spool changes) {
            for (Lane.Outcome outcome : outcomes) {
                pending.count(outcome.tally());
                pending.notifications.addAll(outcome.notifications());
            }
            if (prepared()) {
                pending.checkpoint.put(TwoPhaseBranches.DECIDED, name);
            } else if (live && !done.isEmpty()) {
                // After a crash, the source may cut its batches elsewhere: some listed parts are yet to come.
                ahead.addAll(done);
                changes.forEach(piece -> piece.changes().forEach(change -> ahead.remove(TransactionPart.of(change))));
                leased.store.clearJournal(JOURNAL);
                if (!ahead.isEmpty()) {
                    leased.store.appendJournal(JOURNAL, Ids.next(), TransactionPart.encode(ahead));
                }
            }
        }

        public void committed() {
            if (live) {
                done.retainAll(ahead);
            }
            finishBranches(true);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        lanes.forEach(Lane::close);
    }
}
