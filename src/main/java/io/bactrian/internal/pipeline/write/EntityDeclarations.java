package io.bactrian.internal.pipeline.write;

import io.bactrian.Shape;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes entities of the tables that a source names, and orders their snapshots. */
final class EntityDeclarations {
    private final LeasedState leased;
    private final CommittedState committed;

    EntityDeclarations(LeasedState leased) {
        this.leased = leased;
        this.committed = leased.context.committed();
    }

    /** The shapes that are no entity's yet. */
    List<Shape> news(Collection<Shape> shapes) {
        return shapes.stream()
                .filter(shape -> !committed.entities.containsKey(shape.entity())
                        || !committed.entity(shape.entity()).shape.equals(shape))
                .toList();
    }

    /** What the shapes of some changes declare: new entities, and the columns of one that was known by name alone. */
    Collection<Shape> impliedBy(Collection<Shape> shapes) {
        Map<String, Shape> news = new LinkedHashMap<>();
        for (Shape shape : shapes) {
            Entity known = committed.entities.get(shape.entity());
            if (Unreadable.tellsColumns(shape)
                    && (known == null || known.shape.columns().isEmpty())) {
                news.merge(
                        shape.entity(), shape, (first, next) -> first.columns().isEmpty() ? next : first);
            } else if (known == null) {
                news.putIfAbsent(shape.entity(), new Shape(shape.schema(), shape.table(), List.of(), List.of()));
            }
        }
        return news.values();
    }

    /** The new entities among these whose tables hold no rows. It reads the target. */
    Set<String> withEmptyTables(List<Shape> shapes) {
        return shapes.stream()
                .filter(shape -> !committed.entities.containsKey(shape.entity()) && EmptyTables.test(leased, shape))
                .map(Shape::entity)
                .collect(Collectors.toSet());
    }

    /** See {@code Feed#declare}. {@code empty}: whether the table of a new entity holds no rows. */
    void declare(PendingState pending, Shape shape, boolean copy, boolean empty) {
        leased.bindings.introduce(shape);
        if (committed.entities.containsKey(shape.entity())) {
            Entity known = pending.edit(shape.entity());
            // Its table was made for the old shape, even if no row has been written in it.
            known.written = known.written == null && known.hadTable ? known.shape : known.written;
            known.shape = shape.columns().isEmpty() ? known.shape : shape;
        } else {
            Entity entity = new Entity(shape);
            entity.copy = copy ? SnapshotProgress.FIRST : SnapshotProgress.NONE;
            entity.exclusive = empty;
            RouteChanges.note(entity, leased.bindings.options(shape));
            pending.edited.put(entity.name(), entity);
        }
    }

    /** The entities' names, in the order of the target's foreign keys. It reads the target. */
    List<String> parentsFirst(List<Entity> entities) {
        Map<String, String> tables = new HashMap<>();
        entities.forEach(entity -> tables.put(
                entity.name(),
                leased.bindings.table(entity.shape).map(Table::id).orElse(entity.name())));
        leased.session.rollback();
        return leased.bindings
                .relations()
                .parentsFirst(entities.stream().map(Entity::name).toList(), name -> tables.getOrDefault(name, name));
    }
}
