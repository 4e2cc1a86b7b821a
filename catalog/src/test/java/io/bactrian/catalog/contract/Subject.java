package io.bactrian.catalog.contract;

import io.bactrian.testkit.Database;
import java.util.Set;
import javax.sql.DataSource;

/**
 * An empty database to run the contract on.
 *
 * @param id the entry that it must be recognised as
 * @param gaps what it lacks; all else is presumed
 */
public record Subject(String id, DataSource dataSource, Runnable cleanUp, Set<Gap> gaps) {
    /** What a product may lack. The contract tests that it then says so, or refuses cleanly. */
    public enum Gap {
        TRANSACTIONS,
        SAVEPOINTS,
        /** Unique constraints besides the key. */
        UNIQUE,
        FOREIGN_KEYS,
        KEYLESS_TABLES,
        /** Changing just one of several equal rows. */
        ONE_OF_EQUAL_ROWS,
        LOADER,
        TWO_PHASE,
        LOCKS,
        /** Telling empty text from NULL, or a trailing space from none. */
        EXACT_TEXT
    }

    public static Subject of(String id, Database database, DataSource dataSource) {
        return new Subject(id, dataSource, database::close, Set.of());
    }

    boolean has(Gap feature) {
        return !gaps.contains(feature);
    }
}
