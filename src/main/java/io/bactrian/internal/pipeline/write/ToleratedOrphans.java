package io.bactrian.internal.pipeline.write;

import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Tolerance;
import io.bactrian.internal.apply.Violation;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A snapshot takes many commits, so in a cycle of foreign keys a child is committed before its parent. Such a foreign key
 * is noted with its entities, and checked in full once both of its tables are complete. So is one that the source itself breaks.
 */
final class ToleratedOrphans implements Tolerance {
    /** Starts the name of a fact, which goes on with the foreign key. */
    private static final String UNCHECKED = "unchecked ";

    /** The last transaction of a snapshot that went to the entity's backlog. */
    private static final String COPY_IN_BACKLOG = "copyInBacklog";

    private final LeasedState leased;
    private final Bindings bindings;
    private final PendingState pending;
    private final Set<String> incomplete;
    private final Set<ForeignKey> noted = new HashSet<>();
    private final Map<ForeignKey, Boolean> brokenAtSource = new HashMap<>();

    ToleratedOrphans(LeasedState leased, PendingState pending) {
        this.leased = leased;
        this.bindings = leased.bindings;
        this.pending = pending;
        this.incomplete = incomplete();
    }

    @Override
    public boolean awaitsRows(ForeignKey key, boolean withdrawn) {
        boolean awaits = incomplete.contains(key.parent()) || (withdrawn && incomplete.contains(key.child()));
        if (awaits) {
            note(key);
        }
        return awaits;
    }

    /** The source is asked about one value of each write. The check in full looks at what else has passed. */
    @Override
    public boolean isAtSourceToo(ForeignKey key, List<String> value) {
        boolean broken = brokenAtSource.computeIfAbsent(key, unused -> sourceHasOrphan(key, value));
        if (broken) {
            note(key);
        }
        return broken;
    }

    private boolean sourceHasOrphan(ForeignKey key, List<String> value) {
        return entitiesOf(key.child()).stream()
                .anyMatch(child -> entitiesOf(key.parent()).stream()
                        .anyMatch(parent -> leased.context.source().hasOrphan(child.shape, parent.shape, value)));
    }

    private List<Entity> entitiesOf(String table) {
        return entities()
                .filter(entity -> bindings.table(entity.shape)
                        .filter(its -> its.id().equals(table))
                        .isPresent())
                .toList();
    }

    /** The ids of the tables that a snapshot is still filling or clearing. */
    private Set<String> incomplete() {
        return tablesOf(entity -> entity.backlog > 0
                ? entity.loading()
                        || entity.backlogFrom <= Long.parseLong(entity.facts.getOrDefault(COPY_IN_BACKLOG, "-1"))
                : entity.loading() && entity.state != State.STOPPED);
    }

    private Set<String> tablesOf(Predicate<Entity> test) {
        return bindings.relations().isEmpty()
                ? Set.of()
                : entities()
                        .filter(entity -> !entity.deselected && test.test(entity))
                        .flatMap(entity -> bindings.table(entity.shape).stream())
                        .map(Table::id)
                        .collect(Collectors.toSet());
    }

    private Stream<Entity> entities() {
        return leased.context.committed().entities.keySet().stream().map(pending::entity);
    }

    /** Takes in changes that go to the backlog. */
    void diverted(Piece piece) {
        if (piece.transaction().snapshot()) {
            String name = piece.changes().get(0).entity();
            long known = Long.parseLong(pending.entity(name).facts.getOrDefault(COPY_IN_BACKLOG, "-1"));
            pending.edit(name).fact(COPY_IN_BACKLOG, Long.toString(Math.max(known, piece.sequence())));
        }
    }

    /** Notes a foreign key with the entities of its child table or, if that is not replicated, of its parent. */
    private void note(ForeignKey key) {
        if (noted.add(key)) {
            List<Entity> children = entitiesOf(key.child());
            (children.isEmpty() ? entitiesOf(key.parent()) : children)
                    .forEach(entity -> pending.edit(entity.name()).fact(fact(key), "true"));
        }
    }

    private static String fact(ForeignKey key) {
        return UNCHECKED + key.child() + " " + key.name();
    }

    /** Checks the noted foreign keys whose tables are complete and up to date. An orphan stops the entity. */
    void check() {
        List<Entity> due = entities()
                .filter(entity ->
                        entity.flows() && entity.facts.keySet().stream().anyMatch(name -> name.startsWith(UNCHECKED)))
                .toList();
        if (due.isEmpty()) {
            return;
        }
        Set<String> behind = tablesOf(entity -> entity.loading() || entity.backlog > 0);
        for (Entity entity : due) {
            for (ForeignKey key :
                    bindings.table(entity.shape).map(Table::foreignKeys).orElse(List.of())) {
                if (entity.facts.containsKey(fact(key))
                        && pending.entity(entity.name()).flows()
                        && !behind.contains(key.child())
                        && !behind.contains(key.parent())) {
                    check(entity.name(), key);
                }
            }
        }
    }

    private void check(String entity, ForeignKey key) {
        List<String> value = leased.session.reactions().anyChild(key, true).orElse(null);
        if (value != null && !sourceHasOrphan(key, value)) {
            pending.stop(
                    entity,
                    Values.oneLine("Cannot finish the snapshot of " + entity + " on \""
                            + leased.context.target().name() + "\": " + Violation.orphan(key, value)
                            + ". Add the parent or remove those rows, and resume."));
            return;
        } else if (value != null) {
            pending.say(
                    Notification.Level.WARNING,
                    entity,
                    "Orphans copied to " + entity,
                    Values.oneLine("As at the source, " + Violation.orphan(key, value) + "."));
        }
        pending.edit(entity).fact(fact(key), null);
    }
}
