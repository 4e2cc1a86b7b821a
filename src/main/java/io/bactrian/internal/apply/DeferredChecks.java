package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Columns;
import io.bactrian.internal.mapping.Constraints;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.Key;
import io.bactrian.internal.mapping.KeyEnd;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the checks that suspended writes left out, in a few queries for each chunk. A value that fails one stays a suspect,
 * since the rest of its transaction may still put it right.
 */
final class DeferredChecks {
    /** Beyond this weight of suspects' changes, their foreign keys are checked in full instead. */
    private static final long MOST_BYTES = 16 << 20;

    private record WholeIndex(Table table, String name, List<TableColumn> columns) {}

    /**
     * A value, and the latest steps that could have broken a constraint with it.
     *
     * @param withdrawn whether a parent gave it up, and no child has taken it since
     */
    private record Suspect(Columns columns, Image row, boolean withdrawn, List<Step> steps) {}

    private final Reactions reactions;
    private final Map<ForeignKey, Map<Key, Suspect>> references = new LinkedHashMap<>();
    private final Map<WholeIndex, Map<Key, Suspect>> uniques = new LinkedHashMap<>();
    private final Map<ForeignKey, Step> inFull = new LinkedHashMap<>();
    private Tolerance tolerance = Tolerance.NONE;

    DeferredChecks(Reactions reactions) {
        this.reactions = reactions;
    }

    void tolerate(Tolerance given) {
        tolerance = given;
    }

    /** Takes in a row that was written. */
    void note(RowWrite op) {
        Step step = op.step();
        if (step == null || !step.suspended()) {
            return;
        }
        Binding binding = op.binding();
        Image before = op.before();
        Image after = op.after();
        Image result = before == null || after == null ? after : before.merge(after);
        // A row that leaves the filter is deleted with the foreign keys off, but the source still has it for its
        // children.
        boolean filtered = binding.options().mapping().where() != null;
        for (KeyEnd end : binding.constraints().referrers()) {
            if (end.isWithdrawn(before, after)
                    && (filtered || !binding.reactions().waives(end.key(), step.change()))) {
                if (step.change().operation() == Operation.TRUNCATE
                        || !requireNonNull(before).knows(end.columns().positions())) {
                    inFull.put(end.key(), step);
                } else {
                    suspect(suspectsOf(end.key()), end.columns(), before, true, step);
                }
            }
        }
        for (KeyEnd end : binding.constraints().references()) {
            if (sets(op, end.columns()) && !binding.reactions().waives(end.key(), step.change())) {
                suspect(suspectsOf(end.key()), end.columns(), result, false, step);
            }
        }
        for (Constraints.Unique unique : binding.constraints().uniques()) {
            if (unique.index().deferrable() && unique.index().plain() && sets(op, unique.columns())) {
                WholeIndex index = new WholeIndex(
                        binding.table(), unique.index().name(), unique.columns().list());
                suspect(
                        uniques.computeIfAbsent(index, unused -> new LinkedHashMap<>()),
                        unique.columns(),
                        result,
                        false,
                        step);
            }
        }
    }

    private Map<Key, Suspect> suspectsOf(ForeignKey key) {
        return references.computeIfAbsent(key, unused -> new LinkedHashMap<>());
    }

    private static boolean sets(RowWrite op, Columns columns) {
        Image before = op.before();
        Image after = op.after();
        return after != null && (before == null || !before.keeps(after, columns.positions()));
    }

    private static void suspect(
            Map<Key, Suspect> suspects, Columns columns, @Nullable Image row, boolean withdrawn, Step step) {
        Key value = columns.key(row);
        if (value != null && row != null) {
            suspects.compute(
                            value,
                            (unused, known) -> known == null || known.withdrawn || withdrawn
                                    ? new Suspect(columns, row, withdrawn, new ArrayList<>(1))
                                    : known)
                    .steps
                    .add(step);
        }
    }

