package io.bactrian.catalog;

import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a store that keeps each row as a JSON object under a key. It needs no transactions and no queries:
 * Bactrian adds the strategies, the state, and the undoing of a write that was not committed.
 *
 * <p>One thread uses it at a time, and several may be open. A key has 1 to 200 bytes of UTF-8, with no character below
 * U+0020. A table needs no creating. A read must see every write that has returned. The JSON may come back with other
 * white space, but with the same members in the same order, and with each number as it was spelt.
 *
 * <p>Throw {@link OutageException} for a fault that passes, such as a lost connection: the pipeline waits, and opens
 * another store. Throw {@link RefusalException} for a row that the store will not take: its entity stops.
 */
public interface JsonStore extends AutoCloseable {
    /**
     * A change to one key.
     *
     * @param before the JSON that was last read or written there; null for an insert
     * @param after null for a delete
     */
    record Edit(
            String key, @Nullable String before, @Nullable String after) {}

    /** The JSON under each of these keys, leaving out those that have none. */
    Map<String, String> get(String table, Collection<String> keys);

    /** Hands over each key of a table once, with its JSON. {@code found} may call the other methods. */
    void scan(String table, BiConsumer<String, String> found);

    /**
     * Makes the edits in any order, and returns once they are durable. No two have the same key. When it throws, any of
     * them may have been made, but none may still be under way.
     *
     * @throws RefusalException made by {@link RefusalException#duplicate} if an insert's key is taken. An insert never
     *     replaces what is there
     * @throws OutageException also if another writer has changed {@code before}, where the store can tell
     */
    void write(String table, List<Edit> edits);

    /** Never throws. */
    @Override
    void close();
}
