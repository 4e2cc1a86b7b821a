package io.bactrian.sources.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.catalog.internal.changelog.ChangeId;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.catalog.internal.envelope.Envelopes;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.catalog.internal.kafka.Headers;
import io.bactrian.catalog.internal.kafka.Topics;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Makes changes of Kafka's messages. One that cannot be read becomes a stand-in that stops its entity. */
final class Messages {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final Envelopes envelopes;
    private final Supplier<Collection<Shape>> entities;

    /** The entities that each topic was seen to carry. */
    private final Map<String, Set<Shape>> carried = new HashMap<>();

    private @Nullable Transaction current;
    private @Nullable Shape last;

    /** {@code entities} are the pipeline's. */
    Messages(Destination destination, Supplier<Collection<Shape>> entities) {
        this.envelopes = new Envelopes(destination);
        this.entities = entities;
    }

    /** The messages that follow are of another partition, or another batch. */
    void begin() {
        current = null;
        last = null;
    }

    /**
     * Reads a message; nothing if it is no change, as a heartbeat is none.
     *
     * @param ordered whether all earlier changes of its entity, and no later one, have been read before it
     */
    Optional<Change> read(ConsumerRecord<byte[], byte[]> record, boolean ordered) {
        return decode(record, record.value(), ordered).map(Messages::whole);
    }

    /** The delete and the create that a change of key was sent as, put together again. */
    List<Change> keyChange(ConsumerRecord<byte[], byte[]> first, ConsumerRecord<byte[], byte[]> second) {
        List<Change> both = Stream.of(first, second)
                .flatMap(record -> decode(record, record.value(), false).stream())
                .toList();
        Row after = both.size() == 2 ? both.get(1).after() : null;
        return after != null
                        && both.get(0).operation() == Operation.DELETE
                        && !Unreadable.is(after.shape())
                        && both.get(0).entity().equals(both.get(1).entity())
                ? List.of(Change.update(both.get(0).before(), after, both.get(1).transaction()))
                : both.stream().map(Messages::whole).toList();
    }

    /** An insert would store NULL for what the source did not send. As an update, it stops the entity and says so. */
    private static Change whole(Change change) {
        Row row = change.after();
        for (int i = 0;
                row != null
                        && change.operation() == Operation.INSERT
                        && i < row.shape().columns().size();
                i++) {
            if (row.value(i) == Row.ABSENT) {
                return Change.update(null, row, change.transaction());
            }
        }
        return change;
    }

    /** The delete that a tombstone stands for. */
    Change tombstone(ConsumerRecord<byte[], byte[]> record) {
        Shape entity = entity(record, null);
        try {
            JsonNode key = JSON.readTree(record.key() == null ? new byte[0] : record.key());
            ObjectNode payload = JSON.createObjectNode().put("op", "d");
            payload.putObject("source").put("schema", entity.schema()).put("table", entity.table());
            ObjectNode envelope = payload;
            if (key.size() == 2 && key.has("payload") && key.get("schema") instanceof ObjectNode schema) {
                envelope = JSON.createObjectNode();
                envelope.putObject("schema")
                        .put("type", "struct")
                        .putArray("fields")
                        .add(schema.put("field", "after"));
                envelope.set("payload", payload);
                key = key.get("payload");
            }
            payload.set("before", key);
            return decode(record, JSON.writeValueAsBytes(envelope), false).orElseThrow();
        } catch (IOException e) {
            return unreadable(record, entity, "It is a tombstone whose key is not JSON.");
        }
    }

