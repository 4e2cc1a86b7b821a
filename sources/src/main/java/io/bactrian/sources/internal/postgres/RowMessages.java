package io.bactrian.sources.internal.postgres;

import io.bactrian.Change;
import io.bactrian.ColumnType;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.CopyLine;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.UndecodableException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes changes of pgoutput's messages {@code I}, {@code U} and {@code D} for one table, as the log last described it. */
final class RowMessages {
    /** Where a line is put together. A NULL grows most, from one byte to three. */
    private static final ThreadLocal<byte[]> DRAFT = ThreadLocal.withInitial(() -> new byte[3 * CopyLine.MAX_BYTES]);

    private final Shape shape;
    private final ServerText text;

    /** For each field of a message, its position in the shape, or -1. */
    private final int[] positions;

    private final boolean partitioned;
    private final boolean logsWholeRows;

    private final CopyLines lines;
    private final List<Integer> required;

    /**
     * Prepares for one description of a table.
     *
     * @param catalogued the table as it is today, if it still exists
     * @param required the positions of the columns that are known as NOT NULL
     */
    RowMessages(
            LoggedTable logged,
            Shape shape,
            @Nullable PostgresTable catalogued,
            ServerText text,
            List<Integer> required) {
        this.lines = new CopyLines(shape, text);
        this.required = required;
        this.shape = shape;
        this.text = text;
        this.positions = logged.fields().stream()
                .mapToInt(field -> shape.indexOf(field.name()))
                .toArray();
        this.partitioned = catalogued != null && catalogued.partitioned();
        this.logsWholeRows =
                (catalogued != null && partitioned) ? catalogued.logsWholeRows() : logged.identity() == 'f';
    }

    Shape shape() {
        return shape;
    }

    boolean logsWholeRows() {
        return logsWholeRows;
    }

    /** The columns that are known as NOT NULL, and in which a row that this has read has NULL. */
    List<String> relaxed(@Nullable Row row) {
        if (row == null || CopyLine.of(row) != null) {
            return List.of(); // a row with such a NULL keeps no line
        }
        List<String> names = new ArrayList<>();
        for (int column : required) {
            if (row.value(column) == null) {
                names.add(shape.columns().get(column).name());
            }
        }
        return names;
    }

    /** Reads a message from after its table's oid. */
    Change read(byte type, ByteBuffer message, Transaction transaction) {
        Row kept = type == 'I' && lines.areWanted() ? asLine(message.duplicate()) : null;
        if (kept != null) {
            return Change.insert(kept, transaction);
        }
        Object[] first = values(message);
        if (type == 'I') {
            return Change.insert(Row.of(shape, first), transaction);
        } else if (type == 'D') {
            return Change.delete(old(first), transaction);
        } else if (!message.hasRemaining()) {
            return Change.update(null, Row.of(shape, first), transaction);
        }
        Row before = old(first);
        Object[] now = values(message);
        // A large value that did not change is only in the old row, if it is anywhere.
        Arrays.setAll(now, i -> now[i] == Row.ABSENT ? before.value(i) : now[i]);
        return Change.update(before, Row.of(shape, now), transaction);
    }

    /**
     * An old row that holds only the key has NULL for the rest. A partition's own identity decides that, which the log does
     * not tell and which may have changed since, so there the values are looked at too.
     */
    private Row old(Object[] values) {
        int keys = shape.key().size();
        if (!logsWholeRows
                || (partitioned
                        && keys > 0
                        && Arrays.stream(values).filter(Objects::nonNull).count() <= keys)) {
            Arrays.setAll(values, i -> values[i] == null ? Row.ABSENT : values[i]);
        }
        return Row.of(shape, values);
    }

    /** An inserted row that keeps its line; null if it has to be parsed now. */
    private @Nullable Row asLine(ByteBuffer message) {
        if (message.remaining() > CopyLine.MAX_BYTES) {
            return null;
        }
        byte[] line = DRAFT.get();
        int at = 0;
        int next = 0;
        message.get(); // that the row is new
        for (int field = 0, count = message.getShort(); field < count; field++) {
            byte form = message.get();
            int length = form == 't' ? message.getInt() : 0;
            if (positions[field] >= 0) {
                if (positions[field] != next++ || form == 'u' || (form == 'n' && required.contains(positions[field]))) {
                    return null;
                } else if (form == 'n') {
                    line[at++] = '\\';
                    line[at++] = 'N';
                }
                at = CopyLines.escape(message.array(), message.arrayOffset() + message.position(), length, line, at);
                line[at++] = (byte) (next == shape.columns().size() ? '\n' : '\t');
            }
            message.position(message.position() + length);
        }
        return next > 0 && next == shape.columns().size() ? lines.keep(Arrays.copyOf(line, at)) : null;
    }

    private Object[] values(ByteBuffer message) {
        message.get(); // whether the row is new, old, or an old key
        Object[] values = new Object[shape.columns().size()];
        Arrays.fill(values, Row.ABSENT);
        long size = 0;
        for (int field = 0, count = message.getShort(); field < count; field++) {
            byte form = message.get();
            int length = form == 't' ? message.getInt() : 0;
            int position = positions[field];
            if (position >= 0 && form != 'u') {
                size += shape.columns().get(position).type().kind() == ColumnType.Kind.BINARY ? length / 2 : length;
                if (size > SizeLimit.bytes()) {
                    throw new UndecodableException(SizeLimit.refusal(shape.entity(), size), null);
                }
                values[position] = form == 'n'
                        ? null
                        : text.value(
                                message.array(), message.arrayOffset() + message.position(), length, shape, position);
            }
            message.position(message.position() + length);
        }
        return values;
    }
}
