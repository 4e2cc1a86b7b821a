package io.bactrian.internal.mapping;

import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.TableBehaviour.Reference;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the target's foreign keys with the source's.
 *
 * @param tables the id of each entity's table, by entity
 * @param behaviours gives what the source does to an entity's table
 * @param takesOrdinaryWrites tells whether the right triggers run when a cascade reaches an entity's table
 */
record ReplicatedTables(
        Map<String, String> tables,
        Function<String, TableBehaviour> behaviours,
        Predicate<String> takesOrdinaryWrites,
        Relations relations) {

    /**
     * What a cascade of the target would do, with all that follows from it.
     *
     * @param reachesReplicated whether it may change a replicated row
     * @param objection why that would be wrong even where the source has cascaded; null if it would not
     */
    record Reach(boolean reachesReplicated, @Nullable String objection) {}

    private record Hop(ForeignKey key, boolean deleting) {}

    boolean isReplicated(String table) {
        return tables.containsValue(table);
    }

    /** Whether the source has a foreign key between the same tables. */
    boolean isAtSource(ForeignKey key) {
        return counterparts(key).findAny().isPresent();
    }

    private Stream<Reference> counterparts(ForeignKey key) {
        return entitiesOf(key.child())
                .flatMap(child -> behaviours.apply(child).references().stream())
                .filter(reference -> tables.containsKey(reference.parent())
                        ? key.parent().equals(tables.get(reference.parent()))
                        : !isReplicated(key.parent()));
    }

    private Stream<String> entitiesOf(String table) {
        return tables.keySet().stream().filter(entity -> table.equals(tables.get(entity)));
    }

    Reach reach(ForeignKey key, boolean deleting) {
        Set<Hop> hops = new HashSet<>();
        follow(new Hop(key, deleting), hops);
        List<Hop> replicated =
                hops.stream().filter(hop -> isReplicated(hop.key.child())).toList();
        for (Hop hop : replicated) {
            String place = "the foreign key " + hop.key.name() + " of " + hop.key.child();
            if (counterparts(hop.key).noneMatch(reference -> sameAction(hop, reference))) {
                return new Reach(true, "the source has no cascade like that of " + place);
            } else if (!entitiesOf(hop.key.child()).allMatch(takesOrdinaryWrites)) {
                return new Reach(true, place + " would run triggers that the source has run already");
            }
        }
        return new Reach(!replicated.isEmpty(), null);
    }

    private void follow(Hop hop, Set<Hop> hops) {
        Action action = hop.deleting ? hop.key.onDelete() : hop.key.onUpdate();
        if (action == Action.REFUSE || !hops.add(hop)) {
            return;
        }
        boolean deletes = hop.deleting && action != Action.CLEAR;
        for (ForeignKey next : relations.referringTo(hop.key.child())) {
            if (deletes || !Collections.disjoint(next.parentColumns(), hop.key.childColumns())) {
                follow(new Hop(next, deletes), hops);
            }
        }
    }

    private static boolean sameAction(Hop hop, Reference reference) {
        Action here = hop.deleting ? hop.key.onDelete() : hop.key.onUpdate();
        Action there = hop.deleting ? reference.onDelete() : reference.onUpdate();
        return there == here || there == Action.UNKNOWN || (here == Action.UNKNOWN && there != Action.REFUSE);
    }
}
