package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.Untyped;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes inserts of the maps of one exchange. Their fields are named as the table's columns are. */
public final class MapRows implements ChangeMaker {
    private final TargetTables tables;
    private final Map<List<?>, Shape> shapes = new HashMap<>();
    private @Nullable Table table;

    public MapRows(TargetTables tables) {
        this.tables = tables;
    }

    /** The entity that bodies without a name of their own belong to. */
    public static Shape entity(TargetTables tables) {
        String name = tables.options().defaults().table();
        if (name.contains("${")) {
            throw new ConfigurationException("Cannot write to \"" + tables.target()
                    + "\": the body does not say which table it is for. Set the option table.");
        }
        return new Shape("", name, List.of(), List.of());
    }

    @Override
    public List<Change> inserts(@Nullable Object item, Transaction transaction) {
        Map<?, ?> fields = fields(item, tables);
        Shape shape = shapes.computeIfAbsent(new ArrayList<>(fields.keySet()), this::shape);
        Table described = table();
        @Nullable Object[] values = new Object[fields.size()];
        int i = 0;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            int position = described.indexOf(shape.columns().get(i).name());
            Object value = position < 0 ? null : plain(field);
            values[i++] = position < 0
                    ? null
                    : TargetTables.typed(value, described.columns().get(position));
        }
        return List.of(Change.insert(Row.of(shape, values), transaction));
    }

    static Map<?, ?> fields(@Nullable Object item, TargetTables tables) {
        if (!(item instanceof Map<?, ?> fields)) {
            throw new IllegalArgumentException("Cannot write "
                    + (item == null ? "null" : "a " + item.getClass().getName()) + " to \"" + tables.target()
                    + "\". The body must be a Map, a list of maps, JSON, or Debezium's event.");
        } else if (fields.isEmpty()) {
            throw new IllegalArgumentException("Cannot write an empty map to \"" + tables.target() + "\".");
        }
        return fields;
    }

    static @Nullable Object plain(Map.Entry<?, ?> field) {
        try {
            return field.getValue() == null ? null : Untyped.plain(field.getValue());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Values.oneLine("Cannot write the field " + field.getKey() + ". " + e.getMessage()), e);
        }
    }

    private Table table() {
        if (table == null) {
            table = tables.require(entity(tables));
        }
        return table;
    }

    private Shape shape(List<?> fields) {
        Shape entity = entity(tables);
        Table described = table();
        List<Column> columns = new ArrayList<>();
        List<Integer> filled = new ArrayList<>();
        for (Object field : fields) {
            int position = described.indexOf(String.valueOf(field));
            filled.add(position);
            columns.add(new Column(
                    String.valueOf(field),
                    position < 0
                            ? Values.typeOf(null)
                            : described.columns().get(position).type()));
        }
        tables.options().defaults().constants().keySet().forEach(column -> filled.add(described.indexOf(column)));
        return new Shape(
                "", entity.table(), columns, tables.key(entity, column -> filled.contains(described.indexOf(column))));
    }
}
