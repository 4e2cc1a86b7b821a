package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The target's tables, for bodies that do not say what their key and their types are. A target without
 * a schema describes a table by the shape that is given with its name. */
public record TargetTables(String target, TargetOptions options, BiFunction<String, Shape, Optional<Table>> describer)
        implements Destination {

    @Override
    public Optional<Table> table(Shape entity) {
        return describer.apply(options.of(entity.entity()).tableFor(entity), entity);
    }

    public Table require(Shape entity) {
        return table(entity)
                .orElseThrow(() -> new ConfigurationException(Values.oneLine("Cannot write to \"" + target
                        + "\": it has no table " + options.of(entity.entity()).tableFor(entity)
                        + ". Create it, or correct the option table.")));
    }

    @Override
    public List<String> key(Shape entity) {
        return key(entity, column -> true);
    }

    /** The columns that the user names; or else those of the first unique index, the primary key's first, that is filled. */
    public List<String> key(Shape entity, Predicate<String> filled) {
        List<String> named = options.of(entity.entity()).keyColumns();
        return !named.isEmpty()
                ? named
                : table(entity).stream()
                        .flatMap(table -> table.uniqueIndexes().stream())
                        .filter(UniqueIndex::plain)
                        .map(UniqueIndex::columns)
                        .filter(columns -> columns.stream().allMatch(filled))
                        .findFirst()
                        .orElse(List.of());
    }

    /** An entity by its name alone. */
    public static Shape named(String entity) {
        int dot = entity.lastIndexOf('.');
        return new Shape(entity.substring(0, Math.max(0, dot)), entity.substring(dot + 1), List.of(), List.of());
    }

    /**
     * Nothing lists the entities before they come, and yet a typo must not turn FAIL into UPSERT. So an entity that has
     * options must have a table, unless it is known.
     */
    public void refuseUnknownEntities(Collection<String> known) {
        for (String entity : options.entities().keySet()) {
            if (!options.allowUnknownEntities()
                    && !known.contains(entity)
                    && table(named(entity)).isEmpty()) {
                throw new ConfigurationException(
                        "There are options for the entity " + entity + ", which has no table on \""
                                + target + "\"." + Spelling.suggestion(entity, known)
                                + " For a table that does not exist yet, set allowUnknownEntities=true.");
            }
        }
    }

    /** Refuses an entity whose options seem to stand under another name. */
    public void refuseNamesake(Shape shape) {
        if (options.allowUnknownEntities() || options.entities().containsKey(shape.entity())) {
            return;
        }
        for (String entity : options.entities().keySet()) {
            if (named(entity).table().equalsIgnoreCase(named(shape.entity()).table())) {
                throw new ConfigurationException(Values.oneLine("There are options for the entity " + entity
                        + ", but the changes are of " + shape.entity()
                        + ". Correct the name, or set allowUnknownEntities=true if there are both."));
            }
        }
    }

    /** Text as a value of its column's kind, so that the keys "7" and "07" of a number are seen to be one. */
    public static @Nullable Object typed(@Nullable Object value, TableColumn column) {
        Kind kind = column.type().kind();
        return value instanceof String text && kind != Kind.REAL && kind != Kind.DOUBLE && kind != Kind.BINARY
                ? Values.parse(text, kind)
                : value;
    }
}
