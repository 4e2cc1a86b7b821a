package io.bactrian.catalog.internal.cutover;

import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.spi.Table;
import java.util.List;

/**
 * A source's table and the target's that it is written to.
 *
 * @param shape the columns that the source captures, under its own names
 * @param table the target's table as the pipeline sees it
 */
record TablePair(Shape shape, EntityOptions options, Table table, TableSchema source, TableSchema target) {
    /**
     * One column at both ends.
     *
     * @param from its type at the source
     * @param to its type on the target
     */
    record ColumnLink(Field source, Field target, ColumnType from, ColumnType to) {}

    /** Whether the pipeline writes this column of the source. */
    boolean carries(String column) {
        return shape.indexOf(column) >= 0 && table.indexOf(options.mapping().column(column)) >= 0;
    }

    /** The target's name for a column of the source. */
    String name(String column) {
        if (!carries(column)) {
            throw new NotCarriedException("the column " + column + " is not replicated");
        }
        return table.columns()
                .get(table.indexOf(options.mapping().column(column)))
                .name();
    }

    List<String> names(List<String> columns) {
        return columns.stream().map(this::name).toList();
    }

    /** Both ends must be SQL databases. */
    ColumnLink link(String column) {
        String name = name(column);
        return new ColumnLink(
                source.field(column).orElseThrow(),
                target.field(name).orElseThrow(),
                shape.columns().get(shape.indexOf(column)).type(),
                table.columns().get(table.indexOf(name)).type());
    }
}
