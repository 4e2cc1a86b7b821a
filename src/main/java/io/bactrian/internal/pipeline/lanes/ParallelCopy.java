package io.bactrian.internal.pipeline.lanes;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/**
 * Shares the batches of a snapshot among lanes. They write at once, but commit in the snapshot's order, and each commit
 * stores how far the copy has come. So the state is always one that a single thread could have left.
 */
final class ParallelCopy {
    /** The batches of one lane, which follow each other. */
    private static final class Share {
        final List<CopiedBatch> batches = new ArrayList<>();
        final List<Piece> pieces = new ArrayList<>();
        boolean withdrawn;
    }

    private final LeasedState leased;
    private final List<Lane> lanes;
    private final List<CopiedBatch> batches;
    private long committedThrough = Long.MIN_VALUE;

    ParallelCopy(LeasedState leased, List<Lane> lanes, List<CopiedBatch> batches) {
        this.leased = leased;
        this.lanes = lanes;
        this.batches = batches;
    }

    boolean hasCommitted(Piece piece) {
        return piece.sequence() <= committedThrough;
    }

    /** Writes as many of the first batches as it can. Returns an outcome for each commit. */
    List<Lane.Outcome> run(ExecutorService threads, Spool changes, PendingState pending, Admission admission) {
        List<Share> shares = isIndependent(changes, admission) ? shares(changes) : List.of();
        if (shares.size() < 2) {
            return List.of();
        }
        leased.session.rollback();
        boolean defers = leased.bindings.anyDeferrable(changes.shapes().keySet());
        List<Future<Optional<Lane.Outcome>>> work = new ArrayList<>();
        for (Share share : shares) {
            Lane lane = lanes.get(work.size());
            work.add(threads.submit(() -> lane.stage(share.pieces, pending, defers)));
        }
        PendingState reached = leased.pending();
        List<Lane.Outcome> outcomes = new ArrayList<>();
        for (int i = 0; i < shares.size(); i++) {
            Share share = shares.get(i);
            Optional<Lane.Outcome> staged = await(work, shares, i);
            if (staged.isPresent() && !share.withdrawn && outcomes.size() == i) {
                advance(reached, share, staged.get(), pending);
                lanes.get(i).commit(staged.get(), reached).ifPresent(outcome -> {
                    outcomes.add(outcome);
                    committedThrough =
                            share.batches.get(share.batches.size() - 1).sequence();
                });
            } else {
                lanes.get(i).rollback();
            }
        }
        return outcomes;
    }

    /**
     * Whether no batch needs the rows of another. Two that have the same key meet in its index, which puts them in order.
     * A target without savepoints may refuse to let several transactions store the same entity.
     */
    private boolean isIndependent(Spool changes, Admission admission) {
        Set<Shape> shapes = changes.shapes().keySet();
        if (!leased.session.savepoints()
                || !leased.session.transactional()
                || !shapes.stream()
                        .allMatch(shape -> Unreadable.tellsColumns(shape)
                                && admission.divertedFrom(shape.entity()) == Long.MAX_VALUE)
                || batches.stream()
                        .anyMatch(batch -> leased.context.committed().entity(batch.entity()).reloadUntil > 0)) {
            return false;
        }
        for (Piece piece : changes) {
            if (piece.changes().stream().anyMatch(change -> change.operation() != Operation.INSERT)) {
                return false;
            }
        }
        List<Binding> bindings = shapes.stream().map(leased.bindings::get).toList();
        Set<String> tables =
                bindings.stream().map(binding -> binding.table().id()).collect(Collectors.toSet());
        return bindings.stream().allMatch(binding -> {
            UniqueIndex key = binding.constraints().keyIndex();
            return key != null
                    && !key.deferrable()
                    && binding.table().foreignKeys().stream()
                            .noneMatch(link -> tables.contains(link.child()) && tables.contains(link.parent()));
        });
    }

    /** Runs of batches with about as many rows each. */
    private List<Share> shares(Spool changes) {
        List<Piece> pieces = new ArrayList<>();
        changes.forEach(pieces::add);
        List<Share> shares = new ArrayList<>(List.of(new Share()));
        long rows = 0;
        int next = 0;
        for (CopiedBatch batch : batches) {
            int end = next;
            long more = 0;
            while (end < pieces.size() && pieces.get(end).sequence() <= batch.sequence()) {
                more += pieces.get(end++).changes().size();
            }
            // A batch begins a share if its middle lies past the end of the last.
            if (rows > 0 && more > 0 && (2 * rows + more) * lanes.size() > 2 * changes.changes() * shares.size()) {
                shares.add(new Share());
            }
            Share share = shares.get(shares.size() - 1);
            share.batches.add(batch);
            share.pieces.addAll(pieces.subList(next, end));
            rows += more;
            next = end;
        }
        return shares;
    }

    /** A lane may be waiting for a row that a later one holds. Those give up when it takes long. */
    private Optional<Lane.Outcome> await(List<Future<Optional<Lane.Outcome>>> work, List<Share> shares, int lane) {
        while (true) {
            try {
                return work.get(lane).get(Lanes.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                for (int later = lane + 1; later < work.size(); later++) {
                    if (work.get(later).isDone()) {
                        shares.get(later).withdrawn = true;
                        lanes.get(later).rollback();
                    }
                }
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException cause
                        ? cause
                        : new IllegalStateException(requireNonNull(e.getCause()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CommitUnknownException("The write was interrupted.", e);
            }
        }
    }

    /** Notes in a state what the write's own commit would, if it ended with this share. */
    private static void advance(PendingState state, Share share, Lane.Outcome outcome, PendingState whole) {
        state.count(outcome.tally());
        share.batches.forEach(batch -> state.edit(batch.entity()).copy = batch.progress());
        for (String name : outcome.tally().counts().keySet()) {
            Entity entity = state.edit(name);
            entity.written = whole.entity(name).written;
            entity.hadTable = true;
        }
    }
}
