package io.bactrian.internal.source;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.util.List;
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
        return !shape.columns().isEmpty() && !is(shape) && !Alteration.is(shape);
    }

    /** Why the message that a stand-in is for could not be read. */
    public static String reason(Change change) {
        return String.valueOf(change.row().get(COLUMNS.get(0).name()));
    }

    /** The message that a stand-in is for, as it came. */
    public static String message(Change change) {
        return String.valueOf(change.row().get(COLUMNS.get(1).name()));
    }
}
