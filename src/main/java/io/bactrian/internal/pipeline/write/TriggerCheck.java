package io.bactrian.internal.pipeline.write;

import io.bactrian.Shape;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.TriggerPolicy;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import java.util.Optional;

/** Stops an entity before a row of it meets a trigger that must not run, or warns where that may have happened. */
final class TriggerCheck {
    private TriggerCheck() {}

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
        Optional<String> warning = policy.unmet()
                .map(released -> "Its rows may be changed a second time: " + released.advice())
                .or(policy::uncertainty);
        if (warning.isPresent() && entity.doubt == null) {
            EntityCommands.doubt(pending, pending.edit(entity.name()), warning.get());
        }
    }
}
