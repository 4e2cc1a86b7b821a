package io.bactrian.sources.internal.mysql;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Splits SQL into tokens as the server does, under the {@code sql_mode} of the session that sent it. */
final class SqlScanner {
    static final long ANSI_QUOTES = 1L << 2;
    static final long NO_BACKSLASH_ESCAPES = 1L << 20;

    enum Kind {
        /** A keyword, a number, or a name without quotes. */
        WORD,
        QUOTED_NAME,
        TEXT,
        SIGN
    }

    /** {@code text} is without quotes and escapes. */
    record Token(Kind kind, String text) {
        boolean isName() {
            return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
        }

        /** A keyword or a sign in lower case; empty for what is quoted. */
        String keyword() {
            return kind == Kind.WORD || kind == Kind.SIGN ? text.toLowerCase(Locale.ROOT) : "";
        }
    }

    private final String sql;
    private final long mode;
    private final boolean mariaDb;
    private int at;
    private boolean inVersionComment;

    SqlScanner(String sql, long mode, boolean mariaDb) {
        this.sql = sql;
        this.mode = mode;
        this.mariaDb = mariaDb;
    }

    /** The next token; null after the last. */
    @Nullable
    Token next() {
        skipBlanks();
        if (at == sql.length()) {
            return null;
        }
        char first = sql.charAt(at);
        if (first == '`' || (first == '"' && (mode & ANSI_QUOTES) != 0)) {
            return new Token(Kind.QUOTED_NAME, quoted(first, false));
        } else if (first == '\'' || first == '"') {
            return new Token(Kind.TEXT, quoted(first, (mode & NO_BACKSLASH_ESCAPES) == 0));
        }
        int start = at++;
        while (inWord(first) && at < sql.length() && inWord(sql.charAt(at))) {
            at++;
        }
        return new Token(inWord(first) ? Kind.WORD : Kind.SIGN, sql.substring(start, at));
    }

    private static boolean inWord(char c) {
        return c > 127 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    /** Where the server has not run a version comment, it logs a space for the "!". So any that is left was run. */
    private void skipBlanks() {
        while (at < sql.length()) {
            if (sql.charAt(at) <= ' ') {
                at++;
            } else if (sql.charAt(at) == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                skipPast("\n");
            } else if (sql.startsWith("/*!", at) || (mariaDb && sql.startsWith("/*M!", at))) {
                skipPast("!");
                skipVersion();
                inVersionComment = true;
            } else if (sql.startsWith("/*", at)) {
                at += 2;
                skipPast("*/");
            } else if (inVersionComment && sql.startsWith("*/", at)) {
                at += 2;
                inVersionComment = false;
            } else {
                return;
            }
        }
    }

    private void skipPast(String end) {
        int found = sql.indexOf(end, at);
        at = found < 0 ? sql.length() : found + end.length();
    }

    private void skipVersion() {
        int digits = 0;
        while (digits < 6 && at + digits < sql.length() && Character.isDigit(sql.charAt(at + digits))) {
            digits++;
        }
        at += digits < 5 ? 0 : digits;
    }

    private String quoted(char quote, boolean escapes) {
        StringBuilder text = new StringBuilder();
        for (at++; at < sql.length(); at++) {
            char c = sql.charAt(at);
            boolean more = at + 1 < sql.length();
            if (c == '\\' && escapes && more) {
                text.append(unescaped(sql.charAt(++at)));
            } else if (c != quote) {
                text.append(c);
            } else if (more && sql.charAt(at + 1) == quote) {
                text.append(sql.charAt(++at));
            } else {
                at++;
                break;
            }
        }
        return text.toString();
    }

    private static String unescaped(char c) {
        return switch (c) {
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'b' -> "\b";
            case '0' -> "\0";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }
}
