package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.log.PieceCodec;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.internal.transform.ChangeMapper;
import io.bactrian.internal.transform.TargetDates;
import io.bactrian.spi.Notification;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Applies the mapping options to what a source hands to its feed. Everything after it, the backlog and {@link
 * Entity#shape} included, has the target's column names. The source's own names are kept beside them, for the source.
 */
final class MappingStage {
    private static final String SOURCE_SHAPE = "mapping.source";

    private final Feed feed;
    private final CommittedState committed;
    private final ChangeMapper mapper;
    private final boolean reloadable;
    private final Map<String, Long> nulled = new HashMap<>();
    private final Set<List<String>> announced = new HashSet<>();

    /** {@code reloadable}: whether the source can copy a table again. */
    MappingStage(Feed feed, PipelineContext context, TargetDates dates, boolean reloadable) {
        this.feed = feed;
        this.committed = context.committed();
        this.mapper = new ChangeMapper(context.options(), dates);
        this.reloadable = reloadable;
    }

    /** An entity's table as the source declared it last. */
    static Shape sourceShape(Entity entity) {
        String stored = entity.facts.get(SOURCE_SHAPE);
        return stored == null
                ? entity.shape
                : PieceCodec.decodeShape(Base64.getDecoder().decode(stored));
    }

    /** A source's table with the target's column names. If those clash it has no columns, and its first change stops it. */
    Shape shape(Shape source) {
        try {
            return mapper.shape(source);
        } catch (ConfigurationException clash) {
            return new Shape(source.schema(), source.table(), List.of(), List.of());
        }
    }

    /** Whether the state lacks a source's table, or has it with other columns or under another mapping. */
    boolean isNews(Shape source) {
        Entity known = committed.entities.get(source.entity());
        Shape mapped = shape(source);
        return known == null
                || !sourceShape(known).equals(source)
                || (!mapped.columns().isEmpty() && !mapped.equals(known.shape));
    }

    /** Call it once the entity was declared with the {@link #shape} of this table. */
    void noteSource(Entity entity, Shape source) {
        if (!source.columns().isEmpty()) {
            entity.fact(
                    SOURCE_SHAPE,
                    source.equals(entity.shape)
                            ? null
                            : Base64.getEncoder().encodeToString(PieceCodec.encodeShape(source)));
        }
    }

    /** The target's changes for the source's. One that cannot be mapped stops its entity alone. */
    List<Change> map(List<Change> changes) {
        if (mapper.isIdle()) {
            return changes;
        }
        List<Change> mapped = new ArrayList<>(changes.size());
        for (Change change : changes) {
            Entity known = committed.entities.get(change.entity());
            if (Unreadable.tellsColumns(change.shape())
                    && (known == null || (known.shape.columns().isEmpty() && !known.facts.containsKey(SOURCE_SHAPE)))) {
                feed.declare(List.of(change.shape()), false);
            }
            try {
                mapper.map(change, this::count).ifPresent(mapped::add);
            } catch (ConfigurationException e) {
                stop(change, String.valueOf(e.getMessage()), mapped);
            }
        }
        return mapped;
    }

    /** Without a reload to make up for it, the change has to keep its place. */
    private void stop(Change change, String reason, List<Change> mapped) {
        if (reloadable && change.transaction().snapshot()) {
            throw new UndecodableException(reason, null);
        } else if (reloadable) {
            feed.undecodable(change.entity(), reason);
        } else {
            Shape shape = change.shape();
            mapped.add(Unreadable.of(
                    shape.schema(),
                    shape.table(),
                    change.transaction(),
                    reason,
                    change.operation() + " " + Values.show(change.row())));
        }
    }

    private void count(String entity, String column) {
        nulled.merge(entity, 1L, Long::sum);
        if (announced.add(List.of(entity, column))) {
            feed.say(
                    Notification.Level.INFO,
                    entity,
                    "Invalid dates in " + entity,
                    "The column " + column + " has a date that the target has no value for. It is written as NULL,"
                            + " since invalidDates is NULL. The entity's status counts such values.");
        }
    }

    /** Adds the dates that were made NULL since the last {@link #discard} to the entities' counts. */
    void countInto(PendingState pending) {
        nulled.forEach((name, dates) -> {
            pending.edit(name).nulledDates += dates;
        });
    }

    void discard() {
        nulled.clear();
    }
}
