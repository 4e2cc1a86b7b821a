package io.bactrian.internal;

import io.bactrian.Row;
import io.bactrian.Shape;
import org.jspecify.annotations.Nullable;

/**
 * A row as PostgreSQL wrote it: one line of COPY's text format in UTF-8, with a value for each column of the row's shape.
 * It is parsed only if somebody asks for a value, so a row that nothing touches reaches PostgreSQL as it came.
 */
public final class CopyLine {
    /** A longer row is parsed at once, so that the heap never holds it twice. */
    public static final int MAX_BYTES = 64 << 10;

    private final byte[] bytes;
    private final Origin origin;
    private volatile @Nullable Object @Nullable [] values;

    /** The source of one table's lines. Any thread may call it. */
    public interface Origin {
        /** The values of a line, which it leaves as it is. It does not fail. */
        @Nullable
        Object[] parse(byte[] line);

        /** Hears that a target has taken a line as it is. */
        void taken();
    }

    private CopyLine(byte[] bytes, Origin origin) {
        this.bytes = bytes;
        this.origin = origin;
    }

    /** A row that keeps a line, which ends with a line feed and must not change afterwards. */
    public static Row row(Shape shape, byte[] line, Origin origin) {
        return RowInternals.get().keeping(shape, new CopyLine(line, origin));
    }

    /** The line that a row keeps, if it keeps one. */
    public static @Nullable CopyLine of(Row row) {
        return RowInternals.get().line(row);
    }

    /** As {@link Values#weight} for its values, since it may yet be parsed. */
    public int weight(int columns) {
        return Values.weight(null) * columns + 2 * bytes.length;
    }

    /** The bytes, for a target that writes them as they are. */
    public byte[] take() {
        origin.taken();
        return bytes;
    }

    public @Nullable Object[] values() {
        @Nullable Object[] parsed = values;
        if (parsed == null) {
            parsed = origin.parse(bytes);
            values = parsed;
        }
        return parsed;
    }
}
