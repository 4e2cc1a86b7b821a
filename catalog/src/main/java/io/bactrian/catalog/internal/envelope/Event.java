package io.bactrian.catalog.internal.envelope;

import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's data events, with its values as they came.
 *
 * @param op {@code c}, {@code r}, {@code u}, {@code d} or {@code t}
 * @param source its {@code source} block
 * @param fields the schemas of the row's columns, in order; null if it came without a schema
 * @param key the names of the key's columns; null if it came without a key
 */
public record Event(
        String op,
        Map<?, ?> source,
        @Nullable Map<?, ?> before,
        @Nullable Map<?, ?> after,
        @Nullable Map<String, FieldSchema> fields,
        @Nullable List<String> key) {

    private static final List<String> POSITION =
            List.of("file", "pos", "row", "lsn", "commit_lsn", "change_lsn", "event_serial_no", "scn", "ord");

    /** The connector's name, such as {@code postgresql}. */
    public String origin() {
        return text("connector").orElse("");
    }

    /** A field of the {@code source} block, unless it is null or empty. */
    public Optional<String> text(String field) {
        return Optional.ofNullable(source.get(field)).map(Object::toString).filter(text -> !text.isEmpty());
    }

    public boolean isSnapshot() {
        return op.equals("r");
    }

    /** When the source made the change, in milliseconds since the epoch; 0 if it does not say. */
    public long millis() {
        return source.get("ts_ms") instanceof Number millis ? millis.longValue() : 0;
    }

    /** The entity, with no columns. */
    Shape name() {
        return new Shape(
                text("schema").or(() -> text("db")).orElse(""),
                text("table").or(() -> text("collection")).orElse(""),
                List.of(),
                List.of());
    }

    Transaction transaction() {
        String position = POSITION.stream()
                .filter(field -> source.get(field) != null)
                .map(field -> field + "=" + source.get(field))
                .collect(Collectors.joining(" "));
        String id = Stream.of("txId", "gtid", "commit_lsn", "txnNumber")
                .map(source::get)
                .filter(Objects::nonNull)
                .map(Object::toString)
                .findFirst()
                .orElse(position);
        return new Transaction(id, position, millis() > 0 ? millis() : System.currentTimeMillis(), isSnapshot());
    }

    /** Leaves the row's values out, since this ends up in logs. */
    @Override
    public String toString() {
        return "the event " + op + " of " + name().entity();
    }
}
