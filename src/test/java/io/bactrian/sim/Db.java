package io.bactrian.sim;

import io.bactrian.ColumnType;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A small database in memory, with keys, a unique index, a foreign key and a check. The applier under test and the
 * one-at-a-time specification both write to one, so that they differ in nothing but how they apply.
 *
 * <pre>
 * parent(id key, code unique, v, own)   child(id key, parent references parent, v, own)
 * plain(id key, v, own)                 bag(a, v), which has no key
 * </pre>
 *
 * No table takes v = 13, and only the target has the column own, whose default is 0.
 */
final class Db {
    static final long REFUSED = 13;
    static final Map<String, List<String>> COLUMNS = Map.of(
            "parent",
            List.of("id", "code", "v", "own"),
            "child",
            List.of("id", "parent", "v", "own"),
            "plain",
            List.of("id", "v", "own"),
            "bag",
            List.of("a", "v"));

    final boolean cascades;
    private final Map<String, List<Map<String, Object>>> tables = new TreeMap<>();

    Db(boolean cascades) {
        this.cascades = cascades;
        COLUMNS.keySet().forEach(table -> tables.put(table, new ArrayList<>()));
    }

    Db copy() {
        Db copy = new Db(cascades);
        tables.forEach((table, rows) -> copy.tables.get(table).addAll(rows));
        return copy;
    }

    Table describe(String table) {
        List<UniqueIndex> indexes = new ArrayList<>();
        if (!table.equals("bag")) {
            indexes.add(new UniqueIndex(table + "_pk", List.of("id"), true, false));
        }
        if (table.equals("parent")) {
            indexes.add(new UniqueIndex("uq_code", List.of("code"), true, false));
        }
        List<ForeignKey> links = table.equals("parent") || table.equals("child")
                ? List.of(new ForeignKey("fk", "child", List.of("parent"), "parent", List.of("id"), cascades, cascades))
                : List.of();
        return new Table(
                "",
                table,
                COLUMNS.get(table).stream()
                        .map(name -> new TableColumn(
                                name, ColumnType.of(ColumnType.Kind.BIGINT), TableColumn.Access.WRITABLE, true))
                        .toList(),
                indexes,
                links,
                false,
                false);
    }

    List<Map<String, Object>> where(String table, Map<String, Object> values) {
        return tables.get(table).stream()
                .filter(row -> values.entrySet().stream()
                        .allMatch(value -> Objects.equals(row.get(value.getKey()), value.getValue())))
                .toList();
    }

    /** The first row whose column has this value; null if there is none, or the value is NULL. */
    Map<String, Object> find(String table, String column, Object value) {
        return value == null
                ? null
                : where(table, Map.of(column, value)).stream().findFirst().orElse(null);
    }

    void insert(String table, Map<String, Object> values) {
        Map<String, Object> row = new TreeMap<>();
        COLUMNS.get(table).forEach(column -> row.put(column, column.equals("own") ? (Object) 0L : null));
        row.putAll(values);
        check(table, null, row);
        tables.get(table).add(row);
    }

    void update(String table, Map<String, Object> old, Map<String, Object> values) {
        Map<String, Object> row = new TreeMap<>(old);
        row.putAll(values);
        check(table, old, row);
        List<Map<String, Object>> children =
                Objects.equals(old.get("id"), row.get("id")) ? List.of() : children(table, old);
        tables.get(table).set(tables.get(table).indexOf(old), row);
        children.forEach(child -> update("child", child, Map.of("parent", row.get("id"))));
    }

    void delete(String table, Map<String, Object> row) {
        children(table, row).forEach(child -> delete("child", child));
        tables.get(table).remove(row);
    }

    private List<Map<String, Object>> children(String table, Map<String, Object> row) {
        List<Map<String, Object>> children =
                table.equals("parent") ? where("child", Map.of("parent", row.get("id"))) : List.of();
        if (!children.isEmpty() && !cascades) {
            throw RefusalException.other("foreign key", null, "child");
        }
        return children;
    }

    private void check(String table, Map<String, Object> old, Map<String, Object> row) {
        for (UniqueIndex index : describe(table).uniqueIndexes()) {
            String column = index.columns().get(0);
            Map<String, Object> holder = find(table, column, row.get(column));
            if (holder != null && !holder.equals(old)) {
                throw RefusalException.duplicate("duplicate on " + index.name(), null, table, index.name());
            }
        }
        if (Objects.equals(row.get("v"), REFUSED)) {
            throw RefusalException.other("check", null, table);
        } else if (row.get("parent") != null && find("parent", "id", row.get("parent")) == null) {
            throw RefusalException.other("foreign key", null, table);
        }
    }

    /** Every row, in an order that does not depend on how they were written. */
    List<String> dump() {
        return tables.entrySet().stream()
                .flatMap(table -> table.getValue().stream().map(row -> table.getKey() + row))
                .sorted()
                .toList();
    }
}
