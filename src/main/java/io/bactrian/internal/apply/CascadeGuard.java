package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.KeyEnd;
import io.bactrian.internal.mapping.ReactionPlan.Cascade;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks ahead of the cascades that cannot be switched off. One that the source did not run is refused while it has a child
 * to change. One that the source should have run too must be followed by a change of the child's table.
 */
final class CascadeGuard {
    /** A cascade that changed rows, whose echo has yet to come. */
    private record Debt(Step step, ForeignKey key) {
        boolean isPaid() {
            return requireNonNull(step.linkage()).transaction().changesAfter(key.child(), step.number());
        }
    }

    private final Reactions reactions;
    private final List<Debt> debts = new ArrayList<>();
    private final List<Debt> attempted = new ArrayList<>();

    CascadeGuard(Reactions reactions) {
        this.reactions = reactions;
    }

    /** Whether a row needs {@link #inspect}. */
    static boolean concerns(RowWrite op) {
        return op.step() != null
                && !op.form().suspended()
                && op.binding().constraints().referrers().stream().anyMatch(end -> judge(op, end) != Cascade.WANTED);
    }

    private static Cascade judge(RowWrite op, KeyEnd end) {
        Step step = op.step();
        return step != null && end.isWithdrawn(op.before(), op.after())
                ? op.binding().reactions().cascade(end, step.change(), op.after() == null)
                : Cascade.WANTED;
    }

    /** Call it right before some rows of one form are written, none of which depends on another. */
    void inspect(List<RowWrite> ops) {
        Binding binding = ops.get(0).binding();
        for (KeyEnd end : binding.constraints().referrers()) {
            List<RowWrite> cascading = ops.stream()
                    .filter(op -> judge(op, end) != Cascade.WANTED)
                    .filter(op -> isTruncate(op) || end.columns().key(op.before()) != null)
                    .toList();
            List<Boolean> children = cascading.isEmpty() ? List.of() : children(cascading, end);
            for (int i = 0; i < cascading.size(); i++) {
                RowWrite op = cascading.get(i);
                if (children.get(i) && judge(op, end) == Cascade.WRONG) {
                    String objection = binding.reactions().objection(end, op.after() == null);
                    throw new Failure.Signal(new Failure.Refused(
                            op,
                            RefusalException.other(
                                    error(binding, end.key(), objection),
                                    null,
                                    end.key().child())));
                } else if (children.get(i)) {
                    attempted.add(new Debt(requireNonNull(op.step()), end.key()));
                }
            }
        }
    }

    private static boolean isTruncate(RowWrite op) {
        return requireNonNull(op.step()).change().operation() == Operation.TRUNCATE;
    }

    private List<Boolean> children(List<RowWrite> ops, KeyEnd end) {
        ForeignKey key = end.key();
        if (isTruncate(ops.get(0))) {
            // In a shared table, the children may be another entity's.
            boolean any = !key.child().equals(key.parent())
                    && ops.get(0).binding().constants().isEmpty()
                    && reactions.anyChild(key, false).isPresent();
            return Collections.nCopies(ops.size(), any);
        }
        return reactions.children(
                key,
                end.columns().list(),
                ops.stream()
                        .map(op ->
                                requireNonNull(op.before()).values(end.columns().positions()))
                        .toList());
    }

    private static String error(Binding binding, ForeignKey key, @Nullable String objection) {
        return "the foreign key " + key.name() + " would cascade to rows of " + key.child() + ", and "
                + (objection != null ? objection : "the source's did not")
                + binding.reactions().hint();
    }

    /** Ends an attempt, whose rows stay if it {@code succeeded}. */
    void end(boolean succeeded) {
        if (succeeded) {
            for (Debt debt : attempted) {
                // What pays the later of a transaction's debts pays the earlier too.
                debts.removeIf(
                        earlier -> earlier.step.sequence() == debt.step.sequence() && earlier.key.equals(debt.key));
                if (!debt.isPaid()) {
                    debts.add(debt);
                }
            }
        }
        attempted.clear();
    }

    /** The cascades that have had no echo by the end of their transaction. It forgets them all. */
    List<Violation> conclude() {
        List<Violation> found = debts.stream()
                .filter(debt -> !debt.isPaid())
                .map(debt -> new Violation(debt.step, error(debt.step.binding(), debt.key, null), true))
                .toList();
        debts.clear();
        return found;
    }
}
