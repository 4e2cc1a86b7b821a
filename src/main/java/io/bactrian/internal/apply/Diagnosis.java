package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Columns;
import io.bactrian.internal.mapping.Constraints;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what it means that the target would not take one step. Only a look-up proves a duplicate to be this row's. */
final class Diagnosis {
    private final Session session;

    Diagnosis(Session session) {
        this.session = session;
    }

    StepOutcome of(Step step, Failure failure) {
        if (failure instanceof Failure.Halted halted) {
            return halted.outcome();
        } else if (failure instanceof Failure.Missed missed) {
            return StepOutcome.error(
                    step,
                    missed.op(),
                    "the row exists, but the target changed none (" + StepOutcome.NO_ROW
                            + "). A policy may hide it, or an identity column holds another value");
        } else if (failure instanceof Failure.Refused refused) {
            RowWrite op = refused.op();
            return (op != null && op.after() != null && refused.refusal().isDuplicate()
                            ? collision(step, op, refused.refusal())
                            : Optional.<StepOutcome>empty())
                    .orElseGet(
                            () -> StepOutcome.error(step, op, refused.refusal().getMessage()));
        }
        throw new IllegalStateException("One step that was looked up is always certain: " + step.change());
    }

    /** A trigger's duplicate in another table has the same code, and on some targets the same words. */
    private Optional<StepOutcome> collision(Step step, RowWrite op, RefusalException refusal) {
        Binding binding = step.binding();
        Image before = op.before();
        Image row = before == null ? requireNonNull(op.after()) : before.merge(requireNonNull(op.after()));
        for (Constraints.Unique unique : binding.constraints().uniques()) {
            Columns columns = unique.columns();
            Key value = columns.key(row);
            if (!unique.index().plain() || !row.knows(columns.positions())) {
                if (refusal.index().filter(unique.index().name()::equals).isPresent()) {
                    return Optional.of(StepOutcome.collision(step, op, null, unique.index(), refusal.getMessage()));
                }
            } else if (value != null) {
                LookedUpRows lookedUp = new LookedUpRows(session);
                lookedUp.look(binding, columns, Map.of(value, row), true);
                Image holder = lookedUp.row(value);
                if (holder != null && !isOwn(step, binding.key().key(holder))) {
                    return Optional.of(StepOutcome.collision(step, op, holder, unique.index(), refusal.getMessage()));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isOwn(Step step, @Nullable Key holder) {
        return holder != null
                && step.binding().constraints().keyIndex() != null
                && (holder.equals(step.oldKey()) || holder.equals(step.newKey()));
    }
}
