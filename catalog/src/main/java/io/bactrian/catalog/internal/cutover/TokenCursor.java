package io.bactrian.catalog.internal.cutover;

import java.util.ArrayList;
import java.util.List;

/** Reads the tokens of some SQL from left to right. */
final class TokenCursor {
    private static final String[] TYPE_WORDS = {"varying", "with", "without", "time", "zone", "precision"};

    private final String sql;
    private final List<SqlToken> tokens;
    private int position;

    TokenCursor(String sql, boolean mysql) {
        this(sql, SqlToken.split(sql, mysql));
    }

    private TokenCursor(String sql, List<SqlToken> tokens) {
        this.sql = sql;
        this.tokens = tokens;
    }

    boolean atEnd() {
        return position >= tokens.size();
    }

    /** At the end, an empty symbol. */
    SqlToken peek() {
        return atEnd() ? new SqlToken(SqlToken.Type.SYMBOL, "", sql.length(), sql.length()) : tokens.get(position);
    }

    SqlToken next() {
        SqlToken token = peek();
        position = Math.min(position + 1, tokens.size());
        return token;
    }

    /** Passes over these words if they come next, in this order. */
    boolean accept(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (position + i >= tokens.size() || !tokens.get(position + i).is(words[i])) {
                return false;
            }
        }
        position += words.length;
        return true;
    }

    int position() {
        return position;
    }

    /** The SQL that was read since a {@link #position}. */
    String since(int from) {
        return from >= position
                ? ""
                : sql.substring(
                        tokens.get(from).start(), tokens.get(position - 1).end());
    }

    /** Reads all that is left. */
    String rest() {
        int from = position;
        position = tokens.size();
        return since(from);
    }

    /** Passes over a token, or over a parenthesis with all that it holds. */
    void skip() {
        int depth = 0;
        do {
            SqlToken token = next();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        } while (depth > 0 && !atEnd());
    }

    /** Reads up to one of these words, outside of parentheses, or to the end. */
    String until(String... words) {
        int from = position;
        while (!atEnd() && !peek().is(words)) {
            skip();
        }
        return since(from);
    }

    /** Reads the parenthesis that comes next, as the items between its commas. */
    List<TokenCursor> items() {
        List<TokenCursor> items = new ArrayList<>();
        do {
            next();
            int from = position;
            until(",", ")");
            items.add(new TokenCursor(sql, tokens.subList(from, position)));
        } while (peek().is(","));
        next();
        return items;
    }

    /** Reads the type that follows PostgreSQL's {@code ::}, such as {@code character varying(5)[]}. */
    String typeName() {
        int from = position;
        next();
        while (accept(".") || peek().is("(") || peek().is(TYPE_WORDS)) {
            skip();
        }
        accept("[", "]");
        return since(from);
    }
}
