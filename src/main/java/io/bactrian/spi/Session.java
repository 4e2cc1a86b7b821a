package io.bactrian.spi;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a target, used by one thread at a time. A transaction begins with the first call after a commit or
 * a rollback, and sees what others have committed (read committed).
 *
 * <p>Any method throws {@link OutageException} for a fault that says nothing about a row, and {@link RefusalException}
 * for all else that the target refuses. After either, the caller rolls back. No exception's text holds row values,
 * other than what the target's own message does.
 */
public interface Session extends AutoCloseable {
    /**
     * Describes a table, or nothing if there is none.
     *
     * @param name {@code table}, in the connection's default schema, or {@code schema.table}. Its exact spelling is
     *     tried first, and then the target's own case folding
     */
    Optional<Table> describe(String name);

    /**
     * Tells a target without a schema which columns and key the changes to a table have. {@link #describe} then gives
     * all columns that this session was told of.
     *
     * @return whether the table's description has changed by this
     */
    default boolean expect(String name, List<Column> columns, List<String> key) {
        return false;
    }

    /** What takes the changes, if the target is only written to. It then has no tables, and no strategy applies. */
    default Optional<ChangeSink> sink() {
        return Optional.empty();
    }

    /** Creates a table that holds every value of these columns unchanged, and commits. The key, if any, is enforced. */
    void create(String name, List<Column> columns, List<String> key);

    /** Adds a nullable column that holds every value of this one unchanged, and commits. */
    void addColumn(Table table, Column column);

    /**
     * Gives a column a type that holds every value of this one, keeps all else about it, and commits.
     *
     * @return false if the target cannot do that
     */
    default boolean widenColumn(Table table, TableColumn column, ColumnType type) {
        return false;
    }

    /** What renames and alters its tables for {@code schemaEvolution=FOLLOW}, if it can. */
    default Optional<TableEditor> editor() {
        return Optional.empty();
    }

    /**
     * Looks rows up, in a few round trips however many there are.
     *
     * @param by the columns to match, by the target's own equality, so that a collation may call two texts equal
     * @param keys for each row sought, its values of {@code by}; none is null
     * @param select the columns to read
     * @return for each key in turn, the values of {@code select} of a row that matches, or null if none does
     */
    List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select);

    /** Roughly how many bytes the rows hold that {@link #find} would read whole; 0 if they are small, or it is unknown. */
    default long size(Table table, List<TableColumn> by, List<Object[]> keys) {
        return 0;
    }

    /**
     * Reads some columns of every row, in any order and in bounded memory. The consumer does not use this session.
     *
     * @throws ConfigurationException if the target cannot be read back
     */
    default void scan(Table table, List<TableColumn> select, Consumer<@Nullable Object[]> rows) {
        throw new ConfigurationException("This target's rows cannot be read back, so they cannot be compared.");
    }

    /**
     * Whether a table has no rows.
     *
     * @throws ConfigurationException if the target cannot be read back
     */
    default boolean isEmpty(Table table) {
        try {
            scan(table, table.columns().subList(0, 1), row -> {
                throw new CancellationException();
            });
            return true;
        } catch (CancellationException found) {
            return false;
        }
    }

    /**
     * Who holds the lock that this session waits for, if the target tells. Unlike the other methods, another thread calls
     * it while a call is under way. It never throws.
     */
    default Optional<String> blocker() {
        return Optional.empty();
    }

    /** One form for a value that is to be written to a column, and for what is then read from it. It asks no server. */
    default @Nullable Object comparable(TableColumn column, Object value) {
        return value;
    }

    /**
     * Writes a batch. A value reaches the target unchanged or not at all: one that it would cut, round or reinterpret
     * is refused. When a batch of one row is refused for a value, the refusal names the column.
     *
     * @return whether every update or delete of the batch found a row, changed or not; true for inserts
     */
    boolean write(RowBatch batch);

    /**
     * As {@link #write}, but the target's own bulk loader fills a staging table, which is then merged. Only asked of
     * unordered batches that are inserts or match by {@link RowBatch.Match#KEY}.
     *
     * @throws LoaderException if there is no loader, or it failed for a reason that may not be a row's
     */
    default boolean load(RowBatch batch) {
        throw new LoaderException("this target has no bulk loader", null);
    }

    /** The statement that writes one row of this batch, with markers in place of values. */
    String statement(RowBatch batch);

    /** The code and the words, without values, with which the target refuses a duplicate on this index. */
    String duplicateError(Table table, UniqueIndex index);

    /** What the target would refuse. It asks in this session, and writes nothing. */
    default Foresight foresight() {
        return Foresight.NONE;
    }

    /** The target's triggers and foreign keys, in this session. */
    default Reactions reactions() {
        return Reactions.NONE;
    }

    /** What keeps this session's writes from being sent back to where they came from. */
    default Marks marks() {
        return Marks.NONE;
    }

    /** Whether {@link #savepoint} works. Without savepoints, a refused write is replayed from its start. */
    boolean savepoints();

    /** Marks the point that {@link #rollbackToSavepoint} returns to, in place of the previous mark. */
    void savepoint();

    void rollbackToSavepoint();

    /** Whether a rollback hides what was written. If not, every key is looked up before it is written. */
    default boolean transactional() {
        return true;
    }

    /** Whether a row that this session finds may be left from a write of Bactrian's that failed. */
    default boolean mayMeetOwnRows() {
        return false;
    }

    /** Whether a write fails by itself if another writer has changed a row since this transaction found it. */
    default boolean detectsLostUpdates() {
        return false;
    }

    /** Puts off the checks of deferrable constraints until {@link #checkDeferred} or the commit. */
    default void defer() {}

    /** Runs the checks that were put off, and goes on deferring. A refusal names the table where the target does. */
    default void checkDeferred() {}

    /**
     * Commits durably.
     *
     * @throws CommitUnknownException if the connection was lost, so that it may or may not have taken effect
     */
    void commit();

    void rollback();

    /** The state of a pipeline, read and written in this session's transaction. */
    StateStore state(String pipeline);

    /**
     * Two-phase commit on this session.
     *
     * @throws ConfigurationException with the remedy, if the target cannot do it
     */
    default TwoPhase twoPhase() {
        throw new ConfigurationException("This target has no two-phase commit. Use commitScope THREAD or SUBTASK.");
    }

    /** Rolls back what is open, and leaves a pooled connection as it was found. Never throws. */
    @Override
    void close();
}
