package io.bactrian.internal.apply;

import io.bactrian.spi.RefusalException;
import org.jspecify.annotations.Nullable;

/** Why an attempt at some steps was taken back. For several steps it is a hint; only for one is it about that step. */
sealed interface Failure {
    /** The plan cannot be made from what is known: keys must be looked up, or fewer steps planned at once. */
    record Unsure() implements Failure {}

    /** The strategy says to stop. */
    record Halted(StepOutcome outcome) implements Failure {}

    /** An update or delete found no row where the plan expected one. */
    record Missed(RowWrite op) implements Failure {}

    /** {@code op} is null if it was the look-up that the target refused. */
    record Refused(@Nullable RowWrite op, RefusalException refusal) implements Failure {}

    /** Carries a failure out of the planner. */
    final class Signal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Failure failure;

        Signal(Failure failure) {
            super(null, null, false, false);
            this.failure = failure;
        }
    }
}
