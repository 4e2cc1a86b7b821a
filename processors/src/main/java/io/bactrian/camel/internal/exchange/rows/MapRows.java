package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.ArrayLiterals;
import io.bactrian.catalog.internal.envelope.Untyped;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes inserts of the maps, records and beans of one exchange. Their fields are named as the table's columns are. */
public final class MapRows implements ChangeMaker {
    private final TargetTables tables;
    private final Map<List<?>, Header> headers = new HashMap<>();
    private @Nullable Table table;

    /** For each of a list of fields, the column that it goes into, or null. */
    private record Header(Shape shape, List<@Nullable TableColumn> columns) {}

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
    public boolean takesMapping() {
        return true;
    }

    @Override
    public List<Change> inserts(@Nullable Object item, Transaction transaction) {
        Map<?, ?> fields = new LinkedHashMap<>(Fields.of(item, tables.target()));
        if (Cells.isEmptyRow(fields)) {
            return List.of();
        }
        // A delimiter at the end of each line makes a field with no name and no value.
        fields.entrySet().removeIf(field -> Cells.isEmpty(field.getValue()) && Cells.isEmpty(field.getKey()));
        Header header = headers.computeIfAbsent(new ArrayList<>(fields.keySet()), this::header);
        @Nullable Object[] values = new Object[fields.size()];
        int i = 0;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            values[i] = value(field.getKey(), Fields.unwrap(field.getValue()), header.columns.get(i));
            i++;
        }
        return List.of(Change.insert(Row.of(header.shape, values), transaction));
    }

    private @Nullable Object value(@Nullable Object field, @Nullable Object value, @Nullable TableColumn column) {
        if (column == null) {
            // It is not written, but the option where may read it.
            return value instanceof String || value instanceof Number || value instanceof Boolean
                    ? plain(field, value)
                    : null;
        } else if (value instanceof List<?> items && ArrayLiterals.isArray(column.type())) {
            return ArrayLiterals.of(items);
        }
        Object plain = plain(field, value);
        return plain instanceof String text ? Cells.read(text, column, mapping()) : plain;
    }

    static @Nullable Object plain(@Nullable Object field, @Nullable Object value) {
        try {
            return value == null ? null : Untyped.plain(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Values.oneLine("Cannot write the field " + field + ". " + e.getMessage()), e);
        }
    }

    private MappingOptions mapping() {
        return tables.options().of(entity(tables).entity()).mapping();
    }

    private Table table() {
        if (table == null) {
            table = tables.require(entity(tables));
        }
        return table;
    }

    private Header header(List<?> fields) {
        Shape entity = entity(tables);
        Table described = table();
        List<Column> named = new ArrayList<>();
        List<@Nullable TableColumn> columns = new ArrayList<>();
        Map<Integer, String> filled = new HashMap<>();
        for (Object field : fields) {
            String name = position(String.valueOf(field)) >= 0 ? String.valueOf(field) : Cells.name(field);
            int position = position(name);
            String other = position < 0 ? null : filled.put(position, name);
            if (other != null || named.stream().anyMatch(column -> column.name().equals(name))) {
                throw new IllegalArgumentException(
                        Values.oneLine("Cannot write to " + described.id() + " on \"" + tables.target()
                                + "\": two fields are named " + name + ", apart from case or spaces. Take one out."));
            }
            TableColumn column = position < 0 ? null : described.columns().get(position);
            columns.add(column);
            named.add(new Column(name, column == null ? Values.typeOf(null) : column.type()));
        }
        tables.options()
                .defaults()
                .constants()
                .keySet()
                .forEach(name -> filled.putIfAbsent(described.indexOf(name), name));
        filled.remove(-1);
        List<String> key = tables.key(entity, column -> filled.containsKey(described.indexOf(column))).stream()
                .map(column -> filled.getOrDefault(described.indexOf(column), column))
                .toList();
        return new Header(new Shape("", entity.table(), named, key), columns);
    }

    private int position(String field) {
        return table().indexOf(mapping().column(field));
    }
}
