package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.log.Backlog;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Board;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.lease.Peers;
import io.bactrian.internal.pipeline.lease.Tenure;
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
final class BacklogSlice implements Origin, AutoCloseable {
    private record Entry(long sequence, int changes, long bytes) {}

    private final Tenure tenure;
    private final Set<String> draining;
    private final Spool changes;
    private final Map<String, List<Entry>> entries = new HashMap<>();
    private final Map<String, Long> from = new HashMap<>();
    private long last;

    BacklogSlice(Tenure tenure, Set<String> draining) {
        this.tenure = tenure;
        this.draining = draining;
        draining.forEach(name -> from.put(name, tenure.context.board().entity(name).backlogFrom));
        this.changes = new Spool(tenure.context.limits().memory());
    }

    /** The entities with a backlog that are running, or are held for one that is. */
    static Set<String> drainable(Board board) {
        Set<String> names = new HashSet<>();
        for (Entity entity : board.entities.values()) {
            Entity cause = entity;
            for (int hops = board.entities.size(); cause.heldFor != null && hops > 0; hops--) {
                cause = board.entity(cause.heldFor);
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
            if (tenure.lease.shared() && !(e instanceof OutageException)) {
                tenure.session.rollback();
                tenure.refresh();
                checkTurn();
            }
            throw e;
        }
    }

    /** Another process may have written the slice, or stopped one of its entities. */
    private void checkTurn() {
        Board board = tenure.context.board();
        if (!drainable(board).containsAll(draining)
                || draining.stream()
                        .anyMatch(name ->
                                !Long.valueOf(board.entity(name).backlogFrom).equals(from.get(name)))) {
            throw new Peers.OvertakenException();
        }
    }

    private void read(long wanted) {
        BooleanSupplier enough = () -> changes.changes() >= wanted
                || changes.weight() > tenure.context.limits().memory() / 2;
        new Backlog(tenure.store).read(draining, Collections.min(from.values()), enough, (piece, bytes) -> {
            tenure.context.checkRunning();
            changes.add(piece);
            last = piece.sequence();
            entries.computeIfAbsent(piece.changes().get(0).entity(), unused -> new ArrayList<>())
                    .add(new Entry(last, piece.changes().size(), bytes));
        });
        tenure.session.rollback();
        if (entries.isEmpty()) {
            throw new ConfigurationException(
                    "The backlog of " + String.join(", ", draining) + " is gone from the state's tables."
                            + " Restore them from a backup, or remove the pipeline and start it anew.");
        }
    }

    @Override
    public Spool changes() {
        return changes;
    }

    @Override
    public void begin(Draft draft, Admission admission) {
        checkTurn();
        tenure.context.board().entities.values().stream()
                .filter(entity -> !entity.flows() && !draining.contains(entity.name()))
                .forEach(admission::block);
        draining.forEach(name -> draft.edit(name).enter(State.RUNNING, null));
    }

    @Override
    public void divert(Draft draft, Piece piece) {
        // It stays where it is.
    }

    @Override
    public void finish(Draft draft, Admission admission) {
        for (String name : draining) {
            Entity entity = draft.edit(name);
            long next = Math.min(admission.divertedFrom(name), last + 1);
            List<Entry> written = entries.getOrDefault(name, List.of()).stream()
                    .filter(entry -> entry.sequence() < next)
                    .toList();
            if (!written.isEmpty()) {
                tenure.store.removeBacklog(name, entity.backlogFrom, next - 1);
            }
            entity.backlog -= written.stream().mapToLong(Entry::changes).sum();
            entity.backlogBytes -= written.stream().mapToLong(Entry::bytes).sum();
            entity.backlogFrom = Math.max(entity.backlogFrom, next);
            if (entity.backlog == 0) {
                draft.say(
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
