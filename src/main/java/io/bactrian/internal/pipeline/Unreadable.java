package io.bactrian.internal.pipeline;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Stands among an entity's changes for a message that the source could not make a change of. It keeps that message's
 * place: the entity stops on it, it waits in the backlog, and only a resume with DISCARD gets past it.
 */
public final class Unreadable {
    /** No database allows this character in a name. */
    private static final List<Column> COLUMNS = Stream.of("\0reason", "\0message")
            .map(name -> new Column(name, ColumnType.of(ColumnType.Kind.TEXT)))
            .toList();

    private Unreadable() {}

    /**
     * Makes the stand-in.
     *
     * @param transaction one of its own, so that a resume is about this message alone
     * @param reason the action, the place and the cause
     * @param message as it came, for the exception record
     */
    public static Change of(String schema, String table, Transaction transaction, String reason, String message) {
        return Change.insert(Row.of(new Shape(schema, table, COLUMNS, List.of()), reason, message), transaction);
    }

    public static boolean is(Shape shape) {
        return shape.columns().size() == COLUMNS.size() && shape.columns().equals(COLUMNS);
    }

    /** Whether a shape says what a table's columns are. That of a truncate without a schema does not either. */
    public static boolean tellsColumns(Shape shape) {
        return !shape.columns().isEmpty() && !is(shape);
    }

    /** Stops the entity, or records the message and drops it. */
    static void meet(Change change, long sequence, Rules rules, Draft draft, StateStore store) {
        String reason = String.valueOf(change.row().get(COLUMNS.get(0).name()));
        ExceptionRecord record = new ExceptionRecord(
                Ids.next(),
                change.entity(),
                Instant.now(),
                ExceptionRecord.Kind.ERROR,
                rules.discard() ? ExceptionRecord.Resolution.DISCARDED : ExceptionRecord.Resolution.STOPPED,
                Map.of(),
                Map.of("message", String.valueOf(change.row().get(COLUMNS.get(1).name()))),
                null,
                "",
                reason,
                change.transaction().id(),
                change.transaction().position());
        if (!rules.discard()) {
            throw new StopException(
                    change.shape(), sequence, reason + " Resume once with DISCARD to record it and go on.", record);
        }
        store.record(List.of(record));
        draft.edit(change.entity()).counts[Count.DISCARDED.ordinal()]++;
        draft.say(
                Notification.Level.WARNING,
                change.entity(),
                "Changes not applied to " + change.entity(),
                "The message at " + change.transaction().position()
                        + " was recorded instead of applied; see bactrian_exceptions.");
    }
}
