package io.bactrian.catalog.internal.postgresql;

import io.bactrian.internal.CopyLine;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows of one length as the bytes that COPY takes. A value that is the same object as the one above is encoded once. */
final class CopyBuffer {
    private final CopyFormat format;
    private byte[] bytes = new byte[8192];
    private int length;
    private @Nullable Object[] above = {};
    private byte[][] fields = {};

    CopyBuffer(CopyFormat format) {
        this.format = format;
        put(format.header());
    }

    /** A row may be a {@link CopyLine} alone, in the text format. */
    void append(@Nullable Object[] row) {
        if (row[0] instanceof CopyLine line) {
            put(line.take());
            return;
        }
        boolean first = fields.length == 0;
        if (first) {
            fields = new byte[row.length][];
        }
        if (format == CopyFormat.BINARY) {
            putNumber(row.length, Short.BYTES);
        }
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (first || value != above[i]) {
                fields[i] = format.field(value);
            }
            if (format == CopyFormat.BINARY) {
                putNumber(value == null ? -1 : fields[i].length, Integer.BYTES);
                put(fields[i]);
            } else {
                put(fields[i]);
                putNumber(i == row.length - 1 ? '\n' : '\t', Byte.BYTES);
            }
        }
        above = row;
    }

    /** Follows the last row. */
    void end() {
        if (format == CopyFormat.BINARY) {
            putNumber(-1, Short.BYTES);
        }
    }

    private void put(byte[] field) {
        makeRoom(field.length);
        System.arraycopy(field, 0, bytes, length, field.length);
        length += field.length;
    }

    private void putNumber(int number, int width) {
        makeRoom(width);
        for (int i = width - 1; i >= 0; i--) {
            bytes[length++] = (byte) (number >> (Byte.SIZE * i));
        }
    }

    /** One value may be a large part of the heap, so the buffer does not double for it. */
    private void makeRoom(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, length + more + Math.min(bytes.length, 1 << 17));
        }
    }

    /** The buffer, of which {@link #length} bytes count. */
    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    void clear() {
        length = 0;
    }
}
