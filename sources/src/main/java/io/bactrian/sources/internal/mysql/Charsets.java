package io.bactrian.sources.internal.mysql;

import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * MySQL's character sets. The binlog holds a text's bytes, and the snapshot reads bytes too, so that both agree. Those
 * that are no form of Unicode are learned from the server: Java reads some characters of latin1, sjis, gbk and others differently.
 */
final class Charsets {
    private static final Map<String, Charset> UNICODE = Map.of(
            "utf8mb4", StandardCharsets.UTF_8,
            "utf8mb3", StandardCharsets.UTF_8,
            "utf8", StandardCharsets.UTF_8,
            "ucs2", StandardCharsets.UTF_16BE,
            "utf16", StandardCharsets.UTF_16BE,
            "utf16le", StandardCharsets.UTF_16LE,
            "utf32", Charset.forName("UTF-32BE"));

    private static final String NIBBLES = IntStream.range(0, 16)
            .mapToObj(i -> "select " + i + " n")
            .collect(Collectors.joining(" union all ", "(", ")"));

    /** Every sequence of bytes that may be one character: of one byte, of two, and EUC's of three, which begin with 8F. */
    private static final String SINGLE = "select a.n * 16 + b.n code from " + NIBBLES + " a, " + NIBBLES + " b";

    private static final String MULTIPLE =
            SINGLE + " union all select p.code + h.code * 256 + l.code from (select 0 code union all"
                    + " select 9371648) p, (" + SINGLE + ") h, (" + SINGLE + ") l where h.code > 128 and l.code > 63";

    /** Code points by their bytes as a number; -1 among the single bytes for one that is no character. */
    private static final class Table {
        final int[] single = new int[256];
        final Map<Integer, Integer> multiple = new HashMap<>();
    }

    private static final Map<String, Table> LEARNED = new ConcurrentHashMap<>();

    private Charsets() {}

    /** Sees to it that these columns' texts can be decoded. */
    static void learn(MySqlSql sql, Collection<MySqlColumn> columns) {
        columns.stream().filter(column -> column.labels().isEmpty()).forEach(column -> learn(sql, column.charset()));
    }

    static void learn(MySqlSql sql, String charset) {
        if (!charset.isEmpty() && !UNICODE.containsKey(charset) && !LEARNED.containsKey(charset)) {
            LEARNED.put(charset, ask(sql, charset));
        }
    }

    private static Table ask(MySqlSql sql, String charset) {
        boolean wide = sql.test(
                "select maxlen > 1 from information_schema.character_sets where character_set_name = ?", charset);
        String text = "convert(char(code) using " + MySqlSql.quote(charset) + ")";
        Table table = new Table();
        Arrays.fill(table.single, -1);
        sql
                .query(
                        "select code, ord(convert(" + text + " using utf32)) from (" + (wide ? MULTIPLE : SINGLE)
                                + ") codes" + " where char_length(" + text + ") = 1 and hex(" + text
                                + ") = hex(char(code))",
                        row -> Map.entry(row.getInt(1), row.getInt(2)))
                .stream()
                .filter(known -> known.getValue() != '?' || known.getKey() == '?')
                .forEach(known -> {
                    if (known.getKey() < table.single.length) {
                        table.single[known.getKey()] = known.getValue();
                    } else {
                        table.multiple.put(known.getKey(), known.getValue());
                    }
                });
        return table;
    }

    /** The text; or the bytes as they are, if they are no text in this character set. */
    static Object decode(byte[] bytes, String charset) {
        Charset unicode = UNICODE.get(charset);
        if (unicode != null) {
            String text = new String(bytes, unicode);
            return text.indexOf(0xFFFD) < 0 || Arrays.equals(text.getBytes(unicode), bytes) ? text : bytes;
        }
        Table table = requireNonNull(LEARNED.get(charset), "the character set was not learned");
        StringBuilder text = new StringBuilder(bytes.length);
        int at = 0;
        while (at < bytes.length) {
            int start = at;
            int code = bytes[at++] & 0xFF;
            int point = table.single[code];
            while (point < 0 && at < bytes.length && at - start < 3) {
                code = code << 8 | (bytes[at++] & 0xFF);
                point = table.multiple.getOrDefault(code, -1);
            }
            if (point < 0 && at < bytes.length && charset.equals("gb18030")) {
                // Its million characters of four bytes follow a rule, which Java knows.
                point = new String(bytes, start, ++at - start, Charset.forName("GB18030")).codePointAt(0);
            }
            if (point < 0 || point == 0xFFFD) {
                return bytes;
            }
            text.appendCodePoint(point);
        }
        return text.toString();
    }
}
