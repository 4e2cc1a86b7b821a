package io.bactrian.internal.audit;

import io.bactrian.Column;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The target as it would be, had the tables and columns that are asked of this session been made. */
final class ProjectedSchemaSession extends DrySession {
    private final Map<String, Table> created = new HashMap<>();
    private final Map<String, List<TableColumn>> added = new HashMap<>();

    ProjectedSchemaSession(Session real) {
        super(real);
    }

    @Override
    public Optional<Table> describe(String name) {
        return Optional.ofNullable(created.get(name))
                .or(() -> super.describe(name))
                .map(table -> new Table(
                        table.schema(),
                        table.name(),
                        Stream.concat(table.columns().stream(), added(table).stream())
                                .toList(),
                        table.uniqueIndexes(),
                        table.foreignKeys(),
                        table.triggers(),
                        table.deferrable(),
                        table.unenforced()));
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        List<UniqueIndex> indexes = key.isEmpty() ? List.of() : List.of(new UniqueIndex("key", key, true, false));
        created.put(
                name,
                new Table(
                        "",
                        name,
                        columns.stream().map(ProjectedSchemaSession::column).toList(),
                        indexes,
                        List.of(),
                        false,
                        false));
    }

    @Override
    public void addColumn(Table table, Column column) {
        added.computeIfAbsent(table.id(), unused -> new ArrayList<>()).add(column(column));
    }

    boolean created(String name) {
        return created.containsKey(name);
    }

    List<TableColumn> added(Table table) {
        return added.getOrDefault(table.id(), List.of());
    }

    private static TableColumn column(Column column) {
        return new TableColumn(column.name(), column.type(), TableColumn.Access.WRITABLE, true);
    }
}