    private Optional<Change> decode(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] value, boolean ordered) {
        Event event = null;
        try {
            event = envelopes.event(record.key(), value).orElse(null);
            // No message reaches the tables that hold the state.
            if (event == null
                    || event.text("table").orElse("").toLowerCase(Locale.ROOT).startsWith("bactrian_")) {
                return Optional.empty();
            }
            Change change = envelopes.change(event);
            Transaction transaction = transaction(record, change.transaction());
            if (!change.shape().equals(last)) {
                last = change.shape();
                carried.computeIfAbsent(record.topic(), unused -> new HashSet<>())
                        .add(bare(last));
            }
            if (change.operation() == Operation.TRUNCATE) {
                return Optional.of(truncate(record, event, bare(change.shape()), ordered, transaction));
            } else if (change.shape().columns().isEmpty()) {
                throw new IllegalArgumentException("Its row has no columns.");
            }
            // The rows of a new snapshot are mostly in the target already.
            boolean again = event.isSnapshot()
                    && event.text("snapshot").orElse("").equals("incremental")
                    && !change.shape().key().isEmpty();
            return Optional.of(new Change(
                    change.shape(),
                    again ? Operation.UPDATE : change.operation(),
                    change.before(),
                    change.after(),
                    transaction));
        } catch (IllegalArgumentException e) {
            return Optional.of(unreadable(record, entity(record, event), String.valueOf(e.getMessage())));
        } catch (OutageException | RefusalException | ConfigurationException ofTheTarget) {
            throw ofTheTarget;
        } catch (RuntimeException e) {
            return Optional.of(unreadable(
                    record,
                    entity(record, event),
                    "It is not built as Debezium's envelopes are ("
                            + e.getClass().getSimpleName() + ")."));
        }
    }

    /** A truncate has no key, so a table made from its shape would have none. */
    private Change truncate(
            ConsumerRecord<byte[], byte[]> record,
            Event event,
            Shape entity,
            boolean ordered,
            Transaction transaction) {
        if (event.before() != null) {
            return unreadable(
                    record,
                    entity,
                    "It truncates only the rows that hold its source's constants. Delete those by hand.");
        }
        return ordered
                ? Change.truncate(entity, transaction)
                : unreadable(
                        record,
                        entity,
                        "It is a truncate, and nothing tells which changes in the topic's other partitions"
                                + " come before it. Remove the rows that the source no longer has.");
    }

    /** A partition's consecutive changes of one source transaction share one, whose position is the first's. */
    private Transaction transaction(ConsumerRecord<?, ?> record, Transaction own) {
        Transaction known = current;
        if (known == null
                || known.snapshot() != own.snapshot()
                || !(own.snapshot() || (known.id().equals(own.id()) && known.committedAt() == own.committedAt()))) {
            known = new Transaction(own.id(), position(record), own.committedAt(), own.snapshot());
            current = known;
        }
        return known;
    }

    private static String position(ConsumerRecord<?, ?> record) {
        return "topic " + record.topic() + ", partition " + record.partition() + ", offset " + record.offset();
    }

    private Change unreadable(ConsumerRecord<byte[], byte[]> record, Shape entity, String reason) {
        current = null;
        byte[] bytes = record.value() != null ? record.value() : record.key() != null ? record.key() : new byte[0];
        String text = new String(bytes, UTF_8);
        boolean isText = text.indexOf('\0') < 0 && Arrays.equals(text.getBytes(UTF_8), bytes);
        return Unreadable.of(
                entity.schema(),
                entity.table(),
                new Transaction(
                        "",
                        position(record),
                        record.timestamp() > 0 ? record.timestamp() : System.currentTimeMillis(),
                        false),
                Values.oneLine(
                        "Cannot apply the message at " + position(record) + " to " + entity.entity() + ". " + reason),
                isText ? text : "base64:" + Base64.getEncoder().encodeToString(bytes));
    }

    /** Whose a message is: as it says itself, or else as its topic does. */
    private Shape entity(ConsumerRecord<?, ?> record, @Nullable Event event) {
        Optional<String> table =
                event == null ? Optional.empty() : event.text("table").or(() -> event.text("collection"));
        if (event != null && table.isPresent()) {
            return new Shape(
                    event.text("schema").or(() -> event.text("db")).orElse(""), table.get(), List.of(), List.of());
        }
        String header = Headers.text(record, ChangeId.ENTITY);
        Set<Shape> seen = carried.getOrDefault(record.topic(), Set.of());
        return Stream.concat(seen.stream(), entities.get().stream())
                .filter(shape -> header.isEmpty()
                        ? ("." + record.topic()).endsWith("." + Topics.legal(shape.entity()))
                        : shape.entity().equals(header))
                .max(Comparator.comparing(shape -> shape.entity().length()))
                .or(() -> header.isEmpty() && seen.size() == 1 ? seen.stream().findFirst() : Optional.empty())
                .orElseGet(() -> named(header.isEmpty() ? record.topic() : header));
    }

    /** The entity that the last two parts of a name such as {@code shop.public.orders} stand for. */
    static Shape named(String name) {
        int dot = name.lastIndexOf('.');
        return new Shape(
                dot < 0 ? "" : name.substring(name.lastIndexOf('.', dot - 1) + 1, dot),
                name.substring(dot + 1),
                List.of(),
                List.of());
    }

    private static Shape bare(Shape shape) {
        return new Shape(shape.schema(), shape.table(), List.of(), List.of());
    }
}
