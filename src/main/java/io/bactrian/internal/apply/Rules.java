package io.bactrian.internal.apply;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.DeleteMissing;
import io.bactrian.internal.options.EntityOptions.UpdateMissing;

/**
 * The strategies in force for one entity in one transaction.
 *
 * @param discard whether a row that would stop the entity is recorded and dropped instead
 * @param sparesSkipped whether an insert leaves a row alone whose duplicate was once skipped, as a reload does
 */
public record Rules(
        InsertConflictStrategy insertConflict,
        UpdateMissing updateMissing,
        DeleteMissing deleteMissing,
        boolean discard,
        boolean sparesSkipped) {

    /** How a resume gets past the blocking transaction. */
    public enum Once {
        SKIP,
        UPSERT,
        DISCARD
    }

    public static Rules of(EntityOptions options, InsertConflictStrategy insertConflict) {
        return new Rules(
                insertConflict, options.updateMissingStrategy(), options.deleteMissingStrategy(), false, false);
    }

    /** For a reload's rows, and with {@code discard} for the changes before them, which the reload supersedes. */
    public static Rules reload(boolean discard) {
        return new Rules(InsertConflictStrategy.UPSERT, UpdateMissing.INSERT, DeleteMissing.IGNORE, discard, true);
    }

    /** These rules as a resume bends them. A missing row that would stop the entity goes the same way as a duplicate. */
    public Rules with(Once once) {
        boolean skip = once == Once.SKIP;
        return once == Once.DISCARD
                ? new Rules(insertConflict, updateMissing, deleteMissing, true, sparesSkipped)
                : new Rules(
                        skip ? InsertConflictStrategy.SKIP : InsertConflictStrategy.UPSERT,
                        updateMissing != UpdateMissing.FAIL
                                ? updateMissing
                                : skip ? UpdateMissing.SKIP : UpdateMissing.INSERT,
                        deleteMissing != DeleteMissing.FAIL
                                ? deleteMissing
                                : skip ? DeleteMissing.SKIP : DeleteMissing.IGNORE,
                        discard,
                        sparesSkipped);
    }
}
