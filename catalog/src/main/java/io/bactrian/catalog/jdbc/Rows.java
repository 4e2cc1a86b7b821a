package io.bactrian.catalog.jdbc;

import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One session's reading and writing of rows. Every value has been through {@link Codec#fit}, and no batch is empty. */
public interface Rows {
    /** See {@link Session#find}. */
    List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException;

    /** See {@link Session#write}. */
    boolean write(RowBatch batch) throws SQLException;

    /** Inserts into a {@code bactrian_*} table, whose columns keep their types. */
    default void insertState(RowBatch batch) throws SQLException {
        write(batch);
    }

    /** See {@link Session#load}. */
    default boolean load(RowBatch batch) throws SQLException {
        throw new LoaderException("this target has no bulk loader", null);
    }

    /**
     * The table and the index that an error names, where the driver tells more than its text does.
     *
     * @param written null if the error came from a commit
     */
    default Optional<Culprit> culprit(SQLException error, @Nullable Table written) {
        return Optional.empty();
    }

    /**
     * The column whose value caused the error of a batch of one row, where its text leaves that open.
     *
     * @param undo takes the transaction back to where the caller will, so that statements can run again
     */
    default Optional<TableColumn> blame(SQLException error, RowBatch row, Link.Action undo) throws SQLException {
        return Optional.empty();
    }

    /** See {@link RefusalException#duplicate}. */
    record Culprit(@Nullable String table, @Nullable String index) {}
}
