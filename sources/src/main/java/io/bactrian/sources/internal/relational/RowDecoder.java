package io.bactrian.sources.internal.relational;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.envelope.ConnectValues;
import io.bactrian.catalog.internal.envelope.Encoding;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.UndecodableException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Makes changes of a relational connector's events, the snapshot's and the log's alike. An event has the columns of its own
 * time, each in the form of {@link CheckedConverters}. They get the catalog's types, which are more exact, unless they are
 * of another kind by now.
 */
final class RowDecoder {
    private static final Set<Kind> INTEGERS = EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);
    private static final Set<Kind> TEXTS = EnumSet.of(Kind.CHAR, Kind.TEXT, Kind.UUID, Kind.JSON, Kind.OTHER);

    /** How the events of one table are read, for as long as they have one schema. */
    private record Layout(Schema schema, @Nullable Shape shape, List<ConnectValues> readers) {}

    private final Encoding encoding;
    private final Supplier<TableDefinitions> fresh;
    private final Map<String, Layout> layouts = new HashMap<>();
    private TableDefinitions tables;

    /** {@code fresh} looks into the catalog again. */
    RowDecoder(String origin, TableDefinitions tables, Supplier<TableDefinitions> fresh) {
        this.encoding = Encoding.of(origin);
        this.tables = tables;
        this.fresh = fresh;
    }

    /**
     * Gives nothing if the event's table is not selected.
     *
     * @throws UndecodableException if one of its values could not be converted
     */
    Optional<Change> decode(Message message, Transaction transaction) {
        Layout layout = layout(message);
        Shape shape = layout.shape;
        if (shape == null) {
            return Optional.empty();
        }
        Row before = row(layout, shape, message.value().getStruct("before"), false);
        Row after = row(layout, shape, message.value().getStruct("after"), true);
        String operation = message.value().getString("op");
        return Optional.of(
                switch (operation) {
                    case "r", "c" -> Change.insert(requireNonNull(after), transaction);
                    case "u" -> Change.update(before, requireNonNull(after), transaction);
                    case "d" -> Change.delete(requireNonNull(before), transaction);
                    case "t" -> Change.truncate(shape, transaction);
                    default ->
                        throw new IllegalStateException(
                                "An event of " + shape.entity() + " has the unknown operation " + operation);
                });
    }

    /** An old value that cannot be converted is left out where a key finds the row, so that the source can correct it. */
    private static @Nullable Row row(Layout layout, Shape shape, @Nullable Struct image, boolean isNew) {
        if (image == null) {
            return null;
        }
        @Nullable Object[] values = new Object[layout.readers.size()];
        String failure = null;
        for (int i = 0; i < values.length; i++) {
            Column column = shape.columns().get(i);
            List<?> field = (List<?>) image.getWithoutDefault(column.name());
            if (field instanceof CheckedConverters.Unconverted unconverted) {
                values[i] = Row.ABSENT;
                if (isNew || shape.key().isEmpty() || shape.key().contains(column.name())) {
                    failure = "the column " + column.name() + ": " + unconverted.reason;
                }
            } else if (field != null) {
                values[i] = value(layout.readers.get(i), column, field.get(0));
            }
        }
        Row row = Row.of(shape, values);
        if (failure != null) {
            String key = shape.key().stream()
                    .filter(row::containsKey)
                    .map(name -> name + "=" + Values.text(requireNonNullElse(row.get(name), "NULL")))
                    .collect(Collectors.joining(", "));
            throw new UndecodableException(
                    Values.oneLine("Cannot read " + (key.isEmpty() ? "a row" : "the row {" + key + "}") + " of "
                            + shape.entity() + ", at " + failure + ", and resume."),
                    null);
        }
        return row;
    }

    private static @Nullable Object value(ConnectValues reader, Column column, @Nullable Object sent) {
        if (sent == null) {
            return Row.ABSENT;
        }
        Object value = reader.value(sent);
        if (value == Row.ABSENT) {
            return ConnectValues.plain(sent); // a real value that is spelt like Debezium's placeholder
        }
        return column.type().kind() == Kind.UUID && value instanceof String text
                ? Values.parse(text, Kind.UUID)
                : value;
    }

    private Layout layout(Message message) {
        Schema schema = message.value().schema().field("after").schema();
        Layout known = layouts.get(message.entity());
        if (known != null && known.schema.equals(schema)) {
            return known;
        }
        if (known != null || !describes(message, schema)) {
            tables = fresh.get();
        }
        Layout layout = lay(message, schema);
        layouts.put(message.entity(), layout);
        return layout;
    }

    private boolean describes(Message message, Schema schema) {
        return tables.find(message.entity())
                .filter(table -> schema.fields().stream()
                        .allMatch(field -> table.omits(field.name())
                                || table.type(field.name()).isPresent()))
                .isPresent();
    }

    private Layout lay(Message message, Schema schema) {
        String owner = String.valueOf(message.source("schema"));
        String name = String.valueOf(message.source("table"));
        if (!tables.selects(owner, name)) {
            return new Layout(schema, null, List.of());
        }
        Optional<TableDefinition> table = tables.find(message.entity());
        List<Column> columns = new ArrayList<>();
        List<ConnectValues> readers = new ArrayList<>();
        for (Field field : schema.fields()) {
            if (tables.selects(owner, name, field.name())
                    && table.filter(found -> found.omits(field.name())).isEmpty()) {
                ConnectValues reader = ConnectValues.of(field.schema().valueSchema(), encoding);
                ColumnType type = table.flatMap(found -> found.type(field.name()))
                        .filter(declared -> alike(declared.kind(), reader.type().kind()))
                        .orElse(reader.type());
                columns.add(new Column(field.name(), type));
                readers.add(reader);
            }
        }
        Schema ownKey = message.record().keySchema();
        List<String> key = table.map(found -> found.shape().key())
                .filter(names -> names.stream().allMatch(column -> schema.field(column) != null))
                .orElseGet(() -> ownKey == null
                        ? List.of()
                        : ownKey.fields().stream().map(Field::name).toList());
        return new Layout(schema, new Shape(owner, name, columns, key), readers);
    }

    private static boolean alike(Kind one, Kind other) {
        return one == other || INTEGERS.containsAll(List.of(one, other)) || TEXTS.containsAll(List.of(one, other));
    }
}
