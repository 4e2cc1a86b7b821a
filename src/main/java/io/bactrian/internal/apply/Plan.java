package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@link Planner} has decided for some steps: the rows to write, in source order, and what to record and count. */
final class Plan {
    /**
     * An outcome that is recorded once the plan is written.
     *
     * @param read finds the target's row for the record, where that is not known yet
     * @param unlessIdentical whether there is no record if that row equals the incoming one
     */
    private record Pending(StepOutcome outcome, @Nullable RowWrite read, boolean unlessIdentical) {}

    private final PlannedRows planned;
    private final RowComparison comparison;
    private final List<RowWrite> ops = new ArrayList<>();
    private final List<Pending> outcomes = new ArrayList<>();

    /** The reads that no write of their key has followed so far. */
    private final Map<Key, RowWrite> currentReads = new HashMap<>();

    private final IdentityHashMap<RowWrite, Image> read = new IdentityHashMap<>();
    private final List<Step> counted = new ArrayList<>();
    private final List<Count> counts = new ArrayList<>();
    private final Set<String> contested = new HashSet<>();

    /** See {@link Applier#releasedUnforeseen}. */
    boolean releasesUnforeseen;

    Plan(PlannedRows planned, RowComparison comparison) {
        this.planned = planned;
        this.comparison = comparison;
    }

    /** Has a row read at this point of the plan. Reads of many keys share a query, as writes share a statement. */
    RowWrite read(Binding binding, Image row, @Nullable Key key) {
        return currentReads.computeIfAbsent(requireNonNull(key), unused -> {
            RowWrite op = RowWrite.read(binding, row);
            ops.add(op);
            return op;
        });
    }

    void wasRead(RowWrite op, Image row) {
        read.put(op, row);
    }

    /** Records a change that has lost by its version, unless the rows turn out to be identical. */
    void lose(StepOutcome outcome, RowWrite reading) {
        outcomes.add(new Pending(outcome, reading, true));
    }

    /** Notes that the target is not as a step expects. */
    void contest(Step step) {
        contested.add(step.entity());
    }

    void emit(Step step, RowWrite row) {
        if (!row.idle()) {
            RowWrite op = row.of(step);
            ops.add(op);
            planned.write(op);
            if (!currentReads.isEmpty()) {
                currentReads.remove(step.oldKey());
                currentReads.remove(step.newKey());
            }
        }
    }

    void count(Step step, Count count) {
        counted.add(step);
        counts.add(count);
    }

    void decide(StepOutcome outcome) {
        decide(outcome, null);
    }

    void decide(StepOutcome outcome, @Nullable RowWrite reading) {
        if (outcome.stops()) {
            throw new Failure.Signal(new Failure.Halted(outcome));
        }
        Step step = outcome.step();
        if (outcome.resolution() == Resolution.SKIPPED
                && (outcome.kind() == Kind.INSERT_EXISTS || outcome.kind() == Kind.UPDATE_EXISTS)) {
            planned.skip(step.change().operation() == Operation.DELETE ? step.oldKey() : step.newKey());
            contested.add(step.entity());
        }
        outcomes.add(new Pending(outcome, reading, false));
    }

    /** See {@link PlannedRows#rewrites}. */
    int rewrites() {
        return planned.rewrites();
    }

    List<RowWrite> ops() {
        return ops;
    }

    /** Once the plan is written: counts the steps that need no record, and gives the outcomes of the others. */
    List<StepOutcome> conclude(OutcomeCounts tally) {
        List<StepOutcome> recorded = new ArrayList<>(outcomes.size());
        for (Pending pending : outcomes) {
            Step step = pending.outcome.step();
            Image row = pending.read == null ? null : requireNonNull(read.get(pending.read));
            if (row != null
                    && pending.unlessIdentical
                    && !comparison.differs(step.binding(), row, requireNonNull(step.after()))) {
                count(step, step.change().operation() == Operation.INSERT ? step.overwritten() : Count.UPDATED);
            } else {
                recorded.add(row == null ? pending.outcome : pending.outcome.withExisting(row));
            }
        }
        for (int i = 0; i < counted.size(); i++) {
            tally.count(counted.get(i).entity(), counts.get(i));
        }
        return recorded;
    }

    /** The entities for which the target was not as their changes expect. */
    Set<String> contested() {
        return contested;
    }
}
