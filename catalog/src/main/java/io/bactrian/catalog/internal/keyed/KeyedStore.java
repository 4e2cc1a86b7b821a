package io.bactrian.catalog.internal.keyed;

import io.bactrian.Column;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store whose rows are put and deleted by key. It throws {@link RefusalException} for what it will not take, and
 * {@link OutageException} for a fault that may pass.
 *
 * @param <T> what it knows of one of its tables
 * @param <V> a value in the form that its client takes
 */
public interface KeyedStore<T, V> extends AutoCloseable {
    /**
     * One request.
     *
     * @param key the values of the key's columns, as the source has them
     * @param values the columns to set, the key's among them; null to delete the row
     * @param whole whether the row is new at the source, so that what the store has under its key may go
     */
    record Write<T, V>(
            T table,
            Delivery delivery,
            Map<String, Object> key,
            @Nullable Map<String, @Nullable V> values,
            boolean whole) {}

    /** Makes sure that the store can be reached, and accepts the login. */
    default void connect() {}

    /** Sees to it that the change's destination exists, and can hold its columns. */
    T table(Delivery delivery);

    /** A value that is not null, unchanged. */
    V encode(T table, Column column, Object value);

    /**
     * Makes writes, of which no two have one key, and waits for them.
     *
     * @throws UndeliverableException if one is refused
     */
    void write(List<Write<T, V>> writes);

    /** What these columns of a row hold; nothing if there is no such row. */
    Optional<Map<String, @Nullable V>> read(T table, Map<String, Object> key, List<String> columns);

    /** Removes the rows that hold the constants of a truncate. */
    void truncate(T table, Delivery delivery);

    @Override
    void close();
}
