package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.log.Spool;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.lanes.CopiedBatch;
import io.bactrian.internal.pipeline.lanes.Lanes;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.lease.SharedLeaseState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Runs a feed's writes, each in a turn of its own: the source's changes, slices of the backlog, and upkeep of the state. */
final class TargetWrites {
    private static final Duration EXPIRY = Duration.ofMinutes(1);

    private static final Duration REFRESH = Duration.ofMillis(250);

    /** How long a process leaves the backlog to another that it has met there. */
    private static final Duration YIELD = Duration.ofSeconds(3);

    private final PipelineContext context;
    private final CommittedState committed;
    private final LeasedState leased;
    private final SchemaCheck schemaCheck;
    private final Lanes lanes;
    private final TargetTurns turns;
    private long lastExpiry = System.nanoTime() - EXPIRY.toNanos();
    private long lastRefresh = System.nanoTime();
    private long lastYield = System.nanoTime() - YIELD.toNanos();

    TargetWrites(LeasedState leased, SchemaCheck schemaCheck, Lanes lanes, TargetTurns turns) {
        this.context = leased.context;
        this.committed = context.committed();
        this.leased = leased;
        this.schemaCheck = schemaCheck;
        this.lanes = lanes;
        this.turns = turns;
    }

    /** Returns false if another process has written the same changes. */
    boolean write(Spool changes, Consumer<PendingState> progress) {
        return write(changes, List.of(), progress);
    }

    /** The same for changes that may be several batches of a snapshot. */
    boolean write(Spool changes, List<CopiedBatch> batches, Consumer<PendingState> progress) {
        return turns.take(() -> {
            try (SharedChanges shared = leased.lease.shared() ? new SharedChanges(leased, changes, progress) : null) {
                run(shared != null ? shared : new LiveChanges(leased, changes, progress), lanes.cycle(true, batches));
            } catch (SharedLeaseState.OvertakenException overtaken) {
                leased.session.rollback();
                return false;
            }
            if (System.nanoTime() - lastExpiry > EXPIRY.toNanos()) {
                lastExpiry = System.nanoTime();
                leased.expire();
            }
            return true;
        });
    }

    private void run(BatchOrigin origin, Lanes.Cycle cycle) {
        committed.beginWrite(origin.changes().shapes().keySet());
        try {
            new CommitAttempt(leased, schemaCheck, origin, cycle).run();
        } finally {
            committed.endWrite();
        }
    }

    /** Now and then, reads what other processes have written. */
    void refresh() {
        if (leased.lease.shared() && System.nanoTime() - lastRefresh > REFRESH.toNanos()) {
            lastRefresh = turns.take(() -> {
                leased.refresh();
                return System.nanoTime();
            });
        }
    }

    /** Writes a slice of the backlog. It takes more than the source last gave, so that it catches up under load. */
    boolean drain(long atLeast) {
        return turns.take(() -> {
            Set<String> draining =
                    System.nanoTime() - lastYield < YIELD.toNanos() ? Set.of() : BacklogSlice.drainable(committed);
            if (!draining.isEmpty()) {
                try (BacklogSlice slice = new BacklogSlice(leased, draining)) {
                    slice.load(Math.max(atLeast, context.limits().slice()));
                    run(slice, lanes.cycle(false, List.of()));
                } catch (SharedLeaseState.OvertakenException overtaken) {
                    leased.session.rollback();
                    lastYield = System.nanoTime();
                }
            }
            return !draining.isEmpty();
        });
    }

    /** Does what needs no source. Returns whether there may be more. */
    boolean work() {
        refresh();
        if (turns.take(schemaCheck::hasWork) || !context.notifier().unstored().isEmpty()) {
            try (Spool nothing = new Spool(0)) {
                write(nothing, pending -> {});
            }
        }
        return drain(0);
    }
}
