package io.bactrian.camel.internal.exchange;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.camel.internal.exchange.rows.Cells;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether fields that the table has no column for may be left out. A misspelt key must not be: the rows would
 * get new ids, and no duplicate would ever be seen.
 */
final class UnknownFields {
    private UnknownFields() {}

    /** Why rows of this shape cannot be written, and the remedy, in whole sentences. */
    static Optional<String> objection(Shape shape, Table table, EntityOptions options) {
        List<String> unknown = shape.columns().stream()
                .map(Column::name)
                .filter(name -> table.indexOf(name) < 0)
                .toList();
        if (unknown.isEmpty()) {
            return Optional.empty();
        }
        List<String> columns = table.columns().stream().map(TableColumn::name).toList();
        if (unknown.size() == shape.columns().size()) {
            return Optional.of(Cells.delimiterAdvice(unknown.get(0))
                    .filter(advice -> unknown.size() == 1)
                    .orElse("none of the fields " + list(unknown) + " is a column. The table has " + list(columns)
                            + ". In a file, the first line must be the header."));
        }
        String lacks = "the table lacks the column " + unknown.get(0);
        List<String> key = options.keyColumns().isEmpty() ? shape.key() : options.keyColumns();
        Optional<List<String>> unfilled = key.isEmpty()
                ? table.uniqueIndexes().stream()
                        .filter(UniqueIndex::plain)
                        .map(UniqueIndex::columns)
                        .findFirst()
                : Optional.of(key).filter(named -> named.stream().anyMatch(unknown::contains));
        if (unfilled.isPresent()) {
            return Optional.of(lacks + ", and the other fields do not fill the key " + list(unfilled.get())
                    + ", so no duplicate could be seen. If that field is the key, rename it or set rename."
                    + unknown.get(0) + "=" + unfilled.get().get(0) + ". If not, take it out in the route.");
        }
        List<String> free = columns.stream()
                .filter(column ->
                        shape.columns().stream().noneMatch(field -> field.name().equalsIgnoreCase(column)))
                .toList();
        return options.schemaEvolution() == EntityOptions.SchemaEvolution.IGNORE
                ? Optional.empty()
                : Optional.of(lacks + ". Add it, take the field out, or set schemaEvolution=IGNORE."
                        + (free.isEmpty() ? "" : " The columns without a field are " + list(free) + "."));
    }

    /** Of bounded length, since a file's first line may be anything. */
    private static String list(List<String> names) {
        String all = String.join(", ", names);
        return "(" + (all.length() > 200 ? all.substring(0, 200) + "..." : all) + ")";
    }
}
