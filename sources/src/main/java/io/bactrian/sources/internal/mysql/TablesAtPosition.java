package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The source's tables as they are at the pipeline's position. The catalog is ahead of that: it would alter an entity
 * before its older changes are written, and show a renamed table as a new one.
 */
final class TablesAtPosition {
    private final MySqlSql sql;
    private final DebeziumOptions options;

    /** For a name that the catalog has gained or lost, where the binlog ended when that was first seen. */
    private final Map<String, BinlogPosition> seenAt = new HashMap<>();

    private String version = "";
    private Map<String, MySqlTable> definitions = Map.of();

    TablesAtPosition(MySqlSql sql, DebeziumOptions options) {
        this.sql = sql;
        this.options = options;
    }

    /** {@code present} are the catalog's tables. */
    List<SourceTable> of(List<SourceTable> present, BinlogPosition position, Feed feed) {
        if (!version.equals(position.schema())) {
            definitions = new SchemaHistory(feed).tablesAt(position.schema());
            version = position.schema();
        }
        Set<String> gained = new HashSet<>();
        Set<String> lost = new TreeSet<>();
        definitions.values().stream()
                .filter(table -> !table.gone()
                        && options.selects(table.schema(), table.name())
                        && feed.copy(table.entity()) != null)
                .forEach(table -> lost.add(table.entity()));
        for (SourceTable table : present) {
            lost.remove(table.entity());
            if (feed.copy(table.entity()) == null || feed.revisions().isRetired(table.entity())) {
                gained.add(table.entity());
            }
        }
        seenAt.keySet().removeIf(name -> !gained.contains(name) && !lost.contains(name));
        if (seenAt.size() < gained.size() + lost.size()) {
            BinlogPosition end = BinlogPosition.present(sql);
            Stream.concat(gained.stream(), lost.stream()).forEach(name -> seenAt.putIfAbsent(name, end));
        }
        Predicate<String> ahead =
                name -> seenAt.containsKey(name) && seenAt.get(name).isAfter(position);
        List<SourceTable> tables = new ArrayList<>();
        present.stream().filter(table -> !ahead.test(table.entity())).forEach(table -> tables.add(then(table, feed)));
        // No snapshot can be taken of a table that has left the catalog.
        lost.stream()
                .filter(name -> ahead.test(name) && !feed.toCopy().contains(name))
                .map(name -> requireNonNull(definitions.get(name)).shape(options))
                .forEach(shape -> tables.add(new SourceTable(shape, true, null, false, List.of())));
        return tables;
    }

    private SourceTable then(SourceTable table, Feed feed) {
        MySqlTable known = definitions.get(table.entity());
        Shape declared = feed.revisions().shape(table.entity());
        return known == null || declared == null
                ? table
                : new SourceTable(
                        known.gone() ? declared : known.shape(options),
                        table.logged(),
                        table.refusal(),
                        table.denied(),
                        table.notes());
    }
}