    /** Forgets the suspects that are in order now. Only a later write can break them, and that is noted itself. */
    void narrow() {
        references.forEach((key, suspects) -> {
            retain(suspects, false, (typed, values) -> reactions.parents(key, typed, values));
            retain(suspects, true, (typed, values) -> reactions.children(key, typed, values));
            suspects.values()
                    .removeIf(suspect -> tolerance.awaitsRows(key, suspect.withdrawn) || isCopied(key, suspect));
        });
        uniques.forEach((index, suspects) ->
                retain(suspects, true, (typed, values) -> reactions.duplicated(index.table, typed, values)));
        references.values().removeIf(Map::isEmpty);
        uniques.values().removeIf(Map::isEmpty);
    }

    /** Keeps the memory bounded in the middle of a large transaction. Call it after {@link #narrow}. */
    void condense() {
        long weight = references.values().stream()
                .flatMap(suspects -> suspects.values().stream())
                .flatMap(suspect -> suspect.steps.stream())
                .mapToLong(step -> 2L * Piece.weight(step.change()))
                .sum();
        if (weight > MOST_BYTES) {
            references.forEach((key, suspects) -> inFull.putIfAbsent(
                    key, suspects.values().iterator().next().steps.get(0)));
            references.clear();
        }
    }

    /** A snapshot does not tell that a row was written with the source's foreign keys off. */
    private boolean isCopied(ForeignKey key, Suspect suspect) {
        return !suspect.withdrawn
                && suspect.steps.get(0).change().transaction().snapshot()
                && tolerance.isAtSourceToo(
                        key,
                        Stream.of(suspect.row.values(suspect.columns.positions()))
                                .map(Values::text)
                                .toList());
    }

    private static void retain(
            Map<Key, Suspect> suspects,
            boolean answer,
            BiFunction<List<TableColumn>, List<Object[]>, List<Boolean>> question) {
        suspects.values().stream()
                .collect(Collectors.groupingBy(Suspect::columns))
                .forEach((columns, alike) -> {
                    Iterator<Boolean> answers = question.apply(
                                    columns.list(),
                                    alike.stream()
                                            .map(suspect -> suspect.row.values(columns.positions()))
                                            .toList())
                            .iterator();
                    alike.stream()
                            .filter(suspect -> answers.next() != answer)
                            .forEachOrdered(suspect -> suspects.remove(columns.key(suspect.row)));
                });
    }

    /** What is still broken at the end of a transaction. Call it after {@link #narrow}. It forgets all suspects. */
    List<Violation> conclude() {
        List<Violation> found = new ArrayList<>();
        references.forEach((key, suspects) -> suspects.values().forEach(suspect -> {
            String value = Values.show(suspect.columns.toMap(suspect.row));
            String error = suspect.withdrawn
                    ? "rows of " + key.child() + " still refer to " + value + " by the foreign key " + key.name()
                    : "the foreign key " + key.name() + " finds no parent for " + value + " in " + key.parent();
            // A stop names the last step, whatever the chunks were. A discard takes all that it may at once.
            Step last = suspect.steps.get(suspect.steps.size() - 1);
            suspect.steps.stream()
                    .filter(step -> step.number() == last.number()
                            || (last.rules().discard() && step.rules().discard()))
                    .forEach(step -> found.add(new Violation(step, error, true)));
        }));
        uniques.forEach((index, suspects) -> suspects.values()
                .forEach(suspect -> found.add(new Violation(
                        suspect.steps.get(suspect.steps.size() - 1),
                        "another row has " + Values.show(suspect.columns.toMap(suspect.row))
                                + " too, against the deferrable constraint " + index.name,
                        true))));
        inFull.forEach((key, step) -> reactions.anyChild(key, true).ifPresent(value -> {
            if (!tolerance.awaitsRows(key, true) && !tolerance.isAtSourceToo(key, value)) {
                found.add(new Violation(
                        step, Violation.orphan(key, value), step.change().operation() == Operation.TRUNCATE));
            }
        }));
        references.clear();
        uniques.clear();
        inFull.clear();
        return found;
    }
}
