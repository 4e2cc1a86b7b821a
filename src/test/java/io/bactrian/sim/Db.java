package io.bactrian.sim;

import io.bactrian.ColumnType;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A small database in memory, with keys, a unique index, foreign keys, triggers and a check. The applier under test and
 * the one-at-a-time specification both write to one, so that they differ in nothing but how they apply.
 *
 * <pre>
 * parent(id key, code unique, v, own)   child(id key, parent references parent, v, own)
 * plain(id key, v, own)                 bag(a, v), which has no key
 * twin(id key references parent, v, own)   note(parent references parent on delete set null, v), which has no key
 * node(id key, parent references node, v, own)
 * word(id key, v, own), whose id is text that is compared in any case
 * stamped(id key, v, own), whose trigger "stamp" turns v, and whose trigger "count" counts updates in own
 * </pre>
 *
 * No table takes v = 13, and only the target has the column own, whose default is 0.
 */
final class Db {
    static final long REFUSED = 13;
    static final Map<String, List<String>> COLUMNS = new TreeMap<>(Map.of(
            "parent", List.of("id", "code", "v", "own"),
            "child", List.of("id", "parent", "v", "own"),
            "plain", List.of("id", "v", "own"),
            "bag", List.of("a", "v"),
            "twin", List.of("id", "v", "own"),
            "note", List.of("parent", "v"),
            "node", List.of("id", "parent", "v", "own"),
            "word", List.of("id", "v", "own"),
            "stamped", List.of("id", "v", "own")));

    /** A row that was written. {@code old} is null for an insert, and {@code now} for a delete. */
    record Event(String table, Map<String, Object> old, Map<String, Object> now, boolean cascaded) {}

    final boolean cascades;
    final List<ForeignKey> foreignKeys;

    /** Whether the foreign keys and the trigger "stamp" are off. */
    boolean suspended;

    Consumer<Event> listener = event -> {};
    private final Map<String, List<Map<String, Object>>> tables = new TreeMap<>();
    private int depth;

    Db(boolean cascades) {
        this.cascades = cascades;
        COLUMNS.keySet().forEach(table -> tables.put(table, new ArrayList<>()));
        foreignKeys = List.of(
                key("child", "parent", "parent", Action.CASCADE),
                key("twin", "id", "parent", Action.CASCADE),
                key("note", "parent", "parent", Action.CLEAR),
                key("node", "parent", "node", Action.CASCADE));
    }

    private ForeignKey key(String child, String column, String parent, Action onDelete) {
        return new ForeignKey(
                child + "_fk",
                child,
                List.of(column),
                parent,
                List.of("id"),
                cascades ? onDelete : Action.REFUSE,
                cascades ? Action.CASCADE : Action.REFUSE);
    }

    static boolean isKeyed(String table) {
        return COLUMNS.get(table).contains("id");
    }

    static ColumnType type(String table, String column) {
        return ColumnType.of(
                table.equals("word") && column.equals("id") ? ColumnType.Kind.TEXT : ColumnType.Kind.BIGINT);
    }

    Db copy() {
        Db copy = new Db(cascades);
        copy.suspended = suspended;
        copy.listener = listener;
        tables.forEach((table, rows) -> copy.tables.get(table).addAll(rows));
        return copy;
    }

    Table describe(String table) {
        return new Table(
                "",
                table,
                COLUMNS.get(table).stream()
                        .map(name -> new TableColumn(
                                name,
                                type(table, name),
                                TableColumn.Access.WRITABLE,
                                type(table, name).kind() != ColumnType.Kind.TEXT))
                        .toList(),
                indexes(table),
                foreignKeys.stream()
                        .filter(key -> key.child().equals(table) || key.parent().equals(table))
                        .toList(),
                table.equals("stamped"),
                false);
    }

    private static List<UniqueIndex> indexes(String table) {
        List<UniqueIndex> indexes = new ArrayList<>();
        if (isKeyed(table)) {
            indexes.add(new UniqueIndex(table + "_pk", List.of("id"), true, false));
        }
        if (table.equals("parent")) {
            indexes.add(new UniqueIndex("uq_code", List.of("code"), true, false));
        }
        return indexes;
    }

    List<Map<String, Object>> where(String table, Map<String, Object> values) {
        return tables.get(table).stream()
                .filter(row -> values.entrySet().stream()
                        .allMatch(value -> value.getValue() instanceof String text
                                ? text.equalsIgnoreCase((String) row.get(value.getKey()))
                                : Objects.equals(row.get(value.getKey()), value.getValue())))
                .toList();
    }

