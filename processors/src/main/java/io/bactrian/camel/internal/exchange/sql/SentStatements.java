package io.bactrian.camel.internal.exchange.sql;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sees to it that a statement which came in a message is exactly one insert. Databases disagree on where quotes and
 * comments end, so {@code values ($$'$$); delete from t; --')} is one statement to MySQL and two to PostgreSQL. Text
 * that any of them could divide otherwise than {@link Inserts} does is refused.
 */
final class SentStatements {
    /** What only some databases take for the start of a quote or a comment. */
    private static final Pattern OPENER = Pattern.compile("\\$\\w*\\$|\\[|#|//", Pattern.UNICODE_CHARACTER_CLASS);

    private static final Pattern ORACLE_QUOTES = Pattern.compile("(?i)\\bn?q'");

    /** MySQL runs one comment and needs a space in the other; some databases nest them, or end a line at CR. */
    private static final Pattern DOUBTFUL_COMMENT = Pattern.compile("(?s)/\\*(M?!|.*/\\*).*|--\\S.*|--.*\\r(?!\\n).*");

    private SentStatements() {}

    /** {@code rows} is what {@link Inserts#read} made of it. */
    static void requireOneInsert(String sql, List<Insert> rows) {
        if (rows.isEmpty()) {
            throw new IllegalArgumentException("The body must be exactly one statement of the form INSERT INTO table"
                    + " [(columns)] VALUES (...), with a quote in a text doubled. Nothing of it was run. Send several"
                    + " as a list, and any other statement to the stock endpoint.");
        } else if (!readAlikeEverywhere(sql)) {
            throw new IllegalArgumentException("The statement has quotes or comments that databases read in different"
                    + " ways, so it may be more than one insert. Nothing of it was run. Leave the comments out, use"
                    + " plain '...' for text, or pass the values as parameters.");
        }
    }

    private static boolean readAlikeEverywhere(String sql) {
        String masked = Inserts.mask(sql);
        if (sql.contains("\\\"") && !backslashesAreInText(sql, masked)) {
            return false;
        }
        return !ORACLE_QUOTES.matcher(masked).find() && openersEndInCode(sql, masked) && spansArePlain(sql, masked);
    }

    /** In MySQL a backslash escapes a double quote, which matters only where that would end a quoted span. */
    private static boolean backslashesAreInText(String sql, String masked) {
        for (int at = sql.indexOf("\\\""); at >= 0; at = sql.indexOf("\\\"", at + 1)) {
            if (masked.charAt(at + 1) == '"') {
                return false;
            }
        }
        return true;
    }

    /** A span that ends outside all of our quotes and comments leaves both readings in step. */
    private static boolean openersEndInCode(String sql, String masked) {
        Matcher opener = OPENER.matcher(masked);
        int from = 0;
        while (opener.find(from)) {
            String closer = opener.group().equals("[") ? "]" : opener.group().startsWith("$") ? opener.group() : "\n";
            int end = sql.indexOf(closer, opener.end());
            if (end < 0) {
                return closer.equals("\n") && sql.indexOf('\r', opener.end()) < 0;
            } else if (!masked.startsWith(closer, end) || (sql.startsWith("]]", end) && hides(sql, masked, end))) {
                return false;
            }
            from = closer.startsWith("$") ? end + closer.length() : opener.end();
        }
        return true;
    }

    /** Whether a quote or a comment follows. SQL Server reads {@code ]]} as a part of a name. */
    private static boolean hides(String sql, String masked, int from) {
        return !sql.regionMatches(from, masked, from, sql.length() - from);
    }

    /** Looks at each comment, and at each name in backticks, which only some databases take for quotes. */
    private static boolean spansArePlain(String sql, String masked) {
        int at = 0;
        while (at < sql.length()) {
            int end = at + 1;
            if (masked.charAt(at) == '`') {
                end = masked.indexOf('`', at + 1) + 1;
                if (end == 0 || !sql.substring(at + 1, end - 1).matches("(?!.*--)[^'\";()/*]*")) {
                    return false;
                }
            } else if (masked.charAt(at) == ' ' && sql.charAt(at) != ' ') {
                String closer = sql.charAt(at) == '-' ? "\n" : "*/";
                int close = sql.indexOf(closer, at + 2);
                end = close < 0 ? sql.length() : close + closer.length();
                if (DOUBTFUL_COMMENT.matcher(sql.substring(at, end)).matches()) {
                    return false;
                }
            }
            at = end;
        }
        return true;
    }
}
