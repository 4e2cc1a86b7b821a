package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Constraints;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.DeleteMissing;
import io.bactrian.internal.options.EntityOptions.OnTruncate;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The strategies, for every target and mode. It takes steps one at a time and decides what each writes and records,
 * without touching the target. Where it must stop, or cannot be sure, it throws a {@link Failure.Signal}.
 */
final class Planner {
    private final PlannedRows planned;
    private final boolean assumeRows;
    private final List<RowWrite> ops = new ArrayList<>();
    private final List<StepOutcome> verdicts = new ArrayList<>();
    private final List<Step> counted = new ArrayList<>();
    private final List<Count> counts = new ArrayList<>();
    private final Set<String> contested = new HashSet<>();

    private boolean releasesUnforeseen;

    /** {@code assumeRows}: whether a row that cannot be looked up, for lack of a key, is taken to exist. */
    Planner(LookedUpRows lookedUp, boolean assumeRows) {
        this.planned = new PlannedRows(lookedUp);
        this.assumeRows = assumeRows;
    }

    void plan(Step step) {
        if (step.fault() != null) {
            decide(StepOutcome.error(step, null, step.fault()));
        }
        switch (step.change().operation()) {
            case INSERT -> insert(step);
            case UPDATE -> update(step);
            case DELETE -> delete(step);
            case TRUNCATE -> truncate(step);
        }
    }

    private void insert(Step step) {
        RowWrite insert = RowWrite.insert(step.binding(), requireNonNull(step.after()));
        Image occupant = occupant(step);
        if (occupant != null) {
            conflict(step, insert, occupant, null);
            return;
        }
        for (Constraints.Unique unique : step.binding().constraints().uniques()) {
            Image holder = planned.holder(step.binding(), unique.columns().key(step.after()));
            if (holder != null) {
                decide(StepOutcome.collision(step, insert, holder, unique.index(), null));
                return;
            }
        }
        write(step, insert, Count.INSERTED);
    }

    /** The row that holds the step's new key. Where the target enforces no key, none is in the way. */
    private @Nullable Image occupant(Step step) {
        return step.binding().constraints().keyIndex() == null
                ? null
                : planned.row(step.binding(), step.newKey(), null);
    }

    private void update(Step step) {
        Binding binding = step.binding();
        Image after = requireNonNull(step.after());
        Image row = current(step);
        RowWrite update = RowWrite.update(
                binding, row != null ? row : requireNonNull(step.before()), after, step.complete(), false);
        if (isProtected(step, update, row)) {
            return;
        }
        Image occupant = Objects.equals(step.oldKey(), step.newKey()) ? null : occupant(step);
        if (step.cascaded() && !Objects.equals(step.oldKey(), step.newKey())) {
            planned.requireCertain(binding, step.newKey());
        }
        if (row == null && occupant != null && step.cascaded()) {
            write(step, RowWrite.update(binding, occupant, after, step.complete(), false), Count.UPDATED);
        } else if (row == null) {
            updateMissing(step, update);
        } else if (occupant != null) {
            conflict(step, update, occupant, row);
        } else {
            write(step, update, Count.UPDATED);
        }
    }

    private void updateMissing(Step step, RowWrite update) {
        contested.add(step.entity());
        UpdateMissing strategy = step.rules().updateMissing();
        if (strategy == UpdateMissing.INSERT && step.complete() && !step.hidesKeyChange()) {
            insert(step);
            return;
        }
        planned.requireCertain(step.binding(), step.oldKey());
        if (strategy == UpdateMissing.INSERT && step.complete()) {
            decide(
                    StepOutcome.error(
                            step,
                            update,
                            "no row has it, and the source did not send the old values of keyColumns, so the row may be there under another key."
                                    + " Have the source log whole rows (on PostgreSQL, REPLICA IDENTITY FULL), and move or add that row by hand"));
        } else if (strategy == UpdateMissing.INSERT) {
            Image after = requireNonNull(step.after());
            String lacking = Arrays.stream(step.binding().carried().positions())
                    .filter(column -> !after.knows(column))
                    .mapToObj(column -> step.table().columns().get(column).name())
                    .collect(Collectors.joining(", "));
            decide(StepOutcome.error(
                    step,
                    update,
                    "the row is missing, and the update cannot become an insert, since the source did not send "
                            + lacking + ". Restore the row, or reload the entity"));
        }
        decide(new StepOutcome(
                step,
                Kind.UPDATE_MISSING,
                strategy == UpdateMissing.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                Count.MISSING,
                update,
                null,
                null,
                StepOutcome.NO_ROW));
    }

