package io.bactrian.internal.audit;

import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.util.List;
import java.util.Locale;

/** The ways in which an operator closes an exception record. */
public enum Action {
    /** Takes the incoming change after all. */
    APPLY(Resolution.APPLIED),
    /** Restores the row that was overwritten. */
    UNDO(Resolution.UNDONE),
    /** Leaves the row as it is. */
    DISMISS(Resolution.DISMISSED);

    final Resolution resolution;

    Action(Resolution resolution) {
        this.resolution = resolution;
    }

    /** Those that a record allows. A closed one allows none. */
    public static List<Action> allowed(ExceptionRecord record) {
        return switch (record.resolution()) {
            case SKIPPED ->
                record.kind() == Kind.ERROR
                                || record.kind() == Kind.DELETE_MISSING
                                || record.key().isEmpty()
                        ? List.of(DISMISS)
                        : List.of(APPLY, DISMISS);
            case OVERWRITTEN -> List.of(UNDO, DISMISS);
            case STOPPED -> List.of(DISMISS);
            default -> List.of();
        };
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
