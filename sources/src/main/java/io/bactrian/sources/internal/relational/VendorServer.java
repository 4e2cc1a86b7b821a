package io.bactrian.sources.internal.relational;

import io.bactrian.Change;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What only the vendor's own SQL can tell, on one connection. A position covers the transactions committed up to it. */
public interface VendorServer extends AutoCloseable {
    /** The server's settings and the user's privileges. */
    List<Finding> findings();

    /** Adds the tables, as they are now. */
    void describe(TableDefinitions tables);

    /** Whether the log has failed to carry a table for a while. It says so once, since each time is a reload. */
    default boolean wasInterrupted(String entity) {
        return false;
    }

    /** Why the log can no longer be read without a gap from a position on, if it cannot. */
    Optional<String> gapAt(String position);

    /** Orders two positions by the commits that they cover. */
    int compare(String one, String two);

    /** The offset from which a task reads on after a position. */
    Map<String, Object> offset(String position);

    /** The position of a snapshot, from one after another of its records' offsets. */
    String position(@Nullable String soFar, Map<String, ?> offset);

    /** Finds the ends of transactions among the records after a position. */
    Boundaries boundaries(String position);

    /** Adds the task properties that depend on the tables as they were last described. */
    default void configure(Map<String, String> properties) {}

    /** Makes the source's changes of one task's events, and gives them to {@code next}. */
    default ChangeAssembler assembler(Consumer<Change> next, EntityAlerts alerts) {
        return new KeyChangeAssembler(next);
    }

    /** Hears a DDL statement of the log, and reloads the entities whose rows it changed without an event. */
    default void follow(Message statement, Supplier<TableDefinitions> tables, Feed feed) {}

    /** Whether the log has any position yet, from which a snapshot can be continued. */
    default boolean hasLog() {
        return true;
    }

    /** A question to ask again and again, until it gives a position that covers all that has been committed by now. */
    Supplier<Optional<String>> present();

    /**
     * Whether changes come from tables that a capture program fills, some time after their commit. A snapshot is then newer
     * than its position, a position covers every transaction of its rank, and the tables' columns need no history.
     */
    boolean hasChangeTables();

    /** What the pipeline has made at the source. */
    default List<String> traces() {
        return List.of();
    }

    default void removeTraces() {}

    @Override
    void close();
}
