package io.bactrian.catalog.internal.envelope;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns Debezium's envelopes into changes. Keep one for a stream, since it remembers each entity's columns. Several
 * threads may use it.
 *
 * <p>What it cannot read is an {@link IllegalArgumentException}, whose message holds no value of the row.
 */
public final class Envelopes {
    /** Stands for one of Debezium's messages that changes no row. */
    public static final Object NO_CHANGE = new Object();

    private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t");

    /** What Debezium puts into a NOT NULL column of an old row that PostgreSQL did not log. */
    private static final Set<Object> FALLBACKS = Set.of(
            "",
            "0",
            "0.0",
            "false",
            "{}",
            "[]",
            "AA==",
            "00000000-0000-0000-0000-000000000000",
            "1970-01-01T00:00:00.000000Z",
            "1970-01-01T00:00:00Z");

    /** How one entity's rows were read last. {@code readers} is empty where there was no schema. */
    private record Layout(@Nullable Map<String, FieldSchema> fields, Shape shape, List<LogicalTypes.Reader> readers) {}

    private final JsonMessages json = new JsonMessages();
    private final Map<String, Layout> layouts = new ConcurrentHashMap<>();
    private final Encoding encoding;
    private final Predicate<Object> unavailable;
    private final Destination destination;

    /** For a connector with Debezium's defaults. */
    public Envelopes(Destination destination) {
        this(Encoding.of(""), destination);
    }

    /** Each event names its own origin, which takes the place of the encoding's. */
    public Envelopes(Encoding encoding, Destination destination) {
        this.encoding = encoding;
        this.unavailable = encoding.unavailable();
        this.destination = destination;
    }

    /** Whether JSON that was read into a map is an envelope, and not a row. */
    public boolean isEnvelope(Map<?, ?> message) {
        return json.read(message).payload() instanceof Map<?, ?> envelope
                && envelope.get("op") instanceof String
                && envelope.get("source") instanceof Map;
    }

    /** {@link #event} and {@link #change} in one. */
    public Optional<Change> decode(@Nullable Object key, @Nullable Object value) {
        return event(key, value).map(this::change);
    }

    /**
     * Reads a message's key and value, each as bytes, text or maps, with or without a schema.
     *
     * @return nothing for a tombstone, a heartbeat, a transaction's boundary, a logical message or a schema change
     */
    public Optional<Event> event(@Nullable Object key, @Nullable Object value) {
        Object sorted = sort(key, value);
        if (sorted instanceof Event || sorted == NO_CHANGE) {
            return sorted instanceof Event event ? Optional.of(event) : Optional.empty();
        }
        throw new IllegalArgumentException("The message is not a Debezium envelope: it has no op and no source."
                + " Take a transformation such as ExtractNewRecordState off the connector.");
    }

    /** Whether bytes or text can be given to {@link #sort}. */
    public boolean isJson(Object text) {
        try {
            json.read(text);
            return true;
        } catch (IllegalArgumentException notJson) {
            return false;
        }
    }

    /** As {@link #event}, for JSON of any kind: an {@link Event}, {@link #NO_CHANGE}, or else its maps and lists. */
    public Object sort(@Nullable Object key, @Nullable Object value) {
        JsonMessages.Message message = json.read(value);
        Object payload = message.payload();
        if (payload == null) {
            return NO_CHANGE;
        }
        Map<?, ?> envelope = message.payload() instanceof Map<?, ?> map ? map : Map.of();
        if (envelope.get("op") instanceof String op && envelope.get("source") instanceof Map<?, ?> source) {
            if (op.equals("m")) {
                return NO_CHANGE;
            }
            Map<?, ?> keyValues = json.read(key).payload() instanceof Map<?, ?> map ? map : null;
            return new Event(
                    op,
                    source,
                    image(envelope.get("before")),
                    image(envelope.get("after")),
                    message.fields(),
                    keyValues == null
                            ? null
                            : keyValues.keySet().stream().map(Object::toString).toList());
        } else if (envelope.keySet().equals(Set.of("ts_ms"))
                || (envelope.containsKey("ddl") && envelope.containsKey("source"))
                || (envelope.containsKey("status") && envelope.containsKey("data_collections"))) {
            return NO_CHANGE;
        }
        return payload;
    }

    static @Nullable Map<?, ?> image(@Nullable Object row) {
        if (row == null || row instanceof Map) {
            return (Map<?, ?>) row;
        }
        throw new IllegalArgumentException(
                "The event's row is a " + row.getClass().getSimpleName()
                        + ", and not a set of columns. For MongoDB's events, read from bactrian:debezium-mongodb:.");
    }

    /** The change of an event. Its transaction holds the event's own position. */
    public Change change(Event event) {
        return change(event, destination);
    }

    /** As {@link #change(Event)}, for a destination that is only at hand now. */
    public Change change(Event event, Destination to) {
        Shape name = event.name();
        if (!OPERATIONS.contains(event.op()) || name.table().isEmpty()) {
            throw new IllegalArgumentException("Cannot read " + Values.oneLine(event.toString())
                    + ". An envelope needs source.table, and one of the operations c, r, u, d and t.");
        }
        Transaction transaction = event.transaction();
        Layout known = layouts.get(name.entity());
        if (event.op().equals("t")) {
            return Change.truncate(
                    known != null ? known.shape : event.fields() == null ? name : typed(event, name, null, to).shape,
                    transaction);
        } else if ((event.op().equals("d") ? event.before() : event.after()) == null) {
            throw new IllegalArgumentException("Cannot read " + Values.oneLine(event.toString())
                    + ", which lacks its row. Have the source log the table's key, or whole rows.");
        }
        Table table = event.fields() == null ? to.table(name).orElse(null) : null;
        Layout layout = event.fields() == null ? untyped(event, name, table, known, to) : typed(event, name, known, to);
        layouts.put(name.entity(), layout);
        Row before = event.before() == null ? null : row(layout, table, logged(event, event.before(), layout.shape));
        return switch (event.op()) {
            case "d" -> Change.delete(requireNonNull(before), transaction);
            case "u" -> Change.update(before, row(layout, table, requireNonNull(event.after())), transaction);
            default -> Change.insert(row(layout, table, requireNonNull(event.after())), transaction);
        };
    }

