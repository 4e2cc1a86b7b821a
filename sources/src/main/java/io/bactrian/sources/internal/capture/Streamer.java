package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.source.Alteration;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SizeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers the log in batches that end with a transaction, unless one transaction is larger than a batch. */
final class Streamer implements Log.Listener {
    private static final int PARTIAL_CHANGES = 5_000;
    private static final long PARTIAL_BYTES = 4 << 20;
    private static final Duration HOUSEKEEPING = Duration.ofSeconds(3);

    /** Commits that only move the position are rare: on a shared server, each would be the reason for the next. */
    private static final Duration EMPTY_COMMITS = Duration.ofSeconds(1);

    private final Feed feed;
    private final RouteSteps steps;
    private final SourceDatabase database;
    private final List<Change> whole = new ArrayList<>();
    private final List<Change> open = new ArrayList<>();
    private final Set<String> heardOf = new HashSet<>();
    /**
     * Whether a table's first change shows that it was altered. The writer may have no earlier change to see that by, so
     * the definitions are compared before it is written.
     */
    private boolean altered;

    private long openBytes;
    private @Nullable String end;
    private @Nullable Snapshot limit;
    private boolean pastLimit;
    private boolean uncommitted;
    private boolean midTransaction;
    private long lastCommit = System.nanoTime();

    Streamer(Feed feed, RouteSteps steps, SourceDatabase database) {
        this.feed = feed;
        this.steps = steps;
        this.database = database;
    }

    /**
     * Follows the log until the pipeline stops, or an entity needs a snapshot.
     *
     * @param housekeeping looks for new tables now and then, and returns the entities that are captured
     */
    void follow(Supplier<Set<String>> housekeeping, Set<String> initiallyCaptured) {
        Set<String> captured = initiallyCaptured;
        long lastLook = System.nanoTime();
        boolean alive = false;
        try (Log log = database.log(feed.position(), feed)) {
            while (feed.isOpen()) {
                boolean answered = log.poll(this);
                if (altered) {
                    altered = false;
                    captured = housekeeping.get();
                }
                write(log);
                if (answered && !alive) {
                    alive = true;
                    feed.enter(Phase.STREAMING);
                }
                if (System.nanoTime() - lastLook > HOUSEKEEPING.toNanos()) {
                    captured = housekeeping.get();
                    if (lastCommit < lastLook && !midTransaction && database.retainsAfter(feed.position())) {
                        database.nudge();
                    }
                    lastLook = System.nanoTime();
                }
                if (!midTransaction && feed.toCopy().stream().anyMatch(captured::contains)) {
                    break;
                }
            }
        }
        feed.discard();
    }

    /** Follows the log up to a snapshot's position. Returns false if the pipeline stopped first. */
    boolean catchUp(Snapshot snapshot) {
        limit = snapshot;
        database.nudge();
        try (Log log = database.log(feed.position(), feed)) {
            while (feed.isOpen() && !pastLimit) {
                log.poll(this);
                write(log);
            }
        }
        feed.discard();
        if (pastLimit) {
            feed.commit(snapshot.join(feed, end != null ? end : feed.position()), Map.of());
        }
        return pastLimit;
    }

    private void write(Log log) {
        steps.check();
        String position = end;
        if (position != null
                && (uncommitted
                        || !whole.isEmpty()
                        || !open.isEmpty()
                        || System.nanoTime() - lastCommit > EMPTY_COMMITS.toNanos())) {
            commit(position);
        } else {
            feed.idle();
        }
        if (open.size() >= PARTIAL_CHANGES || openBytes >= PARTIAL_BYTES) {
            deliver(open);
            openBytes = 0;
            uncommitted = true;
        }
        log.acknowledge(feed.position());
    }

    private void commit(String position) {
        deliver(whole);
        feed.commit(position, Map.of());
        lastCommit = System.nanoTime();
        uncommitted = false;
        end = null;
    }

    /** DDL commits ahead of its write, so every earlier transaction is committed first. */
    private void alter(Change standIn) {
        if (end != null) {
            commit(end);
        }
        deliver(open);
        openBytes = 0;
        feed.revisions().alter(standIn);
        steps.objection(Alteration.in(standIn))
                .filter(reason -> feed.copy(standIn.entity()) != null)
                .ifPresent(reason -> feed.refuse(standIn.entity(), reason));
        uncommitted = true;
        midTransaction = true;
    }

    @Override
    public void undecodable(String entity, String reason) {
        if (!pastLimit && feed.copy(entity) != null) {
            feed.undecodable(entity, reason);
        }
    }

    @Override
    public void change(Change change) {
        if (!pastLimit && Alteration.is(change.shape())) {
            alter(change);
        } else if (!pastLimit) {
            if (heardOf.add(change.entity())) {
                altered |= !change.shape().equals(feed.revisions().shape(change.entity()));
            }
            midTransaction = true;
            int weight = Piece.weight(change);
            Optional<String> tooLarge = weight > SizeLimit.bytes() ? SizeLimit.check(change) : Optional.empty();
            if (tooLarge.isEmpty()) {
                open.add(change);
                openBytes += weight;
            } else if (feed.copy(change.entity()) != null) {
                feed.undecodable(change.entity(), tooLarge.get());
            }
        }
    }

    @Override
    public void end(String position) {
        pastLimit |= limit != null && !limit.includes(position);
        if (!pastLimit) {
            whole.addAll(open);
            end = position;
            pastLimit = limit != null && limit.endsAt(position);
        }
        open.clear();
        openBytes = 0;
        midTransaction = false;
    }

    private void deliver(List<Change> changes) {
        List<Change> due = UncopiedRowFilter.leaveOut(changes, feed, limit);
        if (!due.isEmpty()) {
            feed.receive(due.get(0).transaction().committedAt());
            feed.add(RoutedChanges.pass(feed, steps, due));
        }
        changes.clear();
    }
}
