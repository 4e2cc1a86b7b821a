package io.bactrian;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The name, columns and key of an entity, as they were when a change was made. Immutable. */
public final class Shape {
    private static final AtomicLong SERIALS = new AtomicLong();

    private final String schema;
    private final String table;
    private final String entity;
    private final List<Column> columns;
    private final List<String> key;
    private final Map<String, Integer> positions = new HashMap<>();
    private final int hash;

    /** Shapes that were found equal share the lower serial, since every change has its shape looked up in maps. */
    private volatile long serial = SERIALS.incrementAndGet();

    /** Rows that a step changes in the same way share one shape, which keeps them in one batch. */
    private final Map<Object, Shape> derived = new ConcurrentHashMap<>();

    /**
     * Describes an entity.
     *
     * @param schema the schema or database that holds the table; empty if there is none
     * @param key the columns that identify a row; empty if the table has no key
     */
    public Shape(String schema, String table, List<Column> columns, List<String> key) {
        this.schema = schema;
        this.table = table;
        this.entity = schema.isEmpty() ? table : schema + "." + table;
        this.columns = List.copyOf(columns);
        this.key = List.copyOf(key);
        for (Column column : columns) {
            if (positions.put(column.name(), positions.size()) != null) {
                throw new IllegalArgumentException(entity + " has two columns named " + column.name());
            }
        }
        this.hash = Objects.hash(entity, this.columns, this.key);
    }

    public String schema() {
        return schema;
    }

    public String table() {
        return table;
    }

    /** The entity's name, such as {@code public.orders}. */
    public String entity() {
        return entity;
    }

    public List<Column> columns() {
        return columns;
    }

    public List<String> key() {
        return key;
    }

    /** The position of a column, or -1. */
    public int indexOf(String column) {
        return positions.getOrDefault(column, -1);
    }

    Shape with(Column column) {
        return derived.computeIfAbsent(column, unused -> {
            List<Column> changed = new ArrayList<>(columns);
            int position = indexOf(column.name());
            if (position < 0) {
                changed.add(column);
            } else {
                changed.set(position, column);
            }
            return new Shape(schema, table, changed, key);
        });
    }

    Shape without(String column) {
        return derived.computeIfAbsent(
                column,
                unused -> new Shape(
                        schema,
                        table,
                        columns.stream()
                                .filter(each -> !each.name().equals(column))
                                .toList(),
                        key));
    }

    Shape rename(String column, String name) {
        return derived.computeIfAbsent(
                List.of(column, name),
                unused -> new Shape(
                        schema,
                        table,
                        columns.stream()
                                .map(each -> each.name().equals(column) ? new Column(name, each.type()) : each)
                                .toList(),
                        key.stream()
                                .map(each -> each.equals(column) ? name : each)
                                .toList()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Shape shape) || hash != shape.hash) {
            return false;
        } else if (serial == shape.serial) {
            return true;
        }
        boolean equal = entity.equals(shape.entity)
                && table.equals(shape.table)
                && columns.equals(shape.columns)
                && key.equals(shape.key);
        if (equal) {
            serial = Math.min(serial, shape.serial);
            shape.serial = serial;
        }
        return equal;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return entity + columns.stream().map(Column::name).toList();
    }
}
