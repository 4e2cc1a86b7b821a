package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.lease.SharedLeaseState;
import io.bactrian.internal.source.Alteration;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The oldest transactions in the backlog of the entities that may run again. What is written leaves the backlog in the
 * same commit, and an entity takes live changes once its backlog is empty, so the switch has no gap and no overlap.
 */
final class BacklogSlice implements BatchOrigin, AutoCloseable {
    private record Entry(long sequence, int changes, long bytes) {}

    private final LeasedState leased;
    private final Set<String> draining;
    private Spool changes;
    private final Map<String, List<Entry>> entries = new HashMap<>();
    private final Map<String, Long> from = new HashMap<>();
    private long last;

    BacklogSlice(LeasedState leased, Set<String> draining) {
        this.leased = leased;
        this.draining = draining;
        draining.forEach(name -> from.put(name, leased.context.committed().entity(name).backlogFrom));
        this.changes = new Spool(leased.context.limits().memory());
    }

    /** The entities with a backlog that are running, or are held for one that is. */
    static Set<String> drainable(CommittedState committed) {
        Set<String> names = new HashSet<>();
        for (Entity entity : committed.entities.values()) {
            Entity cause = entity;
            for (int hops = committed.entities.size(); cause.heldFor != null && hops > 0; hops--) {
                cause = committed.entity(cause.heldFor);
            }
            if (entity.backlog > 0 && cause.state != State.STOPPED && cause.state != State.PAUSED) {
                names.add(entity.name());
            }
        }
        return names;
    }

    /** Reads whole transactions, until it has this many changes or they fill half the memory. */
    void load(long wanted) {
        try {
            read(wanted);
        } catch (RuntimeException e) {
            if (leased.lease.shared() && !(e instanceof OutageException)) {
                leased.session.rollback();
                leased.refresh();
                checkTurn();
            }
            throw e;
        }
    }

    /** Another process may have written the slice, or stopped one of its entities. */
    private void checkTurn() {
        CommittedState committed = leased.context.committed();
        if (!drainable(committed).containsAll(draining)
                || draining.stream()
                        .anyMatch(name -> !Long.valueOf(committed.entity(name).backlogFrom)
                                .equals(from.get(name)))) {
            throw new SharedLeaseState.OvertakenException();
        }
    }

    /** DDL commits ahead of its write, so a slice ends before an alteration, unless it begins with that transaction. */
    private void read(long wanted) {
        long beforeAlteration = read(wanted, Long.MAX_VALUE);
        if (beforeAlteration < Long.MAX_VALUE) {
            changes.close();
            changes = new Spool(leased.context.limits().memory());
            entries.clear();
            read(Long.MAX_VALUE, beforeAlteration);
        }
        leased.session.rollback();
        if (entries.isEmpty()) {
            throw new ConfigurationException(
                    "The backlog of " + String.join(", ", draining) + " is gone from the state's tables."
                            + " Restore them from a backup, or remove the pipeline and start it anew.");
        }
    }

    /** Reads no further than a transaction. Returns the last one before a later alteration, if it met one. */
    private long read(long wanted, long until) {
        long[] previous = {Long.MAX_VALUE};
        long[] cut = {Long.MAX_VALUE};
        BooleanSupplier enough = () -> changes.changes() >= wanted
                || changes.weight() > leased.context.limits().memory() / 2
                || cut[0] < Long.MAX_VALUE
                || (changes.changes() > 0 && last >= until);
        new Backlog(leased.store).read(draining, Collections.min(from.values()), enough, (piece, bytes) -> {
            leased.context.checkRunning();
            if (changes.changes() > 0 && piece.sequence() != last) {
                previous[0] = last;
            }
            if (piece.changes().stream().anyMatch(change -> Alteration.is(change.shape()))) {
                cut[0] = previous[0];
            }
            changes.add(piece);
            last = piece.sequence();
            entries.computeIfAbsent(piece.changes().get(0).entity(), unused -> new ArrayList<>())
                    .add(new Entry(last, piece.changes().size(), bytes));
        });
        return cut[0];
    }

    @Override
    public Spool changes() {
        return changes;
    }

    @Override
    public void begin(PendingState pending, Admission admission) {
        checkTurn();
        leased.context.committed().entities.values().stream()
                .filter(entity -> !entity.flows() && !draining.contains(entity.name()))
                .forEach(admission::block);
        draining.forEach(name -> pending.edit(name).enter(State.RUNNING, null));
    }

    @Override
    public void divert(PendingState pending, Piece piece) {
        // It stays where it is.
    }

    @Override
    public void finish(PendingState pending, Admission admission) {
        for (String name : draining) {
            Entity entity = pending.edit(name);
            long next = Math.min(admission.divertedFrom(name), last + 1);
            List<Entry> written = entries.getOrDefault(name, List.of()).stream()
                    .filter(entry -> entry.sequence() < next)
                    .toList();
            if (!written.isEmpty()) {
                leased.store.removeBacklog(name, entity.backlogFrom, next - 1);
            }
            entity.backlog -= written.stream().mapToLong(Entry::changes).sum();
            entity.backlogBytes -= written.stream().mapToLong(Entry::bytes).sum();
            entity.backlogFrom = Math.max(entity.backlogFrom, next);
            if (entity.backlog == 0) {
                pending.say(
                        Notification.Level.INFO,
                        name,
                        "Entity " + name + " caught up",
                        "Its backlog is written, and it takes live changes again.");
            }
        }
    }

    @Override
    public void close() {
        changes.close();
    }
}
