package io.bactrian.camel;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A row met a key that the target holds, and the strategy is FAIL; or it collided on another unique index, where UPSERT
 * has no row to overwrite. Nothing of the exchange was written. The message holds the key, and no other value of the row.
 *
 * <p>Its cause is what the stock endpoint would have thrown, so error handlers for that still match.
 */
public final class DuplicateKeyException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String table;
    private final LinkedHashMap<String, Object> key;
    private final LinkedHashMap<String, Object> incomingRow;
    private final LinkedHashMap<String, Object> existingRow;

    public DuplicateKeyException(
            String message,
            String table,
            Map<String, Object> key,
            Map<String, Object> incomingRow,
            Map<String, Object> existingRow) {
        super(message);
        this.table = table;
        this.key = new LinkedHashMap<>(key);
        this.incomingRow = new LinkedHashMap<>(incomingRow);
        this.existingRow = new LinkedHashMap<>(existingRow);
    }

    /** The table or collection, after its schema or database. */
    public String table() {
        return table;
    }

    /** The refused row's key, by the table's column names, as both rows are. */
    public Map<String, Object> key() {
        return Collections.unmodifiableMap(key);
    }

    public Map<String, Object> incomingRow() {
        return Collections.unmodifiableMap(incomingRow);
    }

    /** The row that was in the way; empty if it collided on an index that cannot be looked up. */
    public Map<String, Object> existingRow() {
        return Collections.unmodifiableMap(existingRow);
    }
}
