package io.bactrian.catalog.internal.cutover;

import io.bactrian.Shape;
import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Compares the schemas of a pipeline's two ends, and plans what the target lacks. It leaves out what the route's options
 * make untrue of the target, such as a foreign key to a table that is filtered. It writes nothing.
 */
public final class CutoverPlanner {
    private final SchemaDatabase source;
    private final SchemaDatabase target;
    private final CutoverPlan plan = new CutoverPlan();
    private final SchemaWriter writer;
    private final Map<String, TablePair> pairs = new LinkedHashMap<>();

    private CutoverPlanner(SchemaDatabase source, SchemaDatabase target) {
        this.source = source;
        this.target = target;
        this.writer = target.writer(source, plan);
    }

    /**
     * Makes the plan.
     *
     * @param tables the source's, under its own names
     * @param session on the target; it is left with no transaction
     */
    public static CutoverPlan plan(
            SchemaDatabase source, List<Shape> tables, SchemaDatabase target, Session session, TargetOptions options) {
        CutoverPlanner planner = new CutoverPlanner(source, target);
        Bindings bindings = new Bindings(session, options);
        Map<Shape, Optional<Table>> found = new LinkedHashMap<>();
        tables.forEach(shape -> found.put(
                shape, bindings.table(options.of(shape.entity()).mapping().shape(shape))));
        session.rollback();
        found.forEach((shape, table) -> planner.pair(shape, table, bindings));
        planner.pairs.values().forEach(planner::table);
        planner.pairs.values().forEach(planner::references);
        planner.otherObjects(tables.stream().map(Shape::schema).collect(Collectors.toCollection(TreeSet::new)));
        return planner.plan;
    }

    private void pair(Shape shape, Optional<Table> table, Bindings bindings) {
        EntityOptions options = bindings.options(shape);
        if (table.isEmpty()) {
            plan.omit(shape.entity(), "everything, since the target has no table " + options.tableFor(shape) + " yet");
        } else if (!options.constants().isEmpty() || !bindings.sharing(shape).isEmpty()) {
            plan.omit(
                    shape.entity(),
                    "everything, since " + table.get().id() + " is meant for the rows of several tables");
        } else {
            pairs.put(
                    shape.entity(),
                    new TablePair(
                            shape,
                            options,
                            table.get(),
                            source.table(shape.schema(), shape.table()),
                            target.table(table.get().schema(), table.get().name())));
        }
    }

    private void attempt(String place, String what, Runnable work) {
        try {
            work.run();
        } catch (NotCarriedException e) {
            plan.omit(place, what + ": " + e.getMessage());
        }
    }

    private void table(TablePair pair) {
        String entity = pair.shape().entity();
        for (Index index : pair.source().indexes()) {
            attempt(entity, "index " + index.name(), () -> {
                if (!index.valid()) {
                    throw new NotCarriedException("it is invalid at the source");
                } else if (pair.options().softDeletes()
                        && (index.unique() || index.role() == Index.Role.EXCLUSION)
                        && !index.columns().equals(pair.shape().key())) {
                    throw new NotCarriedException("onDelete keeps deleted rows, which may repeat its values");
                }
                writer.index(pair, index);
            });
        }
        attempt(entity, "defaults, NOT NULL and counters", () -> writer.columns(pair));
        for (Check check : pair.source().checks()) {
            attempt(entity, "check " + check.name() + " " + check.condition().sql(), () -> writer.check(pair, check));
        }
        pair.source().extras().stream()
                .filter(extra -> !pair.target().extras().contains(extra))
                .forEach(extra -> plan.omit(entity, extra));
    }

    private void references(TablePair child) {
        for (Reference reference : child.source().references()) {
            String name = Table.id(reference.parentSchema(), reference.parentTable());
            attempt(child.shape().entity(), "foreign key " + reference.name(), () -> {
                TablePair parent = pairs.get(name);
                if (parent == null) {
                    throw new NotCarriedException(name + " has no table of its own on the target");
                } else if (parent.options().mapping().where() != null) {
                    throw new NotCarriedException("where keeps only some rows of " + name);
                } else if (child.options().softDeletes() || parent.options().softDeletes()) {
                    throw new NotCarriedException("onDelete keeps deleted rows");
                } else if (parent.options().applyMode() == EntityOptions.ApplyMode.BATCH_OPTIMIZED) {
                    throw new NotCarriedException("BATCH_OPTIMIZED deletes rows of " + name
                            + " to insert them anew. Run it as TRANSACTIONAL");
                }
                writer.reference(child, reference, parent);
            });
        }
    }

    private void otherObjects(Set<String> schemas) {
        List<String> present = target.otherObjects(pairs.values().stream()
                .map(pair -> pair.target().schema())
                .distinct()
                .toList());
        for (String schema : schemas) {
            source.otherObjects(List.of(schema)).stream()
                    .filter(object -> !present.contains(object))
                    .forEach(object -> plan.omit(schema, object));
        }
        source.looseSequences(schemas)
                .forEach(counter ->
                        attempt(counter.schema(), "sequence " + counter.name(), () -> writer.sequence(counter)));
    }
}
