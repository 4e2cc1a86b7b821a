package io.bactrian.sources.internal.capture;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.spi.OutageException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A connection to a source, for one thread. A position is text that only this kind of source reads. Methods throw
 * {@link OutageException} for what may pass by itself, and {@link ConfigurationException} for what will not.
 */
public interface SourceDatabase extends AutoCloseable {
    /** All that is to be said of the server's settings and the user's privileges. It writes nothing. */
    List<Finding> findings();

    /** Throws the errors among the {@link #findings}. */
    default void check() {
        List<String> errors =
                findings().stream().filter(Finding::isError).map(Finding::text).toList();
        if (!errors.isEmpty()) {
            throw new ConfigurationException(String.join(" ", errors));
        }
    }

    /** Tells which pipeline this connection works for, so that a long snapshot can attend to it. A reader has none. */
    default void serve(Feed feed) {}

    /** Whether the log tells of a dropped table, as a truncate. */
    default boolean logsDrops() {
        return false;
    }

    /** The tables that the options select, as they are now. */
    List<SourceTable> tables();

    /** The triggers and foreign keys of its tables, by entity. It may hold more tables than are captured. */
    default Map<String, TableBehaviour> behaviours() {
        return Map.of();
    }

    /** See {@code Source#hasOrphan}. */
    default boolean hasOrphan(Shape child, Shape parent, List<String> value) {
        return false;
    }

    /** What this pipeline has made at the source, each in a few words. */
    List<String> traces();

    void removeTraces();

    /** Refuses a first start if the source shows that the pipeline has run, which means that its state is gone. */
    void checkUnused();

    /** Refuses a {@code startPosition} that the log cannot be read from. It writes nothing. */
    default void checkStart(String start) {
        throw new ConfigurationException("startPosition is for PostgreSQL, MySQL and MariaDB. Remove it, and set"
                + " snapshotMode=no_data to start at the present.");
    }

    /** In place of {@link #begin}: the position for a {@code startPosition}, with all stored that reading from it needs. */
    default String startAt(String start, Feed feed) {
        checkStart(start);
        return start;
    }

    /** Makes the log carry the changes of these tables, and of no others that it can leave out. */
    void publish(List<SourceTable> tables);

    /** Makes the source keep its log from now on, in place of any earlier start, and returns that moment's snapshot. */
    Snapshot begin();

    /** As {@link #begin()}, for a source that must know now how many {@link Snapshot#readers} will be asked for. */
    default Snapshot begin(int readers) {
        return begin();
    }

    /** A snapshot of the present. It leaves nothing behind once it is closed. */
    Snapshot snapshot();

    /** As {@link #snapshot}, where only these entities will be read, so that no others need a lock, by so many readers. */
    default Snapshot snapshotOf(Collection<String> entities, int readers) {
        return snapshot();
    }

    /** As {@link #snapshot}, for a verify of one entity beside the pipeline. It takes no lock that it can do without. */
    default Snapshot snapshotToVerify(String entity) {
        return snapshot();
    }

    /** Whether a column that was added to a table may have a value in the rows that are older than it. */
    default boolean fills(Shape table, String column) {
        return false;
    }

    /** Why the log can no longer be read without a gap from a position on, if it cannot. */
    Optional<String> gapAt(String position);

    /** Reads the log from a position on. Only the holder of the pipeline's lease calls it. */
    Log log(String position, Feed feed);

    /** Sees to it that a transaction ends in the log soon, even if nobody writes to a captured table. */
    void nudge();

    /** Whether the source keeps much log after a position, which it could release if a transaction ended. */
    boolean retainsAfter(String position);

    /** The bytes of log that the source keeps for this pipeline, if it tells. */
    default OptionalLong retainedBytes() {
        return OptionalLong.empty();
    }

    /** About how many rows a table has; 0 if that is unknown. */
    default long estimateRows(Shape table) {
        return 0;
    }

    /** Keeps what the pipeline has yet to confirm of the log, for a second reader; nothing if that cannot be done. */
    default Optional<SecondReader> trail() {
        return Optional.empty();
    }

    @Override
    void close();
}
