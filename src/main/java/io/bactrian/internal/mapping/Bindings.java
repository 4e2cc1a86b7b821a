package io.bactrian.internal.mapping;

import static java.util.Objects.requireNonNull;

import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.Marks;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's tables as one writer knows them, and the bindings of entities to them. It only reads the target. */
public final class Bindings {
    private final Session session;
    private final TargetOptions options;
    private final Relations relations = new Relations();
    private final Map<String, Optional<Table>> tables = new HashMap<>();
    private final Map<String, Long> describedAt = new HashMap<>();
    private final Map<String, String> unusable = new HashMap<>();
    private final Map<Shape, Binding> bindings = new HashMap<>();
    private final Set<Shape> expected = ConcurrentHashMap.newKeySet();
    private final Map<String, String> behaviours = new HashMap<>();
    private final Map<String, String> feeders = new HashMap<>();
    private final Set<String> retired = new HashSet<>();
    private final Set<String> lenient = new HashSet<>();
    private final Map<String, TriggerPolicy> policies = new HashMap<>();
    private final Map<String, Shape> entities = new LinkedHashMap<>();
    private boolean relays = true;

    public Bindings(Session session, TargetOptions options) {
        this.session = session;
        this.options = options;
    }

    /** For rows that the source need not have. They are not marked as its own, so an opposite pipeline takes them there. */
    public static Bindings unmarked(Session session, TargetOptions options) {
        Bindings bindings = new Bindings(session, options);
        bindings.relays = false;
        return bindings;
    }

    public EntityOptions options(Shape shape) {
        return options.of(shape.entity());
    }

    public Relations relations() {
        return relations;
    }

    /** Makes an entity known, so that others see whether they share its table. */
    public void introduce(Shape shape) {
        entities.putIfAbsent(shape.entity(), shape);
    }

    /**
     * Takes in what the source does by itself to an entity's table.
     *
     * @param behaviour as {@link TableBehaviour#encode} gives it; null if it is unknown
     * @param strict whether a trigger that would run a second time refuses the entity's writes
     */
    public void learn(Shape shape, @Nullable String behaviour, boolean strict) {
        introduce(shape);
        boolean changed = strict ? lenient.remove(shape.entity()) : lenient.add(shape.entity());
        if (behaviour != null && !behaviour.equals(behaviours.put(shape.entity(), behaviour))) {
            changed = true;
            // The migration that changed the source's table may have changed the target's too.
            tables.remove(options(shape).tableFor(shape));
            policies.remove(shape.entity());
            String database = TableBehaviour.decode(behaviour).database();
            feeders.compute(
                    shape.entity(),
                    (entity, old) -> database.isEmpty()
                            ? null
                            : Feeder.PREFIX
                                    + Direction.feeder(database, options(shape)).code());
        }
        if (changed) {
            bindings.clear();
        }
    }

    /** What an entity's state should say of its pipeline, as the fact {@link Feeder#FACT}. */
    public @Nullable String feeder(String entity) {
        return feeders.get(entity);
    }

    /** Says whether an entity has gone on under another name, and so no longer has rows of its own in its table. */
    public void retire(String entity, boolean is) {
        if (is) {
            retired.add(entity);
        } else {
            retired.remove(entity);
        }
    }

    /** As {@link #learn} was last told; true if it never was. */
    public boolean isStrict(Shape shape) {
        return !lenient.contains(shape.entity());
    }

    private TableBehaviour behaviour(String entity) {
        return TableBehaviour.decode(behaviours.get(entity));
    }

    /** The table that an entity is written to, if it exists. */
    public Optional<Table> table(Shape shape) {
        introduce(shape);
        String name = options(shape).tableFor(shape);
        if (expected.add(shape)
                && Unreadable.tellsColumns(shape)
                && session.expect(
                        name, SchemaEvolver.columns(shape, options(shape)), Binding.keyNames(shape, options(shape)))
                && tables.containsKey(name)) {
            refresh(shape);
        }
        Optional<Table> table = tables.get(name);
        if (table == null) {
            table = describe(name).map(found -> behaviour(shape.entity()).hasHeirs() ? withoutHeirs(found) : found);
            tables.put(name, table);
            table.ifPresent(relations::learn);
        }
        return table;
    }

    /** The source's heirs are entities of their own, so no trigger routes a parent's rows to the target's. */
    private static Table withoutHeirs(Table table) {
        return table.heirs() != Table.Heirs.INCLUDED
                ? table
                : new Table(
                        table.schema(),
                        table.name(),
                        table.columns(),
                        table.uniqueIndexes(),
                        table.foreignKeys(),
                        table.triggers(),
                        table.deferrable(),
                        table.unenforced(),
                        Table.Heirs.LEFT_ALONE);
    }