    /** The step's new key is taken. {@code moving} is the row that changes its key, if there is one. */
    private void conflict(Step step, RowWrite attempted, Image occupant, @Nullable Image moving) {
        Binding binding = step.binding();
        EntityOptions options = binding.options();
        InsertConflictStrategy strategy = step.rules().insertConflict();
        contested.add(step.entity());
        if (strategy != InsertConflictStrategy.UPSERT
                || options.recordOverwrites()
                || options.softDeletes()
                || step.rules().sparesSkipped()
                || moving != null) {
            planned.requireCertain(binding, step.newKey());
        }
        if (binding.softDeletes().marks(occupant)) {
            overwrite(step, occupant, moving, true);
            count(step, moving == null ? Count.INSERTED : Count.UPDATED);
        } else if (step.rules().sparesSkipped() && planned.wasSkipped(step.newKey())) {
            count(step, Count.SKIPPED);
        } else if (strategy != InsertConflictStrategy.UPSERT) {
            decide(new StepOutcome(
                    step,
                    StepOutcome.duplicateKind(step),
                    strategy == InsertConflictStrategy.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                    Count.SKIPPED,
                    attempted,
                    occupant,
                    binding.constraints().keyIndex(),
                    null));
        } else if (isProtected(step, attempted, occupant, step.newKey())) {
            return;
        } else if (options.recordOverwrites() && !step.rules().sparesSkipped()) {
            overwrite(step, occupant, moving, false);
            decide(new StepOutcome(
                    step,
                    StepOutcome.duplicateKind(step),
                    Resolution.OVERWRITTEN,
                    Count.OVERWRITTEN,
                    attempted,
                    occupant,
                    binding.constraints().keyIndex(),
                    null));
        } else {
            overwrite(step, occupant, moving, false);
            count(step, Count.OVERWRITTEN);
        }
    }

    private void overwrite(Step step, Image occupant, @Nullable Image moving, boolean revives) {
        Binding binding = step.binding();
        Image after = requireNonNull(step.after());
        if (moving != null) {
            if (!binding.constraints().cascades(moving, null).isEmpty()) {
                decide(StepOutcome.error(
                        step,
                        null,
                        "the key is taken, and removing the row with the old key "
                                + Values.show(binding.key().toMap(moving))
                                + " would cascade to its children. Remove the row that has the new key"));
            }
            if (!step.complete()) {
                planned.requireCertain(binding, step.oldKey());
                if (!moving.knows(binding.carried().positions())) {
                    throw new Failure.Signal(new Failure.Unsure());
                }
                after = moving.only(binding.table(), binding.carried().positions())
                        .merge(after);
            }
            emit(RowWrite.delete(binding, moving));
        }
        for (Constraints.Unique unique : binding.constraints().uniques()) {
            releasesUnforeseen |= !unique.index().plain()
                    || !occupant.keeps(after, unique.columns().positions());
        }
        emit(RowWrite.update(
                binding,
                occupant.merge(after.only(binding.table(), binding.key().positions())),
                after,
                true,
                revives));
    }

    private void delete(Step step) {
        Image row = current(step);
        Image known = row != null ? row : requireNonNull(step.before());
        RowWrite delete = step.after() == null
                ? RowWrite.delete(step.binding(), known)
                : RowWrite.update(step.binding(), known, step.after(), false, false);
        if (isProtected(step, delete, row)) {
            return;
        }
        if (step.cascaded()) {
            write(step, delete.lenient(), Count.DELETED);
        } else if (row != null) {
            write(step, delete, Count.DELETED);
        } else {
            contested.add(step.entity());
            planned.requireCertain(step.binding(), step.oldKey());
            DeleteMissing strategy = step.rules().deleteMissing();
            if (strategy == DeleteMissing.IGNORE) {
                count(step, Count.MISSING);
            } else {
                decide(new StepOutcome(
                        step,
                        Kind.DELETE_MISSING,
                        strategy == DeleteMissing.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                        Count.MISSING,
                        delete,
                        null,
                        null,
                        StepOutcome.NO_ROW));
            }
        }
    }

