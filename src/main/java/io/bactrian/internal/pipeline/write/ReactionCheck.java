package io.bactrian.internal.pipeline.write;

import io.bactrian.Shape;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.TriggerPolicy;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions.TargetTriggers;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import java.util.List;
import java.util.Optional;

/**
 * Stops an entity before a row of it meets a trigger that must not run. It warns where one may run unseen, and of two-way
 * settings that cannot converge.
 */
final class ReactionCheck {
    /** Set while the entity is written with no trigger known that must not run. */
    private static final String ORDINARY = "triggers.ordinary";

    private ReactionCheck() {}

    /** {@code sequence} is that of the first transaction in which the binding is about to be written. */
    static void enforce(String target, PendingState pending, Binding binding, long sequence) {
        Shape shape = binding.shape();
        UnfitException unmet = binding.reactions().unmet();
        if (unmet != null) {
            throw new StopException(
                    shape,
                    sequence,
                    "Cannot write " + shape.entity() + " on \"" + target + "\": " + unmet.reason() + ".",
                    unmet.remedy() + ". Then resume.",
                    null);
        }
        TriggerPolicy policy = binding.reactions().triggers();
        Entity entity = pending.entity(shape.entity());
        if (policy.allowsOrdinary() != entity.facts.containsKey(ORDINARY)) {
            pending.edit(entity.name()).fact(ORDINARY, policy.allowsOrdinary() ? "true" : null);
            if (!policy.allowsOrdinary() && policy.allowsSuspended() && policy.option() == TargetTriggers.AUTO) {
                EntityCommands.doubt(
                        pending,
                        pending.edit(entity.name()),
                        "Both its tables have gained a trigger. It no longer runs on "
                                + binding.table().id()
                                + ", but may have for the last rows before it was noticed. Run verify.");
            }
        }
        Optional<String> warning = policy.unmet()
                .map(released -> "Its rows may be changed a second time: " + released.advice())
                .or(policy::uncertainty)
                .or(() -> binding.direction().divergence(binding.options(), List.of()));
        if (warning.isPresent() && entity.doubt == null) {
            EntityCommands.doubt(pending, pending.edit(entity.name()), warning.get());
        }
    }

    /**
     * A row that the target's application deletes during a snapshot may be put back by it. The delete reaches the source
     * through the opposite pipeline, and so does not return. Call it once a snapshot's write is counted.
     */
    static void doubtRevivedRows(PendingState pending, Entity before, Binding binding) {
        int inserted = Count.INSERTED.ordinal();
        if (binding.direction().hasOpposite()
                && pending.entity(before.name()).counts[inserted] > before.counts[inserted]) {
            EntityCommands.doubt(
                    pending,
                    pending.edit(before.name()),
                    "Its snapshot has added rows to a table that is replicated the other way too, and may have put back"
                            + " some that were deleted there meanwhile. Verify it once the snapshot is complete.");
        }
    }
}
