package io.bactrian.internal.apply;

import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.mapping.KeyEnd;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cascades that the target runs in one source transaction, where they cannot be switched off. The log then has the
 * children's changes too, as echoes of what the target has done already. After {@code UPDATE parent SET id = id - 1}, the
 * logged move of a child from 2 to 1 must not move the row that the target's cascade has just brought from 3 to 2.
 */
final class CascadeEchoes {
    /** Beyond this many values of one foreign key, only the fact that there are more is kept. */
    private static final int MOST = 100_000;

    /** What an update of a child is. */
    enum Match {
        NONE,
        ECHO,
        /** It looks like an echo, but the application may as well have made it. */
        AMBIGUOUS
    }

    /** The latest run of parents' changes through one foreign key. */
    private static final class Moves {
        /** The children's new value, by their old one; empty where it is cleared. */
        final Map<Key, Optional<Key>> byOld = new HashMap<>();

        final Set<Key> taken = new HashSet<>();
        boolean partial;
        boolean echoed;
    }

    private final Set<String> cascadedInto = new HashSet<>();
    private final Map<ForeignKey, Moves> moves = new HashMap<>();
    private final Map<String, Long> lastChanges = new HashMap<>();

    /** Whether any row of a table may have been changed by a cascade so far. */
    boolean reached(String table) {
        return cascadedInto.contains(table);
    }

    /** Whether the transaction updates or deletes a row of a table after the step of this number. */
    boolean changesAfter(String table, long number) {
        return lastChanges.getOrDefault(table, -1L) > number;
    }

    /** Takes in a step of a table that has foreign keys, after {@link #match}. {@code cascades}: whether the target does. */
    void note(Binding binding, long number, @Nullable Image before, @Nullable Image after, boolean cascades) {
        if (before != null) {
            lastChanges.put(binding.table().id(), number);
        }
        if (cascades) {
            cascadedInto.addAll(binding.constraints().cascades(before, after));
        }
        for (KeyEnd end : binding.constraints().referrers()) {
            Action action = end.action(after == null);
            boolean movesChildren = cascades
                    && binding.reactions().mayEcho()
                    && end.isWithdrawn(before, after)
                    && action != Action.REFUSE
                    && (after != null || action != Action.CASCADE);
            if (movesChildren) {
                move(
                        end,
                        end.columns().key(before),
                        action == Action.CLEAR ? null : end.columns().key(after));
            }
            Moves run = moves.get(end.key());
            Key arrived = end.columns().key(after);
            if (run != null && arrived != null && run.byOld.containsKey(arrived)) {
                run.taken.add(arrived);
            }
        }
    }

    private void move(KeyEnd end, @Nullable Key old, @Nullable Key now) {
        // A parent's change after an echo belongs to the next statement.
        Moves run = moves.compute(end.key(), (key, last) -> last == null || last.echoed ? new Moves() : last);
        if (old == null || run.byOld.size() >= MOST) {
            run.partial = true;
        } else {
            run.byOld.put(old, Optional.ofNullable(now));
        }
    }

    /** Judges a child's change by one of its foreign keys. An insert shows that the echoes are over. */
    Match match(KeyEnd end, @Nullable Image before, @Nullable Image after) {
        Moves run = moves.get(end.key());
        if (run == null || after == null) {
            return Match.NONE;
        } else if (before == null) {
            moves.remove(end.key());
            return Match.NONE;
        }
        Key old = end.columns().key(before);
        if (old == null || before.keeps(after, end.columns().positions())) {
            return Match.NONE;
        }
        Optional<Key> expected = run.byOld.get(old);
        if (expected != null
                && Objects.equals(expected.orElse(null), end.columns().key(after))) {
            run.echoed = true;
            return run.taken.contains(old) ? Match.AMBIGUOUS : Match.ECHO;
        } else if (run.partial) {
            return Match.AMBIGUOUS;
        }
        return Match.NONE;
    }
}