    private static List<String> key(Event event, Shape name, Set<String> columns, Destination to) {
        // A topic that several tables share adds a field to the key.
        List<String> own = event.key() == null
                ? null
                : event.key().stream()
                        .filter(field -> !field.startsWith("__dbz__"))
                        .toList();
        return own != null && columns.containsAll(own)
                ? own
                : to.key(name).stream()
                        .map(column -> columns.contains(column)
                                ? column
                                : columns.stream()
                                        .filter(column::equalsIgnoreCase)
                                        .findFirst()
                                        .orElse(column))
                        .toList();
    }

    private Layout typed(Event event, Shape name, @Nullable Layout known, Destination to) {
        Map<String, FieldSchema> fields = requireNonNull(event.fields());
        List<String> key = key(event, name, fields.keySet(), to);
        if (known != null && fields.equals(known.fields) && known.shape.key().equals(key)) {
            return known;
        }
        LogicalTypes types =
                new LogicalTypes(new Encoding(event.origin(), encoding.placeholder(), encoding.binaryMode()));
        List<LogicalTypes.Reader> readers = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        fields.forEach((column, schema) -> {
            LogicalTypes.Reader reader = reading(name, column, () -> types.reader(schema));
            readers.add(reader);
            columns.add(new Column(column, reader.type()));
        });
        return new Layout(fields, new Shape(name.schema(), name.table(), columns, key), readers);
    }

    /** A NULL shows no type, so a column keeps the last that it showed. */
    private Layout untyped(Event event, Shape name, @Nullable Table table, @Nullable Layout known, Destination to) {
        Map<String, Column> columns = new LinkedHashMap<>();
        if (known != null && event.op().equals("d")) {
            known.shape.columns().forEach(column -> columns.put(column.name(), column));
        }
        requireNonNull(event.op().equals("d") ? event.before() : event.after()).forEach((field, value) -> {
            String column = field.toString();
            int position = known == null ? -1 : known.shape.indexOf(column);
            ColumnType last = known == null || position < 0
                    ? null
                    : known.shape.columns().get(position).type();
            ColumnType target = typeIn(table, column);
            Object read = value == null ? Row.ABSENT : reading(name, column, () -> read(value, target));
            ColumnType type = target != null
                    ? target
                    : last != null && (read == Row.ABSENT || Values.fits(read, last.kind()))
                            ? last
                            : Untyped.typeOf(value, read == Row.ABSENT ? null : read);
            columns.put(column, new Column(column, type));
        });
        Shape shape = new Shape(
                name.schema(), name.table(), List.copyOf(columns.values()), key(event, name, columns.keySet(), to));
        return known != null && known.fields == null && known.shape.equals(shape)
                ? known
                : new Layout(null, shape, List.of());
    }

    private static @Nullable ColumnType typeIn(@Nullable Table table, String column) {
        int position = table == null ? -1 : table.indexOf(column);
        return table == null || position < 0
                ? null
                : table.columns().get(position).type();
    }

    private Object read(Object value, @Nullable ColumnType target) {
        return unavailable.test(value) ? Row.ABSENT : Untyped.read(value, target, encoding);
    }

    private Row row(Layout layout, @Nullable Table table, Map<?, ?> image) {
        @Nullable Object[] values = new Object[layout.shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            String column = layout.shape.columns().get(i).name();
            LogicalTypes.Reader reader = layout.readers.isEmpty() ? null : layout.readers.get(i);
            Object value = image.get(column);
            values[i] = value == null
                    ? image.containsKey(column) ? null : Row.ABSENT
                    : reading(
                            layout.shape,
                            column,
                            () -> reader == null
                                    ? read(value, typeIn(table, column))
                                    : reader.read().apply(value));
        }
        return Row.of(layout.shape, values);
    }

    /** PostgreSQL logs only the key of an old row unless told otherwise, and Debezium makes the rest up. */
    private static Map<?, ?> logged(Event event, Map<?, ?> before, Shape shape) {
        if (!event.origin().equals("postgresql")
                || shape.key().isEmpty()
                || !before.entrySet().stream()
                        .allMatch(field -> shape.key().contains(field.getKey()) || isMadeUp(field.getValue()))) {
            return before;
        }
        Map<Object, @Nullable Object> key = new LinkedHashMap<>(before);
        key.keySet().retainAll(shape.key());
        return Collections.unmodifiableMap(key);
    }

    private static boolean isMadeUp(@Nullable Object value) {
        return value == null
                || FALLBACKS.contains(value.toString())
                || (value instanceof Number number && number.doubleValue() == 0)
                || (value instanceof byte[] bytes && bytes.length == 0);
    }

    private static <T> T reading(Shape entity, String column, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(Values.oneLine("Cannot read the column " + column + " of "
                    + entity.entity() + ": its value is not what its type says ("
                    + e.getClass().getSimpleName() + ")."));
        }
    }
}
