package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.source.Alteration;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.debezium.relational.TableId;
import io.debezium.relational.ValueConverter;
import io.debezium.relational.mapping.ColumnMappers;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint's {@code column.mask}, {@code column.truncate} and {@code skippedOperations} options, applied ahead of
 * the route's steps. One place serves the snapshot and the log, so that a masked value is the same in both.
 * The pipeline and a verify beside it take turns, so that no step has to be safe for two threads.
 */
final class Masks implements RouteSteps {
    private final DebeziumOptions options;
    private final RouteSteps route;
    private final @Nullable ColumnMappers mappers;
    private final Set<Operation> skipped;
    private final Map<Shape, Map<Column, ValueConverter>> masks = new HashMap<>();

    Masks(DebeziumOptions options, RouteSteps route) {
        this.options = options;
        this.route = route;
        this.mappers = options.columnMappers();
        this.skipped = options.skippedOperations();
    }

    @Override
    public synchronized List<Change> pass(List<Change> changes) {
        List<Change> masked = new ArrayList<>(changes.size());
        for (Change change : changes) {
            if (change.transaction().snapshot() || !skipped.contains(change.operation())) {
                Map<Column, ValueConverter> own = masks.computeIfAbsent(change.shape(), this::masksOf);
                masked.add(own.isEmpty() ? change : change.mapRows(row -> mask(row, own)));
            }
        }
        return masked.isEmpty() ? masked : route.pass(masked);
    }

    /** A mask names its table and column, and covers text alone. */
    @Override
    public Optional<String> objection(Alteration alteration) {
        Set<String> masked =
                masksOf(alteration.after()).keySet().stream().map(Column::name).collect(Collectors.toSet());
        return masksOf(alteration.before()).keySet().stream()
                .flatMap(column -> alteration.successor(column.name()).stream())
                .filter(column -> !masked.contains(column))
                .findFirst()
                .map(column -> "The source has altered a masked column, and no mask covers it now that it is "
                        + alteration.after().entity() + "." + column
                        + ". Mend the mask or exclude the column, restart, and resume.");
    }

    private static Row mask(Row row, Map<Column, ValueConverter> masks) {
        Row masked = row;
        for (Map.Entry<Column, ValueConverter> mask : masks.entrySet()) {
            String name = mask.getKey().name();
            masked = masked.with(
                    mask.getKey(), row.containsKey(name) ? mask.getValue().convert(row.get(name)) : Row.ABSENT);
        }
        return masked;
    }

    /** By the column as it is afterwards: a mask may be longer than what it hides. */
    private Map<Column, ValueConverter> masksOf(Shape shape) {
        TableId table = options.tableId(shape.schema(), shape.table());
        Map<Column, ValueConverter> own = new LinkedHashMap<>();
        for (Column column : shape.columns()) {
            ColumnType.Kind kind = column.type().kind();
            if (mappers != null && (kind == ColumnType.Kind.TEXT || kind == ColumnType.Kind.CHAR)) {
                ValueConverter mask = mappers.mappingConverterFor(
                        table,
                        io.debezium.relational.Column.editor()
                                .name(column.name())
                                .type("text")
                                .jdbcType(Types.VARCHAR)
                                .length(column.type().size())
                                .create());
                if (mask != null) {
                    own.put(new Column(column.name(), ColumnType.of(ColumnType.Kind.TEXT)), mask);
                }
            }
        }
        return own;
    }

    @Override
    public void check() {
        route.check();
    }
}
