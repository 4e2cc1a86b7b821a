package io.bactrian.sources.internal.mysql;

import io.bactrian.internal.mapping.Widths;
import java.util.List;
import java.util.Optional;

/** Whether redefining a column leaves each of its values as it is. Only what is known to be harmless passes. */
final class ColumnConversion {
    private ColumnConversion() {}

    /**
     * What about a new definition may have changed values.
     *
     * @param strict whether the server would have refused to change a value that does not fit
     */
    static Optional<String> effect(MySqlColumn old, MySqlColumn now, boolean strict) {
        if (now.counted() && !old.counted()) {
            return Optional.of("has become AUTO_INCREMENT, which numbers its zeros and NULLs");
        } else if (now.required() && !old.required() && (!strict || now.type().equals("timestamp"))) {
            return Optional.of("has become NOT NULL, which replaces its NULLs");
        } else if (!keepsCharacters(old, now, strict)) {
            return Optional.of("was converted from " + old.charset() + " to " + now.charset());
        } else if (!old.labels().isEmpty() && old.type().equals(now.type())) {
            return keepsLabels(old, now) ? Optional.empty() : Optional.of("has other labels");
        }
        return keepsValues(old, now) ? Optional.empty() : Optional.of("has another type");
    }

    /** A text type's size is in bytes, so characters that take more of them may no longer fit. */
    private static boolean keepsCharacters(MySqlColumn old, MySqlColumn now, boolean strict) {
        return old.charset().equals(now.charset())
                || old.charset().isEmpty()
                || now.charset().isEmpty()
                || (now.charset().equals("utf8mb4")
                        && !old.charset().equals("binary")
                        && (strict || !old.type().endsWith("text") || bytes(now) >= 4 * bytes(old)));
    }

    /** The server converts by label. A set's text lists its members in the order of their declaration. */
    private static boolean keepsLabels(MySqlColumn old, MySqlColumn now) {
        List<String> before = old.labels();
        List<String> after = now.labels();
        return old.type().equals("enum")
                ? after.containsAll(before)
                : after.stream().filter(before::contains).toList().equals(before);
    }

    private static boolean keepsValues(MySqlColumn old, MySqlColumn now) {
        if (old.unsigned() != now.unsigned() && now.unsigned()) {
            return false;
        } else if (now.type().matches("\\w*(text|blob)")) {
            return old.type().matches(now.type().endsWith("text") ? "(var)?char|\\w*text" : "(var)?binary|\\w*blob")
                    && bytes(now) >= bytes(old);
        }
        boolean same = old.type().equals(now.type());
        return switch (now.type()) {
            case "varchar" -> old.type().endsWith("char") && now.length() >= old.length();
            case "varbinary" -> old.type().endsWith("binary") && now.length() >= old.length();
            case "char" -> same && now.length() >= old.length();
            case "binary", "bit" -> same && now.length() == old.length();
            case "float", "double" -> same && now.length() == old.length() && now.scale() == old.scale();
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "time", "datetime", "timestamp" ->
                !old.type().equals("year")
                        && Widths.holds(now.toColumn().type(), old.toColumn().type());
            default -> same;
        };
    }

    /** The most bytes that a text or a binary string may have. */
    private static long bytes(MySqlColumn column) {
        return switch (column.type().replaceFirst("text|blob", "")) {
            case "tiny" -> (1L << 8) - 1;
            case "" -> (1L << 16) - 1;
            case "medium" -> (1L << 24) - 1;
            case "long" -> (1L << 32) - 1;
            default -> (long) column.length() * (column.charset().isEmpty() ? 1 : 4);
        };
    }
}
