package io.bactrian.catalog.contract;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * A database to run the contract on.
 *
 * @param id the entry whose dialect is under test
 * @param standIn whether it is another product, which is told to be this one
 * @param gaps what it lacks; all else is presumed
 */
public record Subject(String id, DataSource dataSource, Runnable cleanUp, boolean standIn, Set<Gap> gaps) {
    /** What a product may lack. The contract tests that it then says so, or refuses cleanly, where it can be asked. */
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
        EXACT_TEXT,
        /** Writing in, or reading on in, a transaction that began before another's commit. */
        OVERLAPPING_TRANSACTIONS,
        /** Reading a whole table. */
        SCANS,
        /** Enough of it for thousands of rows. */
        SPEED
    }

    /** An empty database, which is dropped afterwards. */
    public static Subject of(String id, Database database, DataSource dataSource) {
        return new Subject(id, dataSource, database::close, false, Set.of());
    }

    /** A database that all parts of the contract share. */
    public static Subject shared(String id, DataSource dataSource) {
        return new Subject(id, dataSource, () -> {}, false, Set.of());
    }

    /** A database of a related product, which shows that a dialect's parts fit together, and no more. */
    public static Subject standIn(String id, Server server) {
        Database database = server.newDatabase();
        return new Subject(id, database.dataSource(), database::close, true, Set.of());
    }

    public Subject without(Gap... lacking) {
        return new Subject(
                id,
                dataSource,
                cleanUp,
                standIn,
                Stream.concat(gaps.stream(), Stream.of(lacking)).collect(Collectors.toSet()));
    }

    /** Without a loader, two-phase commit or locks, as the plain write path is. */
    public Subject plain() {
        return without(Gap.LOADER, Gap.TWO_PHASE, Gap.LOCKS);
    }

    boolean has(Gap feature) {
        return !gaps.contains(feature);
    }
}
