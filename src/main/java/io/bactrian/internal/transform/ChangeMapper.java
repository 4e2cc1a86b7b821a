package io.bactrian.internal.transform;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns the source's changes into the target's: it filters rows, replaces invalid dates, and renames columns, in that
 * order. Types and keys stay. A change must pass it exactly once. Several threads may use it.
 *
 * <p>Its methods throw {@link ConfigurationException} for a table or a change that the options cannot map.
 */
public final class ChangeMapper {
    private final TargetOptions options;
    private final TargetDates dates;
    private final Map<Shape, Shape> shapes = new ConcurrentHashMap<>();
    private final boolean idle;

    /** For a target that is taken to have every date of the calendar, and no others. */
    public ChangeMapper(TargetOptions options) {
        this(options, TargetDates.CALENDAR);
    }

    public ChangeMapper(TargetOptions options, TargetDates dates) {
        this.options = options;
        this.dates = dates;
        this.idle = options.defaults().mapping().fingerprint().isEmpty()
                && options.entities().values().stream()
                        .allMatch(entity -> entity.mapping().fingerprint().isEmpty());
    }

    /** Whether every change stays as it is. */
    public boolean isIdle() {
        return idle;
    }

    /** A table of the source, with the target's column names. */
    public Shape shape(Shape source) {
        return idle || !Unreadable.tellsColumns(source)
                ? source
                : shapes.computeIfAbsent(source, options.of(source.entity()).mapping()::shape);
    }

    /** The changes that the target gets for these. */
    public List<Change> map(List<Change> changes) {
        if (idle) {
            return changes;
        }
        List<Change> mapped = new ArrayList<>(changes.size());
        changes.forEach(change -> map(change, (entity, column) -> {}).ifPresent(mapped::add));
        return mapped;
    }

    /**
     * The change that the target gets for this one, if any.
     *
     * @param nulled hears the entity and the source's column of each new value that {@code invalidDates} made NULL
     */
    public Optional<Change> map(Change change, BiConsumer<String, String> nulled) {
        if (Unreadable.is(change.shape())) {
            return Optional.of(change);
        }
        EntityOptions entity = options.of(change.entity());
        boolean nulls = entity.mapping().invalidDates() == MappingOptions.InvalidDates.NULL;
        return RowFilter.apply(change, entity)
                .map(kept -> new Change(
                        shape(kept.shape()),
                        kept.operation(),
                        row(kept.before(), row -> nulls ? dates.nullInvalid(row, column -> {}) : row),
                        row(
                                kept.after(),
                                row -> nulls
                                        ? dates.nullInvalid(row, column -> nulled.accept(kept.entity(), column))
                                        : row),
                        kept.transaction(),
                        change.foreignKeysOff() || kept.foreignKeysOff()));
    }

    private @Nullable Row row(@Nullable Row source, UnaryOperator<Row> mapValues) {
        if (source == null) {
            return null;
        }
        Row row = mapValues.apply(source);
        Shape shape = shape(row.shape());
        if (shape.equals(row.shape())) {
            return row;
        }
        @Nullable Object[] values = new Object[shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.value(i);
        }
        return Row.of(shape, values);
    }
}
