package io.bactrian.internal.apply;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.apply.CascadeEchoes.Match;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.KeyEnd;
import io.bactrian.internal.mapping.UnfitException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns one write's changes into steps, in order. It knows what only the order tells: numbers, and cascades. */
final class Steps {
    private final Bindings bindings;
    private final Hints hints;
    private final Map<String, int[]> indexes = new HashMap<>();
    private @Nullable CascadeEchoes echoes;
    private long sequence = -1;
    private long count;

    Steps(Bindings bindings, Hints hints) {
        this.bindings = bindings;
        this.hints = hints;
    }

    /** Whether a change of this transaction would be a step with no fault found earlier, and no cascade before it. */
    boolean isFresh(long transaction) {
        return hints.refused.isEmpty() && (echoes == null || transaction != sequence);
    }

    /** Numbers some changes that were written without steps. */
    void pass(String entity, int changes) {
        count += changes;
        indexes.computeIfAbsent(entity, unused -> new int[1])[0] += changes;
    }

    Step next(Change change, long transaction, Rules rules) {
        if (transaction != sequence) {
            sequence = transaction;
            echoes = null;
        }
        Binding binding = bindings.get(change.shape());
        long number = count++;
        Image after = null;
        String fault = hints.refused.isEmpty() ? null : hints.refused.get(number);
        try {
            after = binding.after(change);
        } catch (UnfitException e) {
            fault = e.getMessage();
        }
        Image before = binding.before(change, after);
        boolean suspended = binding.reactions().suspends(change, before, after);
        Step.Linkage linkage = null;
        if (!binding.table().foreignKeys().isEmpty()) {
            echoes = echoes != null ? echoes : new CascadeEchoes();
            Image logged = before;
            Match match = Match.NONE;
            for (KeyEnd end : binding.constraints().references()) {
                Match own = echoes.match(end, logged, after);
                match = own.compareTo(match) > 0 ? own : match;
                if (own == Match.ECHO
                        && before != null
                        && after != null
                        && binding.key().isEmpty()) {
                    // The target's row has the new reference already, and is only found by that.
                    before = before.merge(
                            after.only(binding.table(), end.columns().positions()));
                }
            }
            linkage = new Step.Linkage(echoes, echoes.reached(binding.table().id()), match);
            // A change that a cascade has made already has cascaded further too, however it is written now.
            echoes.note(
                    binding,
                    number,
                    logged,
                    after,
                    !suspended || match != Match.NONE || (linkage.cascaded() && after == null));
        }
        return new Step(
                change,
                transaction,
                number,
                indexes.computeIfAbsent(change.entity(), unused -> new int[1])[0]++,
                binding,
                rules,
                before,
                after,
                binding.key().key(before),
                binding.key().key(after),
                suspended,
                linkage,
                fault != null ? fault : fault(change, binding, before));
    }

    private @Nullable String fault(Change change, Binding binding, @Nullable Image before) {
        UnfitException unmet = binding.reactions().unmet();
        if (unmet != null) {
            return unmet.advice();
        } else if (binding.options().versionColumn() != null
                && (binding.version() < 0 || binding.key().isEmpty())) {
            return "versionColumn needs a key and the column "
                    + binding.options().versionColumn() + ", and "
                    + binding.table().id() + " lacks one of them. Set the option only for the entities that have both";
        } else if (change.operation() == Operation.TRUNCATE) {
            return TruncateRules.declined(binding.options()).isPresent()
                    ? null
                    : TruncateRules.endangers(change.shape(), bindings).orElse(null);
        } else if (before != null
                && (binding.key().isEmpty()
                        ? change.before() == null
                        : binding.key().key(before) == null)) {
            return "the source did not send what identifies the row, or part of its key is NULL. Have the source log whole rows"
                    + " (on PostgreSQL, REPLICA IDENTITY FULL), or set keyColumns";
        }
        return null;
    }
}
