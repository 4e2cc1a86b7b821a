package io.bactrian.catalog.internal.keyed;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.catalog.internal.keyed.KeyedStore.Write;
import io.bactrian.internal.Values;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts and deletes rows by key. It gathers each key's net change, and sends all deletes and then all puts, so that two
 * requests for one key are never under way together.
 */
public final class KeyedSink<T, V> implements ChangeSink {
    private static final int MOST_KEYS = 5000;
    private static final long MOST_BYTES = 16 << 20;

    private final KeyedStore<T, V> store;
    private final Map<List<Object>, T> tables = new HashMap<>();
    private final Map<List<Object>, Write<T, V>> deletes = new LinkedHashMap<>();
    private final Map<List<Object>, Write<T, V>> puts = new LinkedHashMap<>();
    private long bytes;
    private boolean unfinished;

    /** Connects. The store is closed with this sink, or at once if it cannot be reached. */
    public KeyedSink(KeyedStore<T, V> store) {
        this.store = store;
        try {
            store.connect();
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public void add(Delivery delivery) {
        unfinished = true;
        take(delivery);
    }

    private void take(Delivery delivery) {
        Change change = delivery.change();
        if (delivery.key().isEmpty()) {
            throw RefusalException.other(
                    "the target finds rows by key, and the table has none. Set keyColumns", null, null);
        } else if (change.operation() == Operation.TRUNCATE
                || puts.size() + deletes.size() >= MOST_KEYS
                || bytes > MOST_BYTES) {
            send();
        }
        T table = tables.computeIfAbsent(
                List.of(delivery.destination(), change.shape()), unused -> store.table(delivery));
        Row after = change.after();
        if (change.operation() == Operation.TRUNCATE) {
            store.truncate(table, delivery);
        } else if (after == null) {
            delete(table, delivery, key(delivery, change.before(), null));
        } else {
            put(table, delivery, after);
        }
    }

    private void put(T table, Delivery delivery, Row after) {
        Row before = delivery.change().before();
        Map<String, Object> key = key(delivery, after, before);
        Map<String, Object> old = before == null ? key : key(delivery, before, after);
        Map<String, @Nullable V> values = new LinkedHashMap<>();
        List<String> unsent = new ArrayList<>();
        for (Column column : after.shape().columns()) {
            Object value = key.containsKey(column.name()) ? key.get(column.name()) : after.get(column.name());
            if (value != null || after.containsKey(column.name())) {
                values.put(column.name(), value == null ? null : store.encode(table, column, value));
                bytes += Values.weight(value);
            } else {
                unsent.add(column.name());
            }
        }
        boolean moves = !identity(delivery, old).equals(identity(delivery, key));
        if (moves && !unsent.isEmpty()) {
            // The values that the source did not send are only under the old key, which must outlast the put.
            send();
            // In a replay the row has moved already, and an earlier update may have made a stub without them.
            store.read(table, old, unsent)
                    .ifPresent(found -> found.forEach((column, value) -> {
                        if (value != null) {
                            values.put(column, value);
                        }
                    }));
        }
        puts.merge(
                identity(delivery, key),
                new Write<>(table, delivery, key, values, delivery.change().operation() == Operation.INSERT),
                KeyedSink::merged);
        if (moves && !unsent.isEmpty()) {
            send();
        }
        if (moves) {
            delete(table, delivery, old);
        }
    }

    private static <T, V> Write<T, V> merged(Write<T, V> first, Write<T, V> second) {
        Map<String, @Nullable V> values = new LinkedHashMap<>(requireNonNull(first.values()));
        values.putAll(requireNonNull(second.values()));
        return second.whole()
                ? second
                : new Write<>(second.table(), second.delivery(), second.key(), values, first.whole());
    }

    private void delete(T table, Delivery delivery, Map<String, Object> key) {
        puts.remove(identity(delivery, key));
        deletes.put(identity(delivery, key), new Write<>(table, delivery, key, null, false));
    }

    /** The key of a row. What the source left out of it has not changed, and is in the other image. */
    private static Map<String, Object> key(Delivery delivery, @Nullable Row row, @Nullable Row other) {
        Map<String, Object> key = new LinkedHashMap<>();
        for (String column : delivery.key()) {
            Row image = row != null && row.containsKey(column) ? row : other;
            Object value = image == null ? null : image.get(column);
            if (value == null) {
                throw RefusalException.other(
                        "the source did not send the key's column " + column
                                + ", or it is NULL. Have the source log whole rows"
                                + " (on PostgreSQL, REPLICA IDENTITY FULL), or correct keyColumns",
                        null,
                        null);
            }
            key.put(column, value);
        }
        return key;
    }

    private static List<Object> identity(Delivery delivery, Map<String, Object> key) {
        return List.of(
                delivery.destination(),
                key.values().stream().map(Values::identity).toList());
    }

    @Override
    public void flush() {
        send();
        unfinished = false;
    }

    private void send() {
        for (Map<List<Object>, Write<T, V>> wave : List.of(deletes, puts)) {
            if (!wave.isEmpty()) {
                store.write(List.copyOf(wave.values()));
                wave.clear();
            }
        }
        bytes = 0;
    }

    /** After a write that failed, the tables are looked at again, since mending one may be what follows. */
    @Override
    public void discard() {
        deletes.clear();
        puts.clear();
        bytes = 0;
        if (unfinished) {
            tables.clear();
        }
    }

    @Override
    public boolean removesRows() {
        return true;
    }

    /** Otherwise a row of a snapshot that was sent, and is deleted before the snapshot goes on, would stay. */
    @Override
    public boolean replaysExactly() {
        return true;
    }

    @Override
    public void close() {
        store.close();
    }
}
