package io.bactrian.sources.internal.postgres;

import io.bactrian.Row;
import io.bactrian.Shape;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the text format of COPY: values between tabs, {@code \N} for NULL, and backslash escapes. */
final class CopyLines {
    private final Shape shape;
    private final ServerText text;
    private final Supplier<byte @Nullable []> lines;

    CopyLines(Shape shape, ServerText text, Supplier<byte @Nullable []> lines) {
        this.shape = shape;
        this.text = text;
        this.lines = lines;
    }

    @Nullable
    Row next() {
        byte[] line = lines.get();
        if (line == null) {
            return null;
        }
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
        return Row.of(shape, values);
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
}
