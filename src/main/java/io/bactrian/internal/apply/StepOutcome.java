package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.UniqueIndex;
import org.jspecify.annotations.Nullable;

/**
 * What became of a step that was not simply applied.
 *
 * @param op the write that met the conflict or the refusal, if it came to one
 * @param existing the target's row, as it was before the step
 * @param index the unique index that the step collided on
 * @param error the target's words, or ours where it has none; null for those of a duplicate on {@code index}
 */
record StepOutcome(
        Step step,
        ExceptionRecord.Kind kind,
        ExceptionRecord.Resolution resolution,
        Count count,
        @Nullable RowWrite op,
        @Nullable Image existing,
        @Nullable UniqueIndex index,
        @Nullable String error) {

    static final String NO_ROW = "0 rows affected";
    static final String MEND_OR_DISCARD = "Mend the cause and resume, or resume once with DISCARD.";

    /** A stop for a reason other than a strategy. */
    static StepOutcome error(Step step, @Nullable RowWrite op, String error) {
        return new StepOutcome(
                step,
                ExceptionRecord.Kind.ERROR,
                ExceptionRecord.Resolution.STOPPED,
                Count.DISCARDED,
                op,
                null,
                null,
                error);
    }

    /** A collision on an index other than the key's: SKIP skips it, and the other strategies have no row to overwrite. */
    static StepOutcome collision(
            Step step, RowWrite op, @Nullable Image existing, UniqueIndex index, @Nullable String error) {
        boolean skip = step.rules().insertConflict() == InsertConflictStrategy.SKIP;
        return new StepOutcome(
                step,
                duplicateKind(step),
                skip ? ExceptionRecord.Resolution.SKIPPED : ExceptionRecord.Resolution.STOPPED,
                Count.SKIPPED,
                op,
                existing,
                index,
                error);
    }

    static ExceptionRecord.Kind duplicateKind(Step step) {
        return step.change().operation() == Operation.INSERT
                ? ExceptionRecord.Kind.INSERT_EXISTS
                : ExceptionRecord.Kind.UPDATE_EXISTS;
    }

    boolean stops() {
        return resolution == ExceptionRecord.Resolution.STOPPED;
    }

    StepOutcome withExisting(Image row) {
        return new StepOutcome(step, kind, resolution, count, op, row, index, error);
    }

    StepOutcome discarded() {
        return new StepOutcome(
                step, kind, ExceptionRecord.Resolution.DISCARDED, Count.DISCARDED, op, existing, index, error);
    }

    /** Whether it collided on an index other than the key's. */
    boolean secondary() {
        return index != null && !index.equals(step.binding().constraints().keyIndex());
    }

    /** The stop of the step's entity, for an outcome that {@link #stops}. */
    StopException stop(String target, ExceptionRecord record) {
        return new StopException(
                step.change().shape(), step.sequence(), reason(target, record.error()), remedy(), record);
    }

    private String reason(String target, String words) {
        String key = step.key().isEmpty() ? "a row" : "key " + Values.show(step.key());
        String place = step.entity() + " on \"" + target + "\": ";
        String action =
                switch (step.change().operation()) {
                    case INSERT -> "Cannot insert into " + place;
                    case UPDATE -> "Cannot update " + place;
                    case DELETE -> "Cannot delete from " + place;
                    case TRUNCATE -> "Cannot truncate " + place;
                };
        return action
                + switch (kind) {
                    case INSERT_EXISTS, UPDATE_EXISTS ->
                        secondary()
                                ? key + " collides with another row on the unique index "
                                        + requireNonNull(index).name() + " (" + words + ")."
                                : key + " exists and the strategy is FAIL (" + words + ").";
                    case UPDATE_MISSING, DELETE_MISSING ->
                        key + " is missing and " + (kind == ExceptionRecord.Kind.UPDATE_MISSING ? "update" : "delete")
                                + "MissingStrategy is FAIL (" + words + ").";
                    default ->
                        (step.change().operation() == Operation.TRUNCATE ? "" : key + " was refused: ")
                                + Values.sentence(words);
                };
    }

    private String remedy() {
        return switch (kind) {
            case INSERT_EXISTS, UPDATE_EXISTS ->
                secondary()
                        ? "Change or remove that row and resume, or resume once with SKIP."
                        : "Remove that row and resume, or resume once with SKIP or UPSERT.";
            case UPDATE_MISSING, DELETE_MISSING -> "Restore that row and resume, or resume once with SKIP or UPSERT.";
            default -> MEND_OR_DISCARD;
        };
    }
}
