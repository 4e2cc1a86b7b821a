package io.bactrian.sources.internal.sqlserver;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.sources.internal.relational.ChangeAssembler;
import io.bactrian.sources.internal.relational.EntityAlerts;
import io.bactrian.sources.internal.relational.Message;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Marks as not sent the old values of large columns, for which a change table holds a NULL that the row never had. */
record OldImages(Function<String, Map<String, Kept>> largeColumns, ChangeAssembler next, EntityAlerts alerts)
        implements ChangeAssembler {
    /** When a change table has a column's old value. */
    enum Kept {
        NEVER,
        IF_CHANGED;

        /** Nothing for a type whose old value is always there. {@code bytes} is -1 for {@code max} and {@code xml}. */
        static Optional<Kept> of(String type, int bytes) {
            return type.matches("n?text|image")
                    ? Optional.of(NEVER)
                    : Optional.of(IF_CHANGED).filter(unused -> bytes < 0);
        }
    }

    @Override
    public void add(Change change, Message message) {
        Row before = change.before();
        Row after = change.after();
        if (before == null) {
            next.add(change, message);
            return;
        }
        for (Map.Entry<String, Kept> large : largeColumns.apply(change.entity()).entrySet()) {
            String column = large.getKey();
            // Where the new value is NULL too, the column has not changed, and so it was NULL.
            if (before.containsKey(column)
                    && before.get(column) == null
                    && (large.getValue() == Kept.NEVER || (after != null && after.get(column) != null))) {
                if (change.shape().key().isEmpty()) {
                    alerts.stop()
                            .accept(
                                    change.entity(),
                                    "Cannot tell which row of " + change.entity() + " was changed: it has no key, and"
                                            + " SQL Server does not log the old value of its column " + column
                                            + ". Give the table a primary key, and resume.");
                    return;
                }
                before = before.with(column, Row.ABSENT);
            }
        }
        next.add(
                after == null
                        ? Change.delete(before, change.transaction())
                        : Change.update(before, after, change.transaction()),
                message);
    }

    @Override
    public void endTransaction() {
        next.endTransaction();
    }
}
