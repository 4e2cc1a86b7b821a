package io.bactrian.internal.source;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.spi.OutageException;
import java.util.List;
import java.util.Optional;

/**
 * Where a pipeline's changes come from. Its methods throw {@link OutageException} for what may pass by itself, and
 * {@link ConfigurationException} for what will not.
 */
public interface Source {
    /** Checks the source's settings and privileges, and lists what it captures. It writes nothing. */
    List<Shape> inspect();

    /** What this pipeline has made at the source, each in a few words, such as "replication slot bactrian_shop". */
    List<String> traces();

    /** Drops all that {@link #traces} lists. */
    void removeTraces();

    /**
     * Whether it is read in partitions, each with a position of its own. Several processes may then run the pipeline at
     * once, and it takes no snapshots.
     */
    default boolean partitioned() {
        return false;
    }

    /** Whether it copies an entity's rows when the feed asks for that. */
    default boolean copies() {
        return !partitioned();
    }

    /** What compares its tables with the target's; nothing if they cannot be read a second time. */
    default Optional<Verifier> verifier() {
        return Optional.empty();
    }

    /** Whether rows of a table refer to this value, by a foreign key to another table that has no such row. Any thread may ask. */
    default boolean hasOrphan(Shape child, Shape parent, List<String> value) {
        return false;
    }

    /** Delivers changes from the feed's position on, until the feed closes. It is called again after an outage. */
    void run(Feed feed);
}