    private Optional<Table> describe(String name) {
        unusable.remove(name);
        describedAt.put(name, System.nanoTime());
        try {
            return session.describe(name);
        } catch (RefusalException e) {
            unusable.put(name, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Why an entity's table counts as absent although it exists, if it does. */
    public Optional<String> unusable(Shape shape) {
        return Optional.ofNullable(unusable.get(options(shape).tableFor(shape)));
    }

    /**
     * Describes anew the first of these entities' tables whose description is older than this. A column that was narrowed
     * meanwhile would round values without an error, and one table a write keeps the cost even.
     */
    public void refreshOne(Collection<Shape> shapes, Duration age) {
        long now = System.nanoTime();
        shapes.stream()
                .filter(shape -> now - describedAt.getOrDefault(options(shape).tableFor(shape), now) > age.toNanos())
                .findFirst()
                .ifPresent(this::refresh);
    }

    /** The binding of a shape, if its table exists. Columns that the table lacks are left out. */
    public Optional<Binding> find(Shape shape) {
        Binding known = bindings.get(shape);
        if (known != null) {
            return Optional.of(known);
        }
        Optional<Binding> binding = table(shape).map(table -> bind(shape, table));
        binding.ifPresent(made -> bindings.put(shape, made));
        return binding;
    }

    private Binding bind(Shape shape, Table table) {
        TableBehaviour behaviour = behaviour(shape.entity());
        Map<String, String> replicated = new HashMap<>();
        if (!table.foreignKeys().isEmpty() && behaviour.cascadeLog() != TableBehaviour.CascadeLog.UNKNOWN) {
            List.copyOf(entities.values())
                    .forEach(other -> table(other).ifPresent(its -> replicated.put(other.entity(), its.id())));
        }
        Marks marks = session.marks();
        Direction direction = !relays || behaviour.database().isEmpty()
                ? Direction.UNKNOWN
                : new Direction(
                        behaviour.database(),
                        marks.databaseOf(table),
                        marks.obstacle().orElse(null),
                        table.name().equals(shape.table()),
                        behaviour.feeders());
        return new Binding(
                shape,
                options(shape),
                table,
                relations,
                direction,
                (constraints, filled) -> new ReactionPlan(
                        policy(shape),
                        isStrict(shape),
                        behaviour.cascadeLog(),
                        constraints,
                        filled,
                        new ReplicatedTables(
                                replicated,
                                this::behaviour,
                                entity -> policy(requireNonNull(entities.get(entity)))
                                        .allowsOrdinary(),
                                relations)));
    }

    private TriggerPolicy policy(Shape shape) {
        Table table = table(shape).orElseThrow();
        TriggerPolicy known = policies.get(shape.entity());
        if (known == null || !known.table().equals(table)) {
            known = readPolicy(shape, table);
            policies.put(shape.entity(), known);
        }
        return known;
    }

    /** A table that has no triggers and no foreign keys, here or at the source, costs no query. */
    private TriggerPolicy readPolicy(Shape shape, Table table) {
        Reactions reactions = session.reactions();
        List<String> atSource = behaviour(shape.entity()).triggers();
        boolean triggers = table.triggers() || (atSource != null && !atSource.isEmpty());
        return new TriggerPolicy(
                table,
                options(shape).targetTriggers(),
                triggers ? reactions.triggers(table).orElse(null) : List.of(),
                atSource,
                table.triggers() || !table.foreignKeys().isEmpty()
                        ? reactions.obstacle(table).orElse(null)
                        : null);
    }

    /** The binding of a shape whose table is known to exist. Once each shape was found, several threads may ask. */
    public Binding get(Shape shape) {
        return find(shape).orElseThrow();
    }

    /** Describes an entity's table anew, and its neighbours if its foreign keys changed. Tells whether it changed. */
    public boolean refresh(Shape shape) {
        Optional<Table> stale = tables.remove(options(shape).tableFor(shape));
        Optional<Table> fresh = table(shape);
        if (fresh.equals(stale)) {
            TriggerPolicy old = policies.remove(shape.entity());
            boolean changed = old != null && fresh.isPresent() && !old.equals(policy(shape));
            if (changed) {
                bindings.clear();
            }
            return changed;
        }
        Set<String> affected = new HashSet<>();
        for (Table table : Stream.of(stale, fresh)
                .filter(Objects::nonNull)
                .flatMap(Optional::stream)
                .toList()) {
            affected.add(table.id());
            table.foreignKeys().forEach(link -> affected.addAll(List.of(link.child(), link.parent())));
        }
        tables.values()
                .removeIf(table -> !table.equals(fresh)
                        && table.filter(known -> affected.contains(known.id())).isPresent());
        List.copyOf(entities.values()).stream().filter(expected::contains).forEach(this::table);
        bindings.values().removeIf(binding -> affected.contains(binding.table().id()));
        return true;
    }

    /** The other entities that are written to the same table. Several threads may ask. */
    public List<Shape> sharing(Shape shape) {
        String name = options(shape).tableFor(shape);
        return entities.values().stream()
                .filter(other -> !other.entity().equals(shape.entity()) && !retired.contains(other.entity()))
                .filter(other -> {
                    String otherName = options(other).tableFor(other);
                    return otherName.equals(name)
                            || (!idOf(name).isEmpty() && idOf(name).equals(idOf(otherName)));
                })
                .toList();
    }

    private String idOf(String name) {
        return tables.getOrDefault(name, Optional.empty()).map(Table::id).orElse("");
    }

    /** Whether a table of one of these shapes has a constraint that can wait until the commit. */
    public boolean anyDeferrable(Collection<Shape> shapes) {
        return shapes.stream()
                .anyMatch(shape -> table(shape).filter(Table::deferrable).isPresent());
    }
}
