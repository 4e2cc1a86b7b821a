package io.bactrian.app.internal.cli;

import java.util.regex.Pattern;

/** Cells of CSV, as RFC 4180 has them. */
final class Csv {
    static final String END = "\r\n";

    /** What a spreadsheet would take for a formula, a number, a date or a truth value, quoted or not. */
    private static final Pattern NOT_TAKEN_AS_TEXT =
            Pattern.compile("(?i)[\\s=+\\-@'.($#\\d\\uFF1D\\uFF0B\\uFF0D\\uFF20]|(true|false)$");

    private Csv() {}

    /** A cell that stays text in a spreadsheet. Where that needs it, an apostrophe goes in front. */
    static String text(String value) {
        String guarded = NOT_TAKEN_AS_TEXT.matcher(value).lookingAt() ? "'" + value : value;
        return value.isEmpty() ? "" : '"' + guarded.replace("\"", "\"\"") + '"';
    }
}
