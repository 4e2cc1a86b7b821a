package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNullElse;

import io.bactrian.ColumnType;
import io.bactrian.Shape;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A table with all its columns, in the order that the binlog has them.
 *
 * @param charset what a column that is added without one gets
 * @param uniques the columns of its primary key and of its unique indexes on whole columns, by index
 * @param retired the names, in lower case, that columns have had before. The target may still hold their values
 * @param formerNames in a working table of an online schema change, the first names of the columns that were renamed
 * @param gone whether it was dropped or renamed, so that this is only its last definition
 */
record MySqlTable(
        String schema,
        String name,
        String charset,
        List<MySqlColumn> columns,
        List<String> key,
        Map<String, List<String>> uniques,
        List<String> retired,
        Map<String, String> formerNames,
        boolean gone) {
    static final String PRIMARY = "PRIMARY";

    /** An older history has only the first five properties. A version is named by its bytes, so the maps are sorted. */
    MySqlTable {
        uniques = new TreeMap<>(requireNonNullElse(uniques, key.isEmpty() ? Map.of() : Map.of(PRIMARY, key)));
        retired = requireNonNullElse(retired, List.of());
        formerNames = new TreeMap<>(requireNonNullElse(formerNames, Map.of()));
    }

    /** What a CREATE TABLE starts from. */
    static MySqlTable blank(TableName name) {
        return new MySqlTable(
                name.schema(), name.name(), "", List.of(), List.of(), Map.of(), List.of(), Map.of(), false);
    }

    /** A new table with this one's columns. */
    MySqlTable copiedAs(TableName other) {
        return new MySqlTable(other.schema(), other.name(), charset, columns, key, uniques, List.of(), Map.of(), false);
    }

    MySqlTable movedTo(TableName other) {
        return new MySqlTable(other.schema(), other.name(), charset, columns, key, uniques, retired, Map.of(), false);
    }

    MySqlTable dropped() {
        return new MySqlTable(schema, name, charset, columns, key, uniques, retired, formerNames, true);
    }

    /** This table from the catalog, with what only its earlier definition knows. */
    MySqlTable succeeding(@Nullable MySqlTable earlier) {
        return earlier == null
                ? this
                : new MySqlTable(
                        schema, name, charset, columns, key, uniques, earlier.retired, earlier.formerNames, false);
    }

    /** This table after an ALTER TABLE. {@code origins} has the old name of each column that stays, by its new name. */
    MySqlTable edited(
            String newCharset,
            List<MySqlColumn> newColumns,
            Map<String, List<String>> newUniques,
            Map<String, String> origins) {
        Set<String> given = new TreeSet<>(retired);
        columns.forEach(column -> given.add(column.name().toLowerCase(Locale.ROOT)));
        newColumns.forEach(column -> given.remove(column.name().toLowerCase(Locale.ROOT)));
        Map<String, String> first = new HashMap<>();
        if (tableName().workedOn().isPresent()) {
            origins.forEach((now, old) -> first.put(now, formerNames.getOrDefault(old, old)));
            first.entrySet().removeIf(names -> names.getKey().equals(names.getValue()));
        }
        List<String> required = newColumns.stream()
                .filter(MySqlColumn::required)
                .map(MySqlColumn::name)
                .toList();
        List<List<String>> candidates =
                newUniques.values().stream().filter(required::containsAll).toList();
        List<String> newKey = newUniques.getOrDefault(
                PRIMARY, candidates.contains(key) ? key : candidates.isEmpty() ? List.of() : candidates.get(0));
        return new MySqlTable(
                schema, name, newCharset, newColumns, newKey, newUniques, List.copyOf(given), first, false);
    }

    /** For each column that another table has too, its name there, by its name here. */
    Map<String, String> originsIn(MySqlTable other) {
        Map<String, String> origins = new LinkedHashMap<>();
        for (MySqlColumn column : columns) {
            if (formerNames.containsKey(column.name()) || !formerNames.containsValue(column.name())) {
                other.find(formerNames.getOrDefault(column.name(), column.name()))
                        .ifPresent(old -> origins.put(column.name(), old.name()));
            }
        }
        return origins;
    }

    boolean hasRetired(String column) {
        return retired.contains(column.toLowerCase(Locale.ROOT));
    }

    TableName tableName() {
        return new TableName(schema, name);
    }

    String entity() {
        return schema + "." + name;
    }

    String quoted() {
        return MySqlSql.quote(schema) + "." + MySqlSql.quote(name);
    }

    Optional<MySqlColumn> find(String column) {
        return columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(column))
                .findFirst();
    }

    MySqlColumn column(String column) {
        return find(column).orElseThrow();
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
