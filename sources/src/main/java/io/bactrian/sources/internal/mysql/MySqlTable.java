package io.bactrian.sources.internal.mysql;

import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.List;
import java.util.Optional;

/**
 * A table with all its columns, in the order that the binlog has them.
 *
 * @param charset what a column that is added without one gets
 */
record MySqlTable(String schema, String name, String charset, List<MySqlColumn> columns, List<String> key) {
    String entity() {
        return schema + "." + name;
    }

    String quoted() {
        return MySqlSql.quote(schema) + "." + MySqlSql.quote(name);
    }

    MySqlColumn column(String column) {
        return columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(column))
                .findFirst()
                .orElseThrow();
    }

    List<MySqlColumn> selected(DebeziumOptions options) {
        return columns.stream()
                .filter(column -> options.selects(schema, name, column.name()))
                .toList();
    }

    Shape shape(DebeziumOptions options) {
        return new Shape(
                schema,
                name,
                selected(options).stream().map(MySqlColumn::toColumn).toList(),
                key);
    }

    /** Whether the binlog's rows mean the same by both definitions. */
    boolean readsLike(MySqlTable other) {
        return columns.stream()
                .map(MySqlColumn::reading)
                .toList()
                .equals(other.columns.stream().map(MySqlColumn::reading).toList());
    }

    /** Why its rows cannot be read, with the remedy. */
    Optional<String> obstacle(DebeziumOptions options) {
        List<MySqlColumn> selected = selected(options);
        if (selected.isEmpty() || !key.stream().map(this::column).allMatch(selected::contains)) {
            return Optional.of(
                    "a column of its key " + key + " is excluded, or it has no other. Capture the whole key");
        }
        Optional<MySqlColumn> stored =
                columns.stream().filter(column -> column.type().contains("/*")).findFirst();
        if (stored.isPresent()) {
            return stored.map(
                    column -> "its column " + column.name() + " is stored as " + column.type()
                            + ", which Bactrian cannot read from the binlog. Rebuild it in the ordinary form with ALTER TABLE ... MODIFY");
        }
        return selected.stream()
                .filter(column -> column.kind() == ColumnType.Kind.OTHER)
                .findFirst()
                .map(
                        column -> "its column " + column.name() + " is of the type "
                                + column.type()
                                + ", which Bactrian cannot read from the binlog. Change the type, or leave the column out with columnExcludeList");
    }
}
