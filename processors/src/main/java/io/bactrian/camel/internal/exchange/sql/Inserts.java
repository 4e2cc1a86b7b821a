package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.exchange.sql.Insert.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code INSERT INTO table [AS alias] [(columns)] VALUES (...)}, to learn which value goes into which column. */
final class Inserts {
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS;
    private static final String NAME = "(?:\"[^\"]*\"|`[^`]*`|\\[[^\\]]*\\]|[\\w$#]++)++";
    private static final Pattern NAMES = Pattern.compile(NAME, FLAGS);
    private static final Pattern HEAD = Pattern.compile(
            "\\s*insert\\s+(?:into\\s+)?(" + NAME + "(?:\\." + NAME + ")?)\\s*"
                    + "(?:(?:as\\s+)?(?!(?:values?|overriding|select)\\b)" + NAME + "\\s*)?(?:\\(([^()]*)\\))?\\s*"
                    + "(?:overriding\\s+system\\s+value\\s+)?values?\\s*(?=\\()",
            FLAGS);
    private static final Pattern TAIL = Pattern.compile("\\s*(returning\\s[^?;]*)?;?\\s*", FLAGS);
    private static final Pattern OWN_STRATEGY = Pattern.compile(
            "^\\s*(insert\\s+(\\w+\\s+)?ignore\\s|insert\\s+or\\s+replace\\s|(replace|merge|upsert)\\s)|\\bon\\s+(conflict|duplicate\\s+key)\\b",
            FLAGS);
    private static final Pattern NO_INSERT =
            Pattern.compile("\\s*(update|delete|truncate|create|alter|drop)\\s", FLAGS);
    private static final Pattern CAST = Pattern.compile(
            "cast\\s*\\((.*)\\s+as\\s+[\\w ]+(?:\\([\\d, ]*\\))?\\s*\\)|(.*)::[\\w ]+(?:\\([\\d, ]*\\))?", FLAGS);
    private static final Pattern TEXT = Pattern.compile("(?:n|date|time|timestamp)?\\s*'_*'", FLAGS);
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d{1,3})?");
    private static final Pattern GENERATED =
            Pattern.compile("[a-z][\\w. ]*(\\(\\s*\\d?\\s*\\))?|nextval\\s*\\([^?]*\\)", FLAGS);

    private static final Pattern CAST_PARAMETER = Pattern.compile(
            "cast\\s*\\(\\s*\\?\\s+as\\s+[\\w ]+(?:\\([\\d, ]*\\))?\\s*\\)|\\?::\\w+(?:\\([\\d, ]*\\))?", FLAGS);
    private static final Pattern PARAMETERS_ALONE = Pattern.compile(
            "\\s*(insert\\s((?!\\bselect\\b)[^?])*?\\b(select\\s|values?\\s*\\()|\\{?\\s*(call|exec|execute)\\s[^?(]*\\(?)"
                    + "[?,\\s]+([)};]|(from|where)\\s|$)|\\s*insert\\s[^?(]*\\sset(\\s*[\\w`]+\\s*=\\s*\\?\\s*,?)+;?\\s*$",
            FLAGS);

    private final Map<String, List<Insert>> known = new ConcurrentHashMap<>();

    /**
     * One statement for each row of the VALUES list; none if the text has another form.
     *
     * @throws ConfigurationException if the statement settles duplicates by itself
     */
    List<Insert> read(String sql) {
        if (known.size() > 64) {
            known.clear();
        }
        return known.computeIfAbsent(sql, Inserts::parse);
    }

    /** Whether a statement of another form passes its parameters on as they are, as {@code SELECT ?, ?} does. */
    static boolean passesParameters(String sql) {
        return PARAMETERS_ALONE
                .matcher(CAST_PARAMETER.matcher(mask(sql)).replaceAll("?"))
                .lookingAt();
    }

    /** How many parameters a statement of any form has. */
    static int parameters(String sql) {
        return count(mask(sql));
    }

    private static int count(String masked) {
        return (int) masked.chars().filter(c -> c == '?').count();
    }

    private static List<Insert> parse(String sql) {
        String masked = mask(sql);
        if (OWN_STRATEGY.matcher(masked).find()) {
            throw new ConfigurationException("The statement settles duplicates by itself, so insertConflictStrategy"
                    + " cannot take effect. Make it a plain INSERT, and give the rest as upsertUri.");
        } else if (NO_INSERT.matcher(masked).lookingAt()) {
            throw new ConfigurationException(
                    "The statement is no insert, so it has no duplicates. Send it to the stock endpoint.");
        }
        Matcher head = HEAD.matcher(masked);
        // Whether a backslash escapes a quote depends on the server.
        if (!head.lookingAt() || sql.contains("\\'")) {
            return List.of();
        }
        List<List<Integer>> rows = new ArrayList<>();
        int at = head.end();
        int end;
        do {
            List<Integer> separators = separators(masked, at);
            if (separators.isEmpty()) {
                return List.of();
            }
            rows.add(separators);
            end = separators.get(separators.size() - 1) + 1;
            at = skipSpace(masked, end);
            at = masked.startsWith(",", at) ? skipSpace(masked, at + 1) : -1;
        } while (at >= 0);
        if (!TAIL.matcher(masked.substring(end)).matches()) {
            return List.of();
        }
        String table = sql.substring(head.start(1), head.end(1));
        String name = String.join(".", names(sql, masked, head.start(1), head.end(1)));
        List<String> columns = head.group(2) == null ? List.of() : names(sql, masked, head.start(2), head.end(2));
        List<Insert> inserts = new ArrayList<>();
        int offset = 0;
        for (List<Integer> row : rows) {
            String text = sql.substring(0, head.end())
                    + sql.substring(row.get(0), row.get(row.size() - 1) + 1)
                    + sql.substring(end);
            Insert insert = new Insert(text, table, name, columns, values(sql, masked, row), offset);
            offset += insert.parameters();
            inserts.add(insert);
        }
        return inserts;
    }

    private static int skipSpace(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    /** The positions of a list's brackets and of its own commas; none if there is no whole list here. */
    private static List<Integer> separators(String masked, int open) {
        List<Integer> positions = new ArrayList<>(List.of(open));
        int depth = 0;
        for (int i = open; i < masked.length() && masked.charAt(open) == '('; i++) {
            char c = masked.charAt(i);
            depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
            if (depth == 0 || (depth == 1 && c == ',')) {
                positions.add(i);
            }
            if (depth == 0) {
                return positions;
            }
        }
        return List.of();
    }

    private static List<String> names(String sql, String masked, int from, int to) {
        return NAMES.matcher(masked)
                .region(from, to)
                .results()
                .map(found -> unquote(sql.substring(found.start(), found.end())))
                .collect(Collectors.toList());
    }

    private static String unquote(String text) {
        String quote = text.substring(text.length() - 1);
        return "\"`]'".contains(quote) ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    private static List<Insert.Value> values(String sql, String masked, List<Integer> separators) {
        List<Insert.Value> values = new ArrayList<>();
        int parameters = 0;
        for (int i = 1; i < separators.size(); i++) {
            int from = skipSpace(masked, separators.get(i - 1) + 1);
            int to = from
                    + masked.substring(from, separators.get(i)).stripTrailing().length();
            int own = count(masked.substring(from, to));
            values.add(value(sql.substring(from, to), masked.substring(from, to), parameters, parameters + own));
            parameters += own;
        }
        return values;
    }

    private static Insert.Value value(String text, String masked, int from, int to) {
        Matcher cast = CAST.matcher(masked);
        int group = !cast.matches() ? -1 : cast.group(1) != null ? 1 : 2;
        String bare = (group < 0 ? masked : cast.group(group)).strip();
        String original = (group < 0 ? text : text.substring(cast.start(group), cast.end(group))).strip();
        Source source = Source.LITERAL;
        @Nullable Object literal = null;
        if (bare.equals("?")) {
            source = Source.PARAMETER;
        } else if (TEXT.matcher(bare).matches() && !original.contains("\\")) {
            literal = unquote(original.substring(original.indexOf('\'')));
        } else if (NUMBER.matcher(bare).matches()) {
            literal = new BigDecimal(bare);
        } else if (bare.equalsIgnoreCase("true") || bare.equalsIgnoreCase("false")) {
            literal = Boolean.valueOf(bare);
        } else if (!bare.toLowerCase(Locale.ROOT).equals("null")) {
            source = GENERATED.matcher(bare).matches() ? Source.GENERATED : Source.COMPUTED;
        }
        return new Insert.Value(text, source, from, to, literal);
    }

    /** A text of the same length, with underscores inside quotes and spaces for comments. */
    static String mask(String sql) {
        StringBuilder masked = new StringBuilder(sql.length());
        while (masked.length() < sql.length()) {
            int at = masked.length();
            char c = sql.charAt(at);
            if (c == '\'' || c == '"' || c == '`') {
                int close = sql.indexOf(c, at + 1);
                while (close >= 0 && close + 1 < sql.length() && sql.charAt(close + 1) == c) {
                    close = sql.indexOf(c, close + 2);
                }
                masked.append(c).append(close < 0 ? "_".repeat(sql.length() - at - 1) : "_".repeat(close - at - 1) + c);
            } else if (sql.startsWith("--", at) || sql.startsWith("/*", at)) {
                String ending = c == '-' ? "\n" : "*/";
                int close = sql.indexOf(ending, at + 2);
                masked.append(" ".repeat((close < 0 ? sql.length() : close + ending.length()) - at));
            } else {
                masked.append(c);
            }
        }
        return masked.toString();
    }
}
