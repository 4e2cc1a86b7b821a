package io.bactrian.camel.internal.source.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.camel.internal.source.DebeziumOptions;
import io.bactrian.camel.internal.source.Log;
import io.debezium.relational.RelationalChangeRecordEmitter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns Debezium's data events into changes. */
final class PostgresEvents {
    /** How the events of one table, with one set of columns, are read. */
    private record Layout(Schema schema, Shape shape, List<Field> fields, boolean logsWholeRows, boolean selected) {}

    private final DebeziumOptions options;
    private final PostgresCatalog catalog;
    private final Map<String, Layout> layouts = new HashMap<>();
    private Map<String, PostgresTable> tables;

    /** The first half of a key change, which Debezium delivers as a delete and a create. */
    private @Nullable Row moving;

    PostgresEvents(DebeziumOptions options, PostgresCatalog catalog, Map<String, PostgresTable> tables) {
        this.options = options;
        this.catalog = catalog;
        this.tables = tables;
    }

    void decode(SourceRecord record, Transaction transaction, Log.Listener listener) {
        Struct event = (Struct) record.value();
        Layout layout = layout(record, event);
        if (!layout.selected) {
            return;
        }
        Row before = event.get("before") instanceof Struct image ? row(layout, image, true) : null;
        Row after = event.get("after") instanceof Struct image ? row(layout, image, false) : null;
        switch (event.getString("op")) {
            case "c" -> {
                listener.change(
                        moving != null
                                ? Change.update(moving, requireNonNull(after), transaction)
                                : Change.insert(requireNonNull(after), transaction));
                moving = null;
            }
            case "u" -> listener.change(Change.update(before, requireNonNull(after), transaction));
            case "d" -> {
                if (record.headers().lastWithName(RelationalChangeRecordEmitter.PK_UPDATE_NEWKEY_FIELD) != null) {
                    moving = before;
                } else {
                    listener.change(Change.delete(requireNonNull(before), transaction));
                }
            }
            case "t" -> listener.change(Change.truncate(layout.shape, transaction));
            default ->
                throw new IllegalStateException("Debezium sent the unknown operation " + event.getString("op") + " for "
                        + layout.shape.entity());
        }
    }

    private static Row row(Layout layout, Struct image, boolean old) {
        Shape shape = layout.shape;
        Object[] values = new Object[layout.fields.size()];
        int present = 0;
        for (int i = 0; i < values.length; i++) {
            if (image.get(layout.fields.get(i)) instanceof String text) {
                if (text.equals(TextConverter.NOT_TEXT)) {
                    throw new ConfigurationException("This version of Debezium does not hand on the text of "
                            + shape.entity() + "." + shape.columns().get(i).name()
                            + ". Use the Camel version that Bactrian was built with.");
                }
                values[i] = text.equals(TextConverter.NOT_SENT)
                        ? Row.ABSENT
                        : PostgresTypes.parse(
                                text, shape.columns().get(i).type().kind());
                present++;
            }
        }
        // An old row that holds only the key has NULL for the rest. The table's identity may have changed since, so
        // look.
        if (old
                && !(shape.key().isEmpty()
                        ? layout.logsWholeRows
                        : layout.logsWholeRows && present > shape.key().size())) {
            Arrays.setAll(values, i -> values[i] == null ? Row.ABSENT : values[i]);
        }
        return Row.of(shape, values);
    }

    @SuppressWarnings(
            "ReferenceEquality") // Debezium keeps one schema until the table changes, and comparing them is slow
    private Layout layout(SourceRecord record, Struct event) {
        Layout layout = layouts.get(record.topic());
        if (layout == null || layout.schema != event.schema()) {
            layout = describe(event.schema(), record.keySchema(), event.getStruct("source"), layout != null);
            layouts.put(record.topic(), layout);
        }
        return layout;
    }

    /** The event says which columns it has. The catalog adds their sizes and the key, as far as it still agrees.
     * It is read anew if the table is described {@code again}, or has a column that was not known. */
    private Layout describe(Schema schema, @Nullable Schema key, Struct source, boolean again) {
        String namespace = repair(source.getString("schema"));
        String name = repair(source.getString("table"));
        boolean selected = options.selects(namespace, name);
        List<Field> fields = schema.field("after").schema().fields().stream()
                .filter(field -> options.selects(namespace, name, repair(field.name())))
                .toList();
        Supplier<Optional<PostgresTable>> table = () -> Optional.ofNullable(tables.get(namespace + "." + name));
        if (selected
                && (again
                        || !fields.stream()
                                .allMatch(field -> column(table.get(), field).isPresent()))) {
            tables = catalog.byEntity();
        }
        List<Column> columns = fields.stream()
                .map(field -> column(table.get(), field)
                        .orElseGet(
                                () -> new Column(repair(field.name()), PostgresTypes.of(type(field), -1, null, "U"))))
                .toList();
        List<String> names = columns.stream().map(Column::name).toList();
        List<String> keyColumns = table.get()
                .map(PostgresTable::identityKey)
                .filter(names::containsAll)
                .orElseGet(() -> key == null
                        ? List.of()
                        : key.fields().stream()
                                .map(field -> repair(field.name()))
                                .toList());
        return new Layout(
                schema,
                new Shape(namespace, name, columns, keyColumns),
                fields,
                table.get().map(PostgresTable::logsWholeRows).orElse(keyColumns.isEmpty()),
                selected);
    }

    private static Optional<Column> column(Optional<PostgresTable> table, Field field) {
        return table.flatMap(known -> known.attribute(repair(field.name())))
                .filter(attribute -> attribute.rootType() == type(field))
                .map(PostgresTable.Attribute::column);
    }

    private static int type(Field field) {
        return Integer.parseInt(field.schema().parameters().get(TextConverter.TYPE));
    }

    /** Debezium takes each byte of a name in the log for a character, and extends its sign. */
    static String repair(String name) {
        if (name.chars().noneMatch(c -> c >= 0xFF80) || name.chars().anyMatch(c -> c >= 0x80 && c < 0xFF80)) {
            return name;
        }
        byte[] bytes = new byte[name.length()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) name.charAt(i);
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
