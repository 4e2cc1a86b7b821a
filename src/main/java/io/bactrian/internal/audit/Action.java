package io.bactrian.internal.audit;

import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Kind;
import io.bactrian.spi.ExceptionRecord.Resolution;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The ways in which an operator closes an exception record. */
public enum Action {
    /** Takes the incoming change after all. */
    APPLY(Resolution.APPLIED),
    /** Restores the row that was overwritten or removed. */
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
            case REMOVED -> record.key().isEmpty() ? List.of(DISMISS) : List.of(UNDO, DISMISS);
            case STOPPED -> List.of(DISMISS);
            case DISCARDED, APPLIED, UNDONE, DISMISSED, RESUMED -> List.of();
        };
    }

    /** The open resolutions of which a record may allow it. */
    public Set<Resolution> closes() {
        return switch (this) {
            case APPLY -> EnumSet.of(Resolution.SKIPPED);
            case UNDO -> EnumSet.of(Resolution.OVERWRITTEN, Resolution.REMOVED);
            case DISMISS ->
                EnumSet.of(Resolution.SKIPPED, Resolution.OVERWRITTEN, Resolution.REMOVED, Resolution.STOPPED);
        };
    }

    /** Why a record does not allow it; nothing if it does. */
    Optional<String> obstacle(ExceptionRecord record) {
        List<Action> allowed = allowed(record);
        if (allowed.contains(this)) {
            return Optional.empty();
        } else if (allowed.isEmpty()) {
            return Optional.of("it is closed, as " + record.resolution() + ".");
        }
        return Optional.of("it is " + record.resolution() + ", and allows "
                + allowed.stream().map(Action::word).collect(Collectors.joining(" and "))
                + (record.resolution() == Resolution.STOPPED ? ". To write the row, resume the entity." : "."));
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
