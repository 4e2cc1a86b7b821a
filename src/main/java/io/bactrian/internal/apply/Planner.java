package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.CascadeEchoes.Match;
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
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The strategies, for every target and mode. It takes steps one at a time and decides what each writes and records,
 * without touching the target. Where it must stop, or cannot be sure, it throws a {@link Failure.Signal}.
 */
final class Planner {
    private final PlannedRows planned;
    private final RowComparison comparison;
    private final boolean assumeRows;
    private final Plan plan;

    /** {@code assumeRows}: whether a row that cannot be looked up, for lack of a key, is taken to exist. */
    Planner(LookedUpRows lookedUp, RowComparison comparison, boolean assumeRows) {
        this.comparison = comparison;
        this.planned = new PlannedRows(lookedUp);
        this.assumeRows = assumeRows;
        this.plan = new Plan(planned, comparison);
    }

    Plan plan(List<Step> steps) {
        steps.forEach(this::plan);
        return plan;
    }

    private void plan(Step step) {
        if (step.fault() != null) {
            plan.decide(StepOutcome.error(step, null, step.fault()));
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
                plan.decide(StepOutcome.collision(step, insert, holder, unique.index(), null));
                return;
            }
        }
        write(step, insert, Count.INSERTED);
    }

    /** The row that holds the step's new key. Where the target enforces no key, only a reload looks for one. */
    private @Nullable Image occupant(Step step) {
        return step.binding().constraints().keyIndex() == null && !step.rules().sparesSkipped()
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
        if (binding.key().isEmpty() && (step.echo() == Match.AMBIGUOUS || (row == null && mayBeEcho(step)))) {
            plan.decide(StepOutcome.error(
                    step,
                    update,
                    "the target's own cascade has changed rows of this table, which has no key to tell them apart"
                            + binding.reactions().hint()));
        } else if (occupant != null && step.cascaded() && (row == null || step.echo() != Match.NONE)) {
            write(step, RowWrite.update(binding, occupant, after, step.complete(), false), Count.UPDATED);
        } else if (row == null) {
            updateMissing(step, update);
        } else if (loses(step, update, row, step.oldKey())) {
            return;
        } else if (occupant != null) {
            conflict(step, update, occupant, row);
        } else {
            write(step, unlessOvertaken(update), Count.UPDATED);
        }
    }

    /** Whether an update changes a reference after a cascade, which may have changed it already. */
    private static boolean mayBeEcho(Step step) {
        return step.cascaded()
                && (step.echo() != Match.NONE
                        || step.binding().constraints().references().stream()
                                .anyMatch(end -> end.isWithdrawn(step.before(), step.after())));
    }

    /** Records the change instead, if {@code versionColumn} says that the target's row stays. */
    private boolean loses(Step step, RowWrite attempted, Image row, @Nullable Key key) {
        Binding binding = step.binding();
        if (binding.version() < 0) {
            return false;
        }
        planned.requireLookUp(binding);
        if (!row.knows(binding.version())) {
            throw new Failure.Signal(new Failure.Unsure());
        } else if (!comparison.loses(binding, requireNonNull(step.after()), row)) {
            return false;
        }
        StepOutcome outcome = new StepOutcome(
                step,
                StepOutcome.duplicateKind(step),
                Resolution.SKIPPED,
                Count.SKIPPED,
                attempted,
                row,
                null,
                "the target's row wins by versionColumn");
        plan.lose(outcome, plan.read(binding, row, key));
        return true;
    }

    /** An update that finds no row if another writer has changed the version since it was looked up. */
    private RowWrite unlessOvertaken(RowWrite update) {
        int version = update.binding().version();
        return version < 0 || update.idle() || comparison.session().detectsLostUpdates()
                ? update
                : update.provided(version);
    }

    private void updateMissing(Step step, RowWrite update) {
        plan.contest(step);
        boolean entering = step.binding().options().mapping().mayLackRow(step.change());
        UpdateMissing strategy = entering ? UpdateMissing.INSERT : step.rules().updateMissing();
        if (strategy == UpdateMissing.INSERT && step.complete() && !step.hidesKeyChange()) {
            insert(step);
            return;
        }
        planned.requireCertain(step.binding(), step.oldKey());
        if (strategy == UpdateMissing.INSERT && step.complete()) {
            plan.decide(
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
            plan.decide(StepOutcome.error(
                    step,
                    update,
                    "the row is missing, and the update cannot become an insert, since the source did not send "
                            + lacking + ". Restore the row, or reload the entity"
                            + (entering
                                    ? ". So that a row can enter the where filter, have the source log whole rows (on PostgreSQL, REPLICA IDENTITY FULL)"
                                    : "")));
        }
        plan.decide(new StepOutcome(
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
        boolean reloads = step.rules().sparesSkipped();
        plan.contest(step);
        if (strategy == InsertConflictStrategy.FAIL
                || options.softDeletes()
                || moving != null
                || (reloads && options.recordOverwrites())) {
            planned.requireCertain(binding, step.newKey());
        } else if (strategy == InsertConflictStrategy.SKIP || options.recordOverwrites() || reloads) {
            planned.requireLookUp(binding);
        }
        boolean versioned = binding.version() >= 0 && strategy == InsertConflictStrategy.UPSERT;
        if (versioned && loses(step, attempted, occupant, step.newKey())) {
            return;
        } else if (binding.softDeletes().marks(occupant)) {
            overwrite(step, occupant, moving, true);
            plan.count(step, moving == null ? Count.INSERTED : Count.UPDATED);
        } else if (reloads && !versioned && planned.wasSkipped(step.newKey())) {
            return;
        } else if (strategy != InsertConflictStrategy.UPSERT) {
            recordDuplicate(
                    step,
                    strategy == InsertConflictStrategy.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                    attempted,
                    occupant);
        } else if (isProtected(step, attempted, occupant, step.newKey())) {
            return;
        } else if (options.recordOverwrites()
                && (!reloads || comparison.differs(binding, occupant, requireNonNull(step.after())))) {
            recordDuplicate(step, Resolution.OVERWRITTEN, attempted, occupant);
            overwrite(step, occupant, moving, false);
        } else {
            overwrite(step, occupant, moving, false);
            plan.count(step, step.overwritten());
        }
    }

    /** A row that this plan has written is read back for the record, since the target adds its defaults to it. */
    private void recordDuplicate(Step step, Resolution resolution, RowWrite attempted, Image occupant) {
        Binding binding = step.binding();
        plan.decide(
                new StepOutcome(
                        step,
                        StepOutcome.duplicateKind(step),
                        resolution,
                        resolution == Resolution.OVERWRITTEN ? step.overwritten() : Count.SKIPPED,
                        attempted,
                        occupant,
                        binding.constraints().keyIndex(),
                        step.rules().sparesSkipped() ? "a reload found other values than the source's" : null),
                planned.wasWritten(step.newKey()) ? plan.read(binding, occupant, step.newKey()) : null);
    }

    private void overwrite(Step step, Image occupant, @Nullable Image moving, boolean revives) {
        Binding binding = step.binding();
        Image after = requireNonNull(step.after());
        if (moving != null) {
            if (!step.suspended()
                    && !binding.constraints().cascades(moving, null).isEmpty()) {
                plan.decide(StepOutcome.error(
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
            plan.emit(step, RowWrite.delete(binding, moving));
        }
        for (Constraints.Unique unique : binding.constraints().uniques()) {
            plan.releasesUnforeseen |= !unique.index().plain()
                    || !occupant.keeps(after, unique.columns().positions());
        }
        plan.emit(
                step,
                unlessOvertaken(RowWrite.update(
                        binding,
                        occupant.merge(after.only(binding.table(), binding.key().positions())),
                        after,
                        true,
                        revives)));
    }

    private void delete(Step step) {
        Image row = current(step);
        Image known = row != null ? row : requireNonNull(step.before());
        RowWrite delete = step.after() == null
                ? RowWrite.delete(step.binding(), known)
                : RowWrite.update(step.binding(), known, step.after(), false, false);
        if (step.removesStaleRow()) {
            removeStaleRow(step, delete, row);
            return;
        } else if (isProtected(step, delete, row)) {
            return;
        }
        if (step.cascaded()) {
            write(step, delete.lenient(), Count.DELETED);
        } else if (row != null) {
            write(step, delete, Count.DELETED);
        } else {
            plan.contest(step);
            planned.requireCertain(step.binding(), step.oldKey());
            DeleteMissing strategy = step.rules().deleteMissing();
            if (step.binding().options().mapping().mayLackRow(step.change())) {
                return;
            } else if (strategy == DeleteMissing.IGNORE) {
                plan.count(step, Count.MISSING);
            } else {
                plan.decide(new StepOutcome(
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

    /** The record holds the whole row, so that the removal can be undone. */
    private void removeStaleRow(Step step, RowWrite delete, @Nullable Image row) {
        planned.requireCertain(step.binding(), step.oldKey());
        if (row != null) {
            plan.emit(step, delete);
            plan.decide(new StepOutcome(
                    step,
                    Kind.STALE_ROW,
                    Resolution.REMOVED,
                    Count.DELETED,
                    delete,
                    row,
                    null,
                    "a reload found that the source has no such row"));
        }
    }

    private void truncate(Step step) {
        RowWrite truncate = RowWrite.truncate(step.binding(), requireNonNull(step.before()), step.after());
        OnTruncate choice = step.binding().options().onTruncate();
        if (choice == OnTruncate.APPLY) {
            write(step, truncate, Count.TRUNCATED);
        } else {
            plan.decide(new StepOutcome(
                    step,
                    Kind.ERROR,
                    choice == OnTruncate.SKIP ? Resolution.SKIPPED : Resolution.STOPPED,
                    Count.DISCARDED,
                    truncate,
                    null,
                    null,
                    TruncateRules.declined(step.binding().options()).orElseThrow()));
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
        plan.decide(new StepOutcome(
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
        plan.emit(step, op);
        plan.count(step, count);
    }
}
