package io.bactrian.sources.internal.postgres;

import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.CopyLine;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows in the text format of COPY: values between tabs, {@code \N} for NULL, and backslash escapes.
 *
 * <p>A row keeps its line for as long as the target takes lines. Where they get parsed in any case, it is done here, on
 * the reader's thread, and only a line now and then is kept to see whether that has changed.
 */
final class CopyLines implements CopyLine.Origin {
    private static final int PATIENCE = 64;
    private static final int TRIAL = 1024;

    private final Shape shape;
    private final ServerText text;

    /** The lines that were parsed after all, since one was last taken. */
    private final AtomicInteger wasted = new AtomicInteger();

    private final AtomicInteger sinceTrial = new AtomicInteger();

    CopyLines(Shape shape, ServerText text) {
        this.shape = shape;
        this.text = text;
    }

    /** Whether the next row is likely to be taken as a line. */
    boolean areWanted() {
        return wasted.get() < PATIENCE || sinceTrial.incrementAndGet() % TRIAL == 0;
    }

    /** A row that keeps this line; null if it is too long, or the target could not read it. */
    @Nullable
    Row keep(byte[] line) {
        return line.length <= CopyLine.MAX_BYTES && text.isUtf8(line) ? CopyLine.row(shape, line, this) : null;
    }

    /** The row of a line, which this may overwrite. */
    Row read(byte[] line) {
        Row kept = areWanted() ? keep(line) : null;
        return kept != null ? kept : parsed(line);
    }

    /** The row of a line that must not be kept, and which this may overwrite. */
    Row parsed(byte[] line) {
        return Row.of(shape, values(line));
    }

    @Override
    public @Nullable Object[] parse(byte[] line) {
        if (wasted.get() < PATIENCE) {
            wasted.incrementAndGet();
        }
        return values(line.clone());
    }

    @Override
    public void taken() {
        if (wasted.get() > 0) {
            wasted.set(0);
        }
    }

    private @Nullable Object[] values(byte[] line) {
        Object[] values = new Object[shape.columns().size()];
        int at = 0;
        for (int i = 0; i < values.length; i++, at++) {
            if (line[at] == '\\' && line[at + 1] == 'N') {
                at += 2;
                continue;
            }
            int from = at;
            int to = at;
            while (line[at] != '\t' && line[at] != '\n') {
                line[to++] = line[at] == '\\' ? unescape(line[++at]) : line[at];
                at++;
            }
            values[i] = text.value(line, from, to - from, shape, i);
        }
        return values;
    }

    private static byte unescape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            default -> letter;
        };
    }

    /** Writes a value's bytes into a line, which has room for twice as many. Returns where they end. */
    static int escape(byte[] value, int from, int length, byte[] line, int at) {
        int to = at;
        for (int i = from; i < from + length; i++) {
            byte plain = value[i];
            if (plain == '\\' || plain == '\t' || plain == '\n' || plain == '\r') {
                line[to++] = '\\';
                line[to++] = (byte) (plain == '\t' ? 't' : plain == '\n' ? 'n' : plain == '\r' ? 'r' : plain);
            } else {
                line[to++] = plain;
            }
        }
        return to;
    }
}
