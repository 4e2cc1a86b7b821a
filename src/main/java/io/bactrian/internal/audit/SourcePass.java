package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.spi.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One pass over the source's tables, parents before their children. */
final class SourcePass {
    private SourcePass() {}

    /** Hands over the rows in runs of one shape, and returns how many there were. */
    static long run(SourceReader source, Bindings bindings, ComparisonProgress progress, Consumer<List<Change>> runs) {
        Map<Shape, String> tables = new HashMap<>();
        source.tables()
                .forEach(shape ->
                        tables.put(shape, bindings.table(shape).map(Table::id).orElse(shape.entity())));
        long total = source.tables().stream().mapToLong(source::estimate).sum();
        long[] rows = {0};
        for (Shape table :
                bindings.relations().parentsFirst(source.tables(), shape -> tables.getOrDefault(shape, ""))) {
            progress.report(table.entity(), rows[0], total);
            source.read(table, (changes, read) -> {
                changes.stream()
                        .filter(change -> change.after() != null)
                        .collect(Collectors.groupingBy(Change::shape, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .forEach(runs);
                rows[0] += read;
                progress.report(table.entity(), rows[0], total);
            });
        }
        return rows[0];
    }
}
