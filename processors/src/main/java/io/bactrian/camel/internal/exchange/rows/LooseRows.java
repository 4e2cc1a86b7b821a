package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.Untyped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes inserts of maps for a target without a schema. Each value's class is its type. */
record LooseRows(TargetTables tables) implements ChangeMaker {
    @Override
    public boolean takesMapping() {
        return true;
    }

    @Override
    public List<Change> inserts(@Nullable Object item, Transaction transaction) {
        Map<?, ?> fields = Fields.of(item, tables.target());
        if (Cells.isEmptyRow(fields)) {
            return List.of();
        }
        String table = MapRows.entity(tables).table();
        List<String> key = tables.options().of(table).keyColumns();
        if (key.isEmpty()) {
            throw new ConfigurationException("Cannot write to \"" + tables.target()
                    + "\": it does not say which fields are the key. Set the option keyColumns.");
        }
        List<Column> columns = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            Object given = Fields.unwrap(field.getValue());
            Object value = MapRows.plain(field.getKey(), given);
            columns.add(new Column(Cells.name(field.getKey()), Untyped.typeOf(given, value)));
            values.add(value);
        }
        return List.of(Change.insert(Row.of(new Shape("", table, columns, key), values.toArray()), transaction));
    }
}
