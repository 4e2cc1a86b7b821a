package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.mysql.SqlScanner.Kind;
import io.bactrian.sources.internal.mysql.SqlScanner.Token;
import java.util.ArrayList;
import java.util.List;

/** A cursor over the tokens of a statement, or of a part of one. A phrase is keywords or signs with spaces between. */
final class SqlTokens {
    /** The statement says something that Bactrian does not know the effect of. */
    static final class NotUnderstoodException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        NotUnderstoodException(String words) {
            super(words);
        }
    }

    private final List<Token> tokens;
    private int at;

    SqlTokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    boolean atEnd() {
        return at == tokens.size();
    }

    /** The keyword that is so many tokens ahead; empty if something else is there. */
    String keyword(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead).keyword() : "";
    }

    /** Whether one of some phrases comes next. */
    boolean at(String... phrases) {
        return length(phrases) > 0;
    }

    /** Passes the first of some phrases that comes next, and returns whether one did. */
    boolean accept(String... phrases) {
        int length = length(phrases);
        at += length;
        return length > 0;
    }

    private int length(String... phrases) {
        for (String phrase : phrases) {
            String[] words = phrase.split(" ", -1);
            int matched = 0;
            while (matched < words.length && keyword(matched).equals(words[matched])) {
                matched++;
            }
            if (matched == words.length) {
                return matched;
            }
        }
        return 0;
    }

    /** Whether one of some phrases is yet to come, at any depth of parentheses. */
    boolean holds(String... phrases) {
        SqlTokens ahead = new SqlTokens(tokens.subList(at, tokens.size()));
        while (!ahead.atEnd() && !ahead.at(phrases)) {
            ahead.at++;
        }
        return !ahead.atEnd();
    }

    /** Passes everything up to one of some phrases outside parentheses, and that too. Returns whether there was one. */
    boolean skipPast(String... phrases) {
        while (!atEnd() && !at(phrases)) {
            skip();
        }
        return accept(phrases);
    }

    private Token take() {
        if (atEnd()) {
            throw unknown();
        }
        return tokens.get(at++);
    }

    /** A name, or a value that may be written as a name or a text. */
    String name() {
        if (atEnd() || tokens.get(at).kind() == Kind.SIGN) {
            throw unknown();
        }
        return take().text();
    }

    /** The parts of a name with dots. */
    List<String> path() {
        accept(".");
        List<String> parts = new ArrayList<>(List.of(name()));
        while (accept(".")) {
            parts.add(name());
        }
        return parts;
    }

    /** A column's name, which MariaDB takes with its table's in front. */
    String column() {
        List<String> path = path();
        return path.get(path.size() - 1);
    }

    String text() {
        if (atEnd() || tokens.get(at).kind() != Kind.TEXT) {
            throw unknown();
        }
        return take().text();
    }

    int number() {
        if (!keyword(0).matches("\\d{1,18}")) {
            throw unknown();
        }
        return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(take().text()));
    }

    /** Passes a token, or a pair of parentheses with all that is in them. */
    void skip() {
        int depth = 0;
        do {
            String sign = take().keyword();
            depth += sign.equals("(") ? 1 : sign.equals(")") ? -1 : 0;
        } while (depth > 0);
    }

    /** Passes what {@link #skip} does, and returns it as SQL without comments, whatever the session's quoting was. */
    String expression() {
        int start = at;
        skip();
        StringBuilder sql = new StringBuilder();
        Kind last = Kind.SIGN;
        for (Token token : tokens.subList(start, at)) {
            // Two minus signs must not become a comment.
            boolean apart = token.kind() == Kind.SIGN
                    ? token.text().equals("-") && sql.toString().endsWith("-")
                    : last == token.kind();
            sql.append(apart ? " " : "")
                    .append(
                            switch (token.kind()) {
                                case TEXT ->
                                    "'" + token.text().replace("\\", "\\\\").replace("'", "''") + "'";
                                case QUOTED_NAME -> MySqlSql.quote(token.text());
                                default -> token.text();
                            });
            last = token.kind();
        }
        return sql.toString();
    }

    /** Passes a list in parentheses, and returns its items. */
    List<SqlTokens> list() {
        if (!at("(")) {
            throw unknown();
        }
        int start = at;
        skip();
        return new SqlTokens(tokens.subList(start + 1, at - 1)).items();
    }

    /** Passes all that is left, and returns it as split at the commas outside parentheses. */
    List<SqlTokens> items() {
        List<SqlTokens> items = new ArrayList<>();
        while (!atEnd()) {
            int start = at;
            boolean comma = skipPast(",");
            items.add(new SqlTokens(tokens.subList(start, comma ? at - 1 : at)));
        }
        return items;
    }

    /** Names the keyword at the cursor, and never a value. */
    NotUnderstoodException unknown() {
        return new NotUnderstoodException(keyword(0).isEmpty() ? "its syntax" : "the word " + keyword(0));
    }
}
