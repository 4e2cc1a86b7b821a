package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.EntityOptions.SchemaEvolution;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.EntityCommands;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.source.Alteration;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.SnapshotProgress;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification.Level;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes in the alterations that a source reports. What they mean for the entity, such as its shape and its name, is committed
 * with the position. What they mean for its table travels on among its changes, to {@link SchemaFollower}.
 */
final class AlteredEntities {
    /** The table that a renamed entity's rows are in, until the rename has reached the target. */
    static final String FORMER_TABLE = "schema.formerTable";

    /** Set while a rename is on its way to the target, so that the entity's table is missing under its name. */
    static final String RENAMING = "schema.renaming";

    /** Set on an entity whose table has gone on under another name, so that it shares no table with that one. */
    static final String RENAMED_TO = "renamedTo";

    private static final String UNSPARED = "so protectSkipped and reloads will no longer spare the rows that were"
            + " skipped, or whose overwrite was undone. Save those rows if you need them";

    private final Feed feed;
    private final LeasedState leased;
    private final MappingStage mapping;
    private final Consumer<Consumer<PendingState>> withNextCommit;

    /** The entities that were renamed since the last commit, by their new names. */
    private final Map<String, String> formerNames = new HashMap<>();

    AlteredEntities(
            Feed feed, LeasedState leased, MappingStage mapping, Consumer<Consumer<PendingState>> withNextCommit) {
        this.feed = feed;
        this.leased = leased;
        this.mapping = mapping;
        this.withNextCommit = withNextCommit;
    }

    /** The entity whose state holds for this one until the next commit. */
    String committedName(String entity) {
        return formerNames.getOrDefault(entity, entity);
    }

    void discard() {
        formerNames.clear();
    }

    /** Returns the alteration in the target's names, if a table or its rows have anything to follow. */
    Optional<Alteration> take(Alteration reported) {
        String before = reported.before().entity();
        String after = reported.after().entity();
        SnapshotProgress copy = feed.copy(before);
        if (copy == null) {
            return Optional.empty();
        }
        Alteration mapped = mapped(reported);
        boolean bears = !mapped.isIdle() && !mapped.after().columns().isEmpty();
        if (bears && !copy.cursor().isEmpty()) {
            feed.reload(committedName(before), "Its table was altered in the middle of its snapshot.");
        }
        if (reported.renamesTable()) {
            if (feed.copy(after) == null) {
                // It is shown only once the rename is committed, since after a crash the table may have yet another
                // name.
                feed.declare(List.of(reported.after()), true);
                feed.revisions().retire(after);
            }
            withNextCommit.accept(pending -> pending.edit(after).deselected = false);
            if (follows(before) || follows(after)) {
                formerNames.put(after, committedName(before));
                withNextCommit.accept(pending -> handOver(pending, pending.edit(before), pending.edit(after)));
            } else {
                bears = false;
                withNextCommit.accept(pending -> EntityCommands.reload(
                        pending, pending.edit(after), Level.WARNING, "The table " + before + " has taken its name."));
            }
        } else if (bears) {
            withNextCommit.accept(pending -> warnOfOtherKey(pending, mapped));
        }
        withNextCommit.accept(pending -> {
            Entity entity = pending.edit(after);
            entity.written = entity.written == null && entity.hadTable ? entity.shape : entity.written;
            entity.shape = mapped.after().columns().isEmpty() ? entity.shape : mapped.after();
            mapping.noteSource(entity, reported.after());
            reported.facts().forEach(entity::fact);
        });
        return bears ? Optional.of(mapped) : Optional.empty();
    }

    /** A record finds its row by the names and the values of the key. */
    private void warnOfOtherKey(PendingState pending, Alteration alteration) {
        Entity entity = pending.entity(alteration.after().entity());
        List<String> then = Binding.keyNames(alteration.before(), options(entity.name()));
        List<String> now = Binding.keyNames(alteration.after(), options(entity.name()));
        if (!Set.copyOf(then).equals(Set.copyOf(now)) && hasKeptRows(entity)) {
            String text = "The key of " + entity.name() + " has changed from " + then + " to " + now
                    + ". Its exception records keep the old key, " + UNSPARED + ", and resume.";
            if (entity.state == State.STOPPED) {
                pending.say(Level.WARNING, entity.name(), "Key changed for " + entity.name(), text);
            } else {
                pending.stop(entity.name(), text);
            }
        }
    }

    private boolean hasKeptRows(Entity entity) {
        return entity.counts[Count.SKIPPED.ordinal()] > 0
                || (options(entity.name()).recordOverwrites() && entity.counts[Count.OVERWRITTEN.ordinal()] > 0);
    }

    private boolean follows(String entity) {
        return options(entity).schemaEvolution() == SchemaEvolution.FOLLOW;
    }

    private EntityOptions options(String entity) {
        return leased.context.options().of(entity);
    }

