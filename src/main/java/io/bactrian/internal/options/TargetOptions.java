package io.bactrian.internal.options;

import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The options of a pipeline's target.
 *
 * @param entities the entities that have options of their own
 * @param outageTimeout null to wait for ever
 * @param exceptionRetention null to keep records for ever
 */
public record TargetOptions(
        EntityOptions defaults,
        Map<String, EntityOptions> entities,
        boolean allowUnknownEntities,
        int applyThreads,
        int subtasks,
        CommitScope commitScope,
        @Nullable Duration outageTimeout,
        long backlogLimit,
        @Nullable Duration exceptionRetention) {

    private static final String ENTITY = "entity.";

    /** What one target commit covers, with several threads. */
    public enum CommitScope {
        THREAD,
        SUBTASK,
        GLOBAL
    }

    /**
     * Reads options as a route gives them.
     *
     * @throws ConfigurationException for an unknown option or value, naming the nearest right one
     */
    public static TargetOptions parse(Map<String, String> given, ExpressionCompiler compiler) {
        Map<String, String> shared = new LinkedHashMap<>();
        Map<String, Map<String, String>> own = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            if (name.startsWith(ENTITY)) {
                int dot = endOfEntity(name);
                own.computeIfAbsent(name.substring(ENTITY.length(), dot), unused -> new LinkedHashMap<>())
                        .put(name.substring(dot + 1), value);
            } else {
                shared.put(name, value);
            }
        });
        OptionReader options = new OptionReader(shared, "");
        Map<String, EntityOptions> entities = new LinkedHashMap<>();
        TargetOptions parsed = new TargetOptions(
                EntityOptions.read(options, false, compiler),
                Collections.unmodifiableMap(entities),
                options.flag("allowUnknownEntities", false),
                options.count("applyThreads", 64),
                options.count("subtasks", 64),
                options.choice("commitScope", CommitScope.THREAD),
                options.duration("outageTimeout", "none").orElse(null),
                options.size("backlogLimit", "10GB"),
                options.duration("exceptionRetention", "30d").orElse(null));
        options.refuseUnknown();
        own.forEach((entity, values) -> {
            OptionReader alone = new OptionReader(values, ENTITY + entity + ".");
            EntityOptions.read(alone, true, compiler);
            alone.refuseUnknown();
            Map<String, String> merged = new LinkedHashMap<>(shared);
            merged.putAll(values);
            entities.put(
                    entity, EntityOptions.read(new OptionReader(merged, ""), values.containsKey("table"), compiler));
        });
        return parsed;
    }

    /** Both an entity's name and an option's may hold dots, as in {@code entity.public.orders.constant.region}. */
    private static int endOfEntity(String name) {
        int dot = EntityOptions.FAMILIES.stream()
                .mapToInt(family -> name.indexOf("." + family + ".", ENTITY.length()))
                .filter(found -> found >= 0)
                .min()
                .orElse(name.lastIndexOf('.'));
        if (dot <= ENTITY.length()) {
            throw new ConfigurationException("Cannot read the option " + name
                    + ". Write entity.<name>.<option>, such as entity.public.orders.insertConflictStrategy.");
        }
        return dot;
    }

    public EntityOptions of(String entity) {
        return entities.getOrDefault(entity, defaults);
    }

    /**
     * Refuses options for an entity or a column that does not exist, and tables or columns that would meet under one name.
     *
     * @param captured the tables that the source captures now
     * @param remembered the entities that the state knows, whose tables may since have been dropped
     */
    public void validate(Collection<Shape> captured, Collection<String> remembered) {
        Set<String> known = new TreeSet<>(remembered);
        Map<String, String> tables = new HashMap<>();
        for (Shape shape : captured) {
            known.add(shape.entity());
            EntityOptions options = of(shape.entity());
            if (!shape.columns().isEmpty()) {
                options.mapping().validate(shape);
            }
            String other = options.sharesTable() ? null : tables.put(options.tableFor(shape), shape.entity());
            if (other != null && remembered.isEmpty()) {
                throw new ConfigurationException(sharedByAccident(other, shape.entity(), options.tableFor(shape)));
            }
        }
        validateRenames(captured, remembered);
        for (String entity : entities.keySet()) {
            if (!known.contains(entity) && !allowUnknownEntities) {
                throw new ConfigurationException("There are options for the entity " + entity
                        + ", which the source does not capture." + Spelling.suggestion(entity, known)
                        + " For a table that does not exist yet, set allowUnknownEntities=true.");
            }
        }
    }

    /** A column that has gone since the entity's first start is no mistake in the route, so only new entities are looked at. */
    private void validateRenames(Collection<Shape> captured, Collection<String> remembered) {
        Set<String> shared = defaults.mapping().renames().keySet();
        if (remembered.isEmpty() && !allowUnknownEntities) {
            shared.forEach(column -> requireColumn("", column, captured));
        }
        for (Shape shape : captured) {
            of(shape.entity()).mapping().renames().keySet().stream()
                    .filter(column -> !shared.contains(column) && !remembered.contains(shape.entity()))
                    .forEach(column -> requireColumn(ENTITY + shape.entity() + ".", column, List.of(shape)));
        }
    }

    private static void requireColumn(String prefix, String column, Collection<Shape> shapes) {
        List<String> known = shapes.stream()
                .flatMap(shape -> shape.columns().stream())
                .map(Column::name)
                .toList();
        if (!known.isEmpty() && !known.contains(column)) {
            throw new ConfigurationException("The option " + prefix + "rename." + column
                    + " names no column of the source." + Spelling.suggestion(column, known)
                    + " Write rename.<the source's name>=<the target's name>.");
        }
    }

    public static String sharedByAccident(String first, String second, String table) {
        return "Both " + first + " and " + second + " would be written to the table " + table
                + ". Set table=${schema}_${table} to keep them apart," + " or entity." + second
                + ".table to say where that one goes.";
    }
}