    /** The first row whose column has this value; null if there is none, or the value is NULL. */
    Map<String, Object> find(String table, String column, Object value) {
        return value == null
                ? null
                : where(table, Map.of(column, value)).stream().findFirst().orElse(null);
    }

    /** Whether a child refers to this value, which no parent has. */
    boolean isOrphaned(ForeignKey key, Object value) {
        return find(key.parent(), "id", value) == null
                && find(key.child(), key.childColumns().get(0), value) != null;
    }

    /** What the children of a foreign key refer to. */
    List<Object> references(ForeignKey key) {
        return tables.get(key.child()).stream()
                .map(row -> row.get(key.childColumns().get(0)))
                .filter(Objects::nonNull)
                .toList();
    }

    void insert(String table, Map<String, Object> values) {
        Map<String, Object> row = new TreeMap<>();
        COLUMNS.get(table).forEach(column -> row.put(column, column.equals("own") ? (Object) 0L : null));
        row.putAll(values);
        check(table, null, row);
        stamp(table, row);
        tables.get(table).add(row);
        listener.accept(new Event(table, null, row, depth > 0));
    }

    void update(String table, Map<String, Object> old, Map<String, Object> values) {
        Map<String, Object> row = new TreeMap<>(old);
        row.putAll(values);
        check(table, old, row);
        stamp(table, row);
        if (table.equals("stamped")) {
            row.put("own", (Long) row.get("own") + 1);
        }
        List<ForeignKey> disturbed = Objects.equals(old.get("id"), row.get("id")) ? List.of() : disturbed(table, old);
        tables.get(table).set(tables.get(table).indexOf(old), row);
        listener.accept(new Event(table, old, row, depth > 0));
        disturbed.forEach(key -> cascade(key, old.get("id"), row.get("id"), false));
    }

    void delete(String table, Map<String, Object> row) {
        List<ForeignKey> disturbed = disturbed(table, row);
        if (tables.get(table).remove(row)) {
            listener.accept(new Event(table, row, null, depth > 0));
            disturbed.forEach(key -> cascade(key, row.get("id"), null, key.onDelete() == Action.CASCADE));
        }
    }

    private void stamp(String table, Map<String, Object> row) {
        if (table.equals("stamped") && !suspended && row.get("v") instanceof Long v) {
            row.put("v", (v + 1) % 3);
        }
    }

    /** The foreign keys by which rows refer to this one. */
    private List<ForeignKey> disturbed(String table, Map<String, Object> row) {
        List<ForeignKey> keys = foreignKeys.stream()
                .filter(key -> !suspended && key.parent().equals(table))
                .filter(key -> find(key.child(), key.childColumns().get(0), row.get("id")) != null)
                .toList();
        if (!keys.isEmpty() && !cascades) {
            throw RefusalException.other("foreign key", null, keys.get(0).child());
        }
        return keys;
    }

    private void cascade(ForeignKey key, Object old, Object now, boolean deletes) {
        String column = key.childColumns().get(0);
        depth++;
        try {
            for (Map<String, Object> child : where(key.child(), Map.of(column, old))) {
                if (deletes) {
                    delete(key.child(), child);
                } else {
                    update(key.child(), child, Collections.singletonMap(column, now));
                }
            }
        } finally {
            depth--;
        }
    }

    private void check(String table, Map<String, Object> old, Map<String, Object> row) {
        for (UniqueIndex index : indexes(table)) {
            String column = index.columns().get(0);
            Map<String, Object> holder = find(table, column, row.get(column));
            if (holder != null && !holder.equals(old)) {
                throw RefusalException.duplicate("duplicate on " + index.name(), null, table, index.name());
            }
        }
        if (Objects.equals(row.get("v"), REFUSED)) {
            throw RefusalException.other("check", null, table);
        }
        for (ForeignKey key : foreignKeys) {
            Object value =
                    key.child().equals(table) ? row.get(key.childColumns().get(0)) : null;
            Map<String, Object> parent = find(key.parent(), "id", value);
            // A row that changes its key is no parent of its own any more.
            if (!suspended && value != null && (parent == null || (parent == old && !value.equals(row.get("id"))))) {
                throw RefusalException.other("foreign key", null, table);
            }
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