    private Alteration mapped(Alteration source) {
        MappingOptions then = options(source.before().entity()).mapping();
        MappingOptions now = options(source.after().entity()).mapping();
        Map<String, String> origins = new LinkedHashMap<>();
        source.origins().forEach((name, origin) -> origins.put(now.column(name), then.column(origin)));
        return new Alteration(
                mapping.shape(source.before()),
                mapping.shape(source.after()),
                origins,
                source.relaxed().stream().map(now::column).toList(),
                source.unlogged().stream().map(now::column).toList(),
                source.partitions(),
                source.refill(),
                Map.of());
    }

    /** The new entity goes on where the old one is. The old one keeps its backlog, and is copied anew if its name returns. */
    private void handOver(PendingState pending, Entity old, Entity heir) {
        EntityOptions then = options(old.name());
        EntityOptions now = options(heir.name());
        heir.copy = old.copy;
        heir.reloadUntil = old.reloadUntil;
        heir.stale = old.stale;
        heir.mending = old.mending;
        heir.staleRowPlan = old.staleRowPlan;
        heir.doubt = old.doubt;
        heir.doubtedAt = old.doubtedAt;
        heir.strategy = old.strategy;
        heir.exclusive = old.exclusive;
        heir.hadTable = old.hadTable;
        heir.counts = old.counts.clone();
        heir.facts.putAll(old.facts);
        heir.fact(FORMER_TABLE, then.tableFor(old.shape));
        heir.fact(RENAMING, "true");
        heir.fact(RENAMED_TO, null);
        old.fact(RENAMED_TO, heir.name());
        RouteChanges.note(heir, now);
        if (!then.mapping().fingerprint().equals(now.mapping().fingerprint())
                || !then.constants().equals(now.constants())) {
            heir.stale = "The route maps it otherwise than " + old.name() + ".";
        }
        Set<String> named = leased.context.options().entities().keySet();
        if (named.contains(old.name()) && !named.contains(heir.name())) {
            pending.stop(
                    heir.name(),
                    "The source has renamed " + old.name() + " to " + heir.name()
                            + ", and the route has options for the old"
                            + " name only. Give the options entity." + old.name()
                            + ".* the new name and restart, or go on"
                            + " without them. Then resume.");
        } else if (hasKeptRows(old)) {
            pending.stop(
                    heir.name(),
                    "The source has renamed " + old.name() + " to " + heir.name()
                            + ". Its exception records keep the old name, " + UNSPARED + ", and resume.");
        } else if (old.backlog == 0 && old.state != State.RUNNING && heir.state == State.RUNNING) {
            heir.enter(old.state == State.HELD ? State.RUNNING : old.state, old.error);
        }
        if (old.undecodable && heir.state == State.STOPPED) {
            heir.undecodable = true;
        } else if (old.undecodable) {
            heir.stale = "What could not be decoded under its old name is missing from its table.";
        }
        old.deselected = true;
        old.copy = SnapshotProgress.FIRST;
        old.stale = null;
        old.mending = null;
        old.staleRowPlan = null;
        old.doubt = null;
        if (old.backlog == 0) {
            old.enter(State.RUNNING, null);
            old.undecodable = false;
            old.reloadUntil = 0;
        }
    }

    /**
     * DDL commits by itself, so it runs ahead of its whole transaction. The changes that came before it there get the names
     * that the table then has. Returns the spool that holds them.
     */
    Spool renameEarlierChanges(Spool added, Alteration alteration) {
        String entity = alteration.before().entity();
        if ((alteration.renames().isEmpty() && !alteration.renamesTable())
                || options(entity).schemaEvolution() == SchemaEvolution.IGNORE
                || added.shapes().keySet().stream()
                        .noneMatch(shape -> shape.entity().equals(entity))) {
            return added;
        }
        Map<Shape, Shape> shapes = new HashMap<>();
        UnaryOperator<Shape> renamed = shape -> shapes.computeIfAbsent(shape, alteration::rename);
        Spool rewritten = new Spool(leased.context.limits().memory());
        try (added) {
            for (Piece piece : added) {
                List<Change> changes = piece.changes().stream()
                        .map(change -> change.entity().equals(entity) && Unreadable.tellsColumns(change.shape())
                                ? new Change(
                                        renamed.apply(change.shape()),
                                        change.operation(),
                                        rename(change.before(), renamed, alteration),
                                        rename(change.after(), renamed, alteration),
                                        change.transaction(),
                                        change.foreignKeysOff())
                                : change)
                        .toList();
                rewritten.add(new Piece(piece.sequence(), piece.transaction(), changes));
            }
        }
        return rewritten;
    }

    private static @Nullable Row rename(@Nullable Row row, UnaryOperator<Shape> renamed, Alteration alteration) {
        if (row == null) {
            return null;
        }
        Shape shape = renamed.apply(row.shape());
        @Nullable Object[] values = new Object[shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            String name = shape.columns().get(i).name();
            int position = row.shape().indexOf(alteration.origins().getOrDefault(name, name));
            values[i] = row.value(position >= 0 ? position : row.shape().indexOf(name));
        }
        return Row.of(shape, values);
    }
}
