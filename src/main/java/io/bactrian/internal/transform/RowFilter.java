package io.bactrian.internal.transform;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.internal.options.RowPredicate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code where}. A row that enters the filter is inserted, and one that leaves it is deleted.
 *
 * <p>A source may send only the old key, so that nobody knows whether the target has the row. The change then goes on as
 * an update or a delete with that incomplete old row, by which the writer knows to accept a missing row: see {@link
 * MappingOptions#mayLackRow}.
 */
final class RowFilter {
    private static final String LOG_WHOLE_ROWS =
            " Have the source log whole rows (on PostgreSQL, REPLICA IDENTITY FULL), and resume.";

    private RowFilter() {}

    static Optional<Change> apply(Change change, EntityOptions options) {
        RowPredicate where = options.mapping().where();
        if (where == null) {
            return Optional.of(change);
        }
        return switch (change.operation()) {
            case TRUNCATE -> Optional.of(change);
            case INSERT -> Optional.of(change).filter(insert -> keeps(where, requireNonNull(insert.after())));
            case DELETE -> Optional.of(change).filter(delete -> mayHaveKept(where, requireNonNull(delete.before())));
            case UPDATE -> update(change, where, options);
        };
    }

    private static Optional<Change> update(Change change, RowPredicate where, EntityOptions options) {
        Row sent = requireNonNull(change.after());
        Row old = change.before() != null ? change.before() : keyOf(sent, options);
        Row now = completed(sent, old);
        boolean mayBeThere = mayHaveKept(where, old);
        if (keeps(where, now)) {
            // An insert would store NULL for what the source did not send. As an update, it stops the entity.
            return Optional.of(
                    !mayBeThere && now.size() == now.shape().columns().size()
                            ? Change.insert(now, change.transaction())
                            : Change.update(change.before(), now, change.transaction()));
        } else if (mayBeThere && old.isEmpty()) {
            throw new ConfigurationException("A row of " + change.entity()
                    + " may have left the filter of where, and the source sent neither a key nor the old row."
                    + LOG_WHOLE_ROWS);
        }
        // The source has deleted nothing, so the target must not cascade to the row's children.
        return mayBeThere
                ? Optional.of(Change.delete(old, change.transaction()).withForeignKeysOff())
                : Optional.empty();
    }

    /** What is known of the old row if the source sent none: that its key has not changed. */
    private static Row keyOf(Row row, EntityOptions options) {
        Shape shape = row.shape();
        @Nullable Object[] values = new Object[shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            String name = shape.columns().get(i).name();
            boolean key = shape.key().isEmpty()
                    ? options.keyColumns().contains(options.mapping().column(name))
                    : shape.key().contains(name);
            values[i] = key ? row.value(i) : Row.ABSENT;
        }
        return Row.of(shape, values);
    }

    /** A value that an update does not send is unchanged, so the old row may have it. */
    private static Row completed(Row row, Row old) {
        Row result = row;
        for (Column column : row.shape().columns()) {
            if (!row.containsKey(column.name()) && old.containsKey(column.name())) {
                result = result.with(column, old.get(column.name()));
            }
        }
        return result;
    }

    private static boolean keeps(RowPredicate where, Row row) {
        WatchedRow watched = new WatchedRow(row);
        boolean kept = test(where, watched);
        String lacking = watched.lacking();
        if (lacking != null) {
            throw new ConfigurationException(
                    row.shape().indexOf(lacking) < 0
                            ? MappingOptions.lacksColumn(row.shape(), lacking)
                            : "The option where reads the column " + lacking + " of "
                                    + row.shape().entity() + ", which the source did not send with a change."
                                    + LOG_WHOLE_ROWS);
        }
        return kept;
    }

    private static boolean mayHaveKept(RowPredicate where, Row old) {
        WatchedRow watched = new WatchedRow(old);
        return test(where, watched) || watched.lacking() != null;
    }

    /** The answer means nothing if the predicate has read a value that was not sent, and nor does a failure. */
    private static boolean test(RowPredicate where, WatchedRow row) {
        try {
            return where.test().test(row);
        } catch (RuntimeException e) {
            if (row.lacking() != null) {
                return false;
            }
            throw new ConfigurationException(
                    "The option where failed on a row of " + row.shape().entity() + ": "
                            + Values.oneLine(String.valueOf(e.getMessage()))
                            + " Correct it, start the pipeline again, and resume.",
                    e);
        }
    }
}
