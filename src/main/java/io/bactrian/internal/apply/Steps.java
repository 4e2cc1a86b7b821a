package io.bactrian.internal.apply;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.UnfitException;
import io.bactrian.internal.options.EntityOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one write's changes into steps, in order. It knows what only the order tells: indexes, and cascades. */
final class Steps {
    private final Bindings bindings;
    private final Map<String, int[]> indexes = new HashMap<>();
    private final Set<String> cascadedInto = new HashSet<>();
    private long sequence = -1;

    Steps(Bindings bindings) {
        this.bindings = bindings;
    }

    Step next(Change change, long transaction, Rules rules) {
        if (transaction != sequence) {
            sequence = transaction;
            cascadedInto.clear();
        }
        Binding binding = bindings.get(change.shape());
        int index = indexes.computeIfAbsent(change.entity(), unused -> new int[1])[0]++;
        Image after = null;
        String fault = null;
        try {
            after = binding.after(change);
        } catch (UnfitException e) {
            fault = e.getMessage();
        }
        Image before = binding.before(change, after);
        Step step = new Step(
                change,
                transaction,
                index,
                binding,
                rules,
                before,
                after,
                binding.key().key(before),
                binding.key().key(after),
                cascadedInto.contains(binding.table().id()),
                fault != null || before == null ? fault : fault(change, binding, before));
        cascadedInto.addAll(binding.constraints().cascades(before, after));
        return step;
    }

    private @Nullable String fault(Change change, Binding binding, Image before) {
        if (change.operation() == Operation.TRUNCATE) {
            List<Shape> others = bindings.sharing(change.shape());
            boolean applies = binding.options().onTruncate() == EntityOptions.OnTruncate.APPLY;
            return !applies
                            || others.isEmpty()
                            || (!binding.constants().isEmpty()
                                    && others.stream()
                                            .noneMatch(other -> bindings.options(other)
                                                    .constants()
                                                    .equals(binding.options().constants())))
                    ? null
                    : "it shares " + binding.table().id() + " with "
                            + others.get(0).entity() + ", and no constant tells their rows apart";
        } else if (binding.key().isEmpty()
                ? change.before() == null
                : binding.key().key(before) == null) {
            return "the source did not send what identifies the row, or part of its key is NULL. Have the source log whole rows"
                    + " (on PostgreSQL, REPLICA IDENTITY FULL), or set keyColumns";
        }
        return null;
    }
}
