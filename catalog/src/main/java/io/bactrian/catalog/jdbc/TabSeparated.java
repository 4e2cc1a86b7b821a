package io.bactrian.catalog.jdbc;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows in the text format of PostgreSQL's COPY and MySQL's LOAD DATA. */
public final class TabSeparated {
    private TabSeparated() {}

    /** Appends one row as a line. */
    public static void append(StringBuilder lines, @Nullable Object[] row, Function<Object, String> spelling) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (i > 0) {
                lines.append('\t');
            }
            if (value == null) {
                lines.append("\\N");
            } else if (value instanceof Long number) {
                lines.append(number.longValue());
            } else {
                lines.append(escape(spelling.apply(value)));
            }
        }
        lines.append('\n');
    }

    /** A text as one field. */
    public static String escape(String text) {
        // These four searches are vectorized, and the loop is not.
        if (text.indexOf('\\') < 0 && text.indexOf('\t') < 0 && text.indexOf('\n') < 0 && text.indexOf('\r') < 0) {
            return text;
        }
        StringBuilder line = new StringBuilder(text.length() + 16);
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
                line.append(text, start, i)
                        .append('\\')
                        .append(c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c);
                start = i + 1;
            }
        }
        return line.append(text, start, text.length()).toString();
    }
}
