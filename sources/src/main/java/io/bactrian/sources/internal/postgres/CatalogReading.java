package io.bactrian.sources.internal.postgres;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/**
 * The source's selected tables at one moment.
 *
 * @param position no transaction that it shows ends later in the log
 * @param snapshot the transactions that it shows, as {@code pg_current_snapshot} prints them
 * @param existing the oids of all tables, selected or not
 */
record CatalogReading(
        long position,
        String snapshot,
        Map<String, PostgresTable> byEntity,
        Map<Long, PostgresTable> byOid,
        Set<Long> existing) {

    /** Whether it shows what a committed transaction did. The log has 32 bits of an id, which wrap around. */
    boolean shows(long transaction) {
        String[] fields = snapshot.split("[:,]", 0);
        return (int) transaction - (int) Long.parseLong(fields[1]) < 0
                && Arrays.stream(fields).skip(2).noneMatch(open -> (int) Long.parseLong(open) == (int) transaction);
    }

    /** The same tables, found to hold at a later moment too. */
    CatalogReading confirmedAt(String later) {
        return new CatalogReading(position, later, byEntity, byOid, existing);
    }
}
