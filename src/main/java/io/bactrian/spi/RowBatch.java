package io.bactrian.spi;

import io.bactrian.Change;
import io.bactrian.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that one kind of statement writes to one table.
 *
 * @param operation an insert, an update or a delete; a truncate comes as a delete that matches {@link Match#ALL}
 * @param set the columns that an insert or an update sets
 * @param reset the columns that an update sets to their defaults
 * @param where the columns that an update or a delete matches
 * @param ordered whether the rows must be written one after another. If not, no two of them touch the same row, and one
 *     statement may write them all. Inserts always keep their order
 * @param rows for each row, its values of {@code set} and then those of {@code where}
 * @param origins for each row, the change whose values it sets, if there is one; or an empty list
 */
public record RowBatch(
        Table table,
        Operation operation,
        List<TableColumn> set,
        List<TableColumn> reset,
        List<TableColumn> where,
        Match match,
        boolean ordered,
        List<@Nullable Object[]> rows,
        List<@Nullable Change> origins) {

    /** Rows that no change is behind. */
    public RowBatch(
            Table table,
            Operation operation,
            List<TableColumn> set,
            List<TableColumn> reset,
            List<TableColumn> where,
            Match match,
            boolean ordered,
            List<@Nullable Object[]> rows) {
        this(table, operation, set, reset, where, match, ordered, rows, List.of());
    }

    /** Which rows {@code where} selects. */
    public enum Match {
        /** It covers an enforced key, and no value is NULL. */
        KEY,
        /** Any one of the rows that hold exactly these values, whatever the collation; NULL matches NULL. */
        ONE,
        /** Every row that holds these values, none of them NULL; with no columns, the whole table. */
        ALL
    }
}
