package io.bactrian.catalog.internal.cutover;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A token of SQL that a server has printed.
 *
 * @param value without quotes and escapes
 * @param start where it begins in the text
 */
record SqlToken(Type type, String value, int start, int end) {
    enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    private static final String REST = "|(?<number>\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?(?![\\p{L}_]))"
            + "|(?<word>[\\p{L}\\d_$]+)|(?<symbol>::|<>|!=|<=|>=|\\S)";
    private static final Pattern POSTGRESQL =
            Pattern.compile("(?<skip>\\s+)|(?<name>\"(?:[^\"]++|\"\")*+\")|(?<string>'(?:[^']++|'')*+')" + REST);

    /** A comment that begins with a version number is code. */
    private static final Pattern MYSQL = Pattern.compile(
            "(?<skip>\\s+|/\\*M?!\\d*|/\\*.*?\\*/|\\*/)|(?<name>`(?:[^`]++|``)*+`)"
                    + "|(?<string>'(?:[^'\\\\]++|''|\\\\.)*+')" + REST,
            Pattern.DOTALL);

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)|''", Pattern.DOTALL);
    private static final Map<String, String> ESCAPES =
            Map.of("n", "\n", "r", "\r", "t", "\t", "0", "\0", "b", "\b", "Z", "\032", "%", "\\%", "_", "\\_");

    static List<SqlToken> split(String sql, boolean mysql) {
        List<SqlToken> tokens = new ArrayList<>();
        Matcher found = (mysql ? MYSQL : POSTGRESQL).matcher(sql);
        while (found.find()) {
            String text = found.group();
            if (found.group("name") != null) {
                String quote = text.substring(0, 1);
                tokens.add(at(found, Type.QUOTED_NAME, inside(text).replace(quote + quote, quote)));
            } else if (found.group("string") != null) {
                tokens.add(at(
                        found,
                        Type.STRING,
                        mysql ? unescape(inside(text)) : inside(text).replace("''", "'")));
            } else if (found.group("skip") == null) {
                Type type = found.group("number") != null
                        ? Type.NUMBER
                        : found.group("word") != null ? Type.WORD : Type.SYMBOL;
                tokens.add(at(found, type, text));
            }
        }
        return tokens;
    }

    private static SqlToken at(Matcher found, Type type, String value) {
        return new SqlToken(type, value, found.start(), found.end());
    }

    private static String inside(String quoted) {
        return quoted.substring(1, quoted.length() - 1);
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null ? "'" : ESCAPES.getOrDefault(escape.group(1), escape.group(1))));
    }

    /** Whether it is one of these keywords or symbols. */
    boolean is(String... words) {
        return (type == Type.WORD || type == Type.SYMBOL) && Stream.of(words).anyMatch(value::equalsIgnoreCase);
    }
}
