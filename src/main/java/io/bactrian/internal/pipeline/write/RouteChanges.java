package io.bactrian.internal.pipeline.write;

import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Reloads;
import io.bactrian.spi.Notification.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Reloads the entities whose rows the route maps otherwise than at the last start. Each entity keeps the options that its
 * rows were written under. One from before there were such facts had no mapping, and keeps its present table and constants.
 */
final class RouteChanges {
    private static final String FACT = "route.";
    private static final String TABLE = "table";

    /** The name that the option {@code table} gave. It alone would also change with the source table's name. */
    private static final String TABLE_NAME = "route.tableName";

    /** What an entity that has no facts was written under, for the options that came with the facts. */
    private static final Map<String, String> UNMAPPED = Map.of("names", "KEEP", "rename", "{}", "where", "");

    private final LeasedState leased;
    private final MappingStage stage;
    private final boolean copies;

    RouteChanges(LeasedState leased, MappingStage stage, boolean copies) {
        this.stage = stage;
        this.leased = leased;
        this.copies = copies;
    }

    private static Map<String, String> mapping(EntityOptions options) {
        MappingOptions mapping = options.mapping();
        Map<String, String> values = new LinkedHashMap<>();
        values.put(TABLE, options.table());
        values.put("names", mapping.names().name());
        values.put("rename", new TreeMap<>(mapping.renames()).toString());
        values.put("where", mapping.where() == null ? "" : mapping.where().text());
        values.put("constant", new TreeMap<>(options.constants()).toString());
        return values;
    }

    /** Stores with an entity how its rows are mapped. */
    static void note(Entity entity, EntityOptions options) {
        mapping(options).forEach((option, value) -> entity.fact(FACT + option, value));
        entity.fact(TABLE_NAME, options.tableFor(entity.shape));
    }

    /** Returns whether it changed the state. */
    boolean follow() {
        List<Entity> outdated = leased.context.committed().entities.values().stream()
                .filter(entity -> !changed(entity).isEmpty())
                .toList();
        Set<String> empty = outdated.stream()
                .filter(entity -> moves(entity) && EmptyTables.test(leased, entity.shape))
                .map(Entity::name)
                .collect(Collectors.toSet());
        if (!outdated.isEmpty()) {
            leased.edit(pending -> outdated.forEach(
                    entity -> follow(pending, pending.edit(entity.name()), empty.contains(entity.name()))));
        }
        return !outdated.isEmpty();
    }

    private List<String> changed(Entity entity) {
        List<String> changed = new ArrayList<>();
        mapping(options(entity)).forEach((option, value) -> {
            if (!value.equals(entity.facts.get(FACT + option))) {
                changed.add(option);
            }
        });
        return changed;
    }

    private boolean moves(Entity entity) {
        String unspelt = options(entity)
                .table()
                .replace("${schema}", entity.shape.schema())
                .replace("${table}", entity.shape.table());
        return !entity.facts
                .getOrDefault(TABLE_NAME, unspelt)
                .equals(options(entity).tableFor(entity.shape));
    }

    /** False for an entity that a step of the route makes up, which no snapshot would ever copy. */
    private static boolean isTable(Entity entity) {
        return entity.facts.containsKey(Reloads.TABLE_FACT) || entity.copy.rows() > 0 || !entity.copy.done();
    }

    private void follow(PendingState pending, Entity entity, boolean empty) {
        List<String> changed = changed(entity);
        changed.removeIf(option -> (option.equals(TABLE) && !moves(entity))
                || (!entity.facts.containsKey(FACT + option) && isAsBefore(entity, option)));
        if (!changed.isEmpty()) {
            // The columns that it had before tell nothing of what the source has renamed or dropped.
            entity.written = null;
            Shape source = MappingStage.sourceShape(entity);
            Shape mapped = stage.shape(source);
            entity.shape = mapped.columns().isEmpty() ? entity.shape : mapped;
            stage.noteSource(entity, source);
            if (moves(entity)) {
                entity.hadTable = false;
                entity.exclusive = empty;
            }
            entity.verified = null;
            String reason = "The route has changed its " + String.join(" and ", changed) + ".";
            if (copies && isTable(entity)) {
                EntityCommands.reload(pending, entity, Level.WARNING, reason);
            } else if (copies) {
                EntityCommands.doubt(pending, entity, reason + " Reload the table that its rows come from.");
            } else {
                pending.say(
                        Level.WARNING,
                        entity.name(),
                        "Route changed for " + entity.name(),
                        reason
                                + " This source takes no snapshot, so only rows that change from now on follow the new route.");
            }
        }
        note(entity, options(entity));
    }

    private boolean isAsBefore(Entity entity, String option) {
        return !UNMAPPED.containsKey(option)
                || Objects.equals(UNMAPPED.get(option), mapping(options(entity)).get(option));
    }

    private EntityOptions options(Entity entity) {
        return leased.bindings.options(entity.shape);
    }
}