    private void truncate(Step step) {
        RowWrite truncate = RowWrite.truncate(step.binding(), requireNonNull(step.before()), step.after());
        OnTruncate choice = step.binding().options().onTruncate();
        if (choice == OnTruncate.APPLY) {
            write(step, truncate, Count.TRUNCATED);
        } else {
            decide(new StepOutcome(
                    step,
                    Kind.ERROR,
                    choice == OnTruncate.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                    Count.DISCARDED,
                    truncate,
                    null,
                    null,
                    "the source table was truncated, and onTruncate is " + choice));
        }
    }

    /** The row that an update or a delete is about; null if it is missing. */
    private @Nullable Image current(Step step) {
        Binding binding = step.binding();
        Image before = requireNonNull(step.before());
        if (binding.key().isEmpty()) {
            return assumeRows ? before : null;
        }
        // The target's row need not hold what the source's did, so only the key is taken on trust.
        Image key = before.only(binding.table(), binding.key().positions());
        Image row = planned.row(binding, step.oldKey(), key);
        return row == null || row == key ? row : row.merge(key);
    }

    private boolean isProtected(Step step, RowWrite attempted, @Nullable Image row) {
        return row != null && isProtected(step, attempted, row, step.oldKey());
    }

    /** Records the change instead, if it would reach a row that SKIP kept and that {@code protectSkipped} guards. */
    private boolean isProtected(Step step, RowWrite attempted, Image row, @Nullable Key key) {
        if (step.change().operation() == Operation.INSERT
                || !step.binding().options().protectSkipped()
                || !planned.wasSkipped(key)) {
            return false;
        }
        planned.requireCertain(step.binding(), key);
        decide(new StepOutcome(
                step,
                Kind.UPDATE_EXISTS,
                Resolution.SKIPPED,
                Count.DISCARDED,
                attempted,
                row,
                null,
                "the row is protected, since its duplicate was skipped"));
        return true;
    }

    private void write(Step step, RowWrite op, Count count) {
        if (op.idle()) {
            // No statement would notice that the row is missing.
            planned.requireCertain(step.binding(), step.oldKey());
        }
        emit(op);
        count(step, count);
    }

    private void emit(RowWrite op) {
        if (!op.idle()) {
            ops.add(op);
            planned.write(op);
        }
    }

    private void count(Step step, Count count) {
        counted.add(step);
        counts.add(count);
    }

    private void decide(StepOutcome verdict) {
        if (verdict.stops()) {
            throw new Failure.Signal(new Failure.Halted(verdict));
        }
        if (verdict.resolution() == Resolution.SKIPPED
                && (verdict.kind() == Kind.INSERT_EXISTS || verdict.kind() == Kind.UPDATE_EXISTS)) {
            planned.skip(
                    verdict.step().change().operation() == Operation.DELETE
                            ? verdict.step().oldKey()
                            : verdict.step().newKey());
            contested.add(verdict.step().entity());
        }
        verdicts.add(verdict);
    }

    List<RowWrite> ops() {
        return ops;
    }

    List<StepOutcome> verdicts() {
        return verdicts;
    }

    /** The entities for which the target was not as their changes expect. */
    Set<String> contested() {
        return contested;
    }

    /** See {@link Applier#releasedUnforeseen}. */
    boolean releasesUnforeseen() {
        return releasesUnforeseen;
    }

    /** Counts the steps that have no verdict. */
    void countInto(OutcomeCounts tally) {
        for (int i = 0; i < counted.size(); i++) {
            tally.count(counted.get(i).entity(), counts.get(i));
        }
    }
}
