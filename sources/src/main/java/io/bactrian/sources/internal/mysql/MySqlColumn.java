package io.bactrian.sources.internal.mysql;

import static io.bactrian.ColumnType.UNLIMITED;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column, as the schema history stores it.
 *
 * @param type the name of its type, as {@code information_schema} gives it
 * @param length in characters, bytes, bits or digits, where the type has one
 * @param scale digits after the point, of a decimal or of seconds
 * @param charset empty unless it holds text
 * @param labels the members of an enum or a set
 * @param required whether it is NOT NULL. This and the next two are false where an older history does not tell
 * @param counted whether it is AUTO_INCREMENT
 */
record MySqlColumn(
        String name,
        String type,
        boolean unsigned,
        int length,
        int scale,
        String charset,
        List<String> labels,
        boolean required,
        boolean counted,
        boolean generated) {
    /** The lengths that the catalog gives a float and a double that declare none. */
    static final int FLOAT_DIGITS = 12;

    static final int DOUBLE_DIGITS = 22;

    private static final Pattern LABEL =
            Pattern.compile("'((?:[^'\\\\]++|''|\\\\.)*+)'|\"((?:[^\"\\\\]++|\"\"|\\\\.)*+)\"", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)|''", Pattern.DOTALL);
    private static final Map<String, String> ESCAPES =
            Map.of("n", "\n", "r", "\r", "t", "\t", "0", "\0", "b", "\b", "Z", "\032");

    /** The quoted texts in a declaration such as {@code enum('a','b')}. */
    static List<String> labelsIn(String declaration) {
        return LABEL.matcher(declaration)
                .results()
                .map(label -> ESCAPE.matcher(label.group(1) != null ? label.group(1) : label.group(2))
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1) == null
                                        ? "'"
                                        : ESCAPES.getOrDefault(escape.group(1), escape.group(1)))))
                .toList();
    }

    /** {@link Kind#OTHER} for a type that Bactrian cannot read from the binlog. */
    Kind kind() {
        return switch (type) {
            case "tinyint", "year" -> Kind.SMALLINT;
            case "smallint" -> unsigned ? Kind.INTEGER : Kind.SMALLINT;
            case "mediumint" -> Kind.INTEGER;
            case "int" -> unsigned ? Kind.BIGINT : Kind.INTEGER;
            case "bigint" -> unsigned ? Kind.DECIMAL : Kind.BIGINT;
            case "decimal" -> Kind.DECIMAL;
            case "float" -> Kind.REAL;
            case "double" -> Kind.DOUBLE;
            case "bit" -> Kind.BITS;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "datetime" -> Kind.TIMESTAMP;
            case "timestamp" -> Kind.INSTANT;
            case "json" -> Kind.JSON;
            case "enum", "set", "inet4", "inet6" -> Kind.TEXT;
            case "uuid" -> Kind.UUID;
            case "char" -> Kind.CHAR;
            case "varchar", "tinytext", "text", "mediumtext", "longtext" -> Kind.TEXT;
            case "binary",
                    "varbinary",
                    "tinyblob",
                    "blob",
                    "mediumblob",
                    "longblob",
                    "vector",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection",
                    "geometrycollection" -> Kind.BINARY;
            default -> Kind.OTHER;
        };
    }

    /** This column after CONVERT TO, which moves a text to the next larger type if its characters may take more bytes. */
    MySqlColumn in(String otherCharset) {
        if (charset.isEmpty() || charset.equals(otherCharset)) {
            return this;
        }
        String larger = !otherCharset.equals("utf8mb4")
                ? type
                : Map.of("tinytext", "text", "text", "mediumtext", "mediumtext", "longtext")
                        .getOrDefault(type, type);
        return new MySqlColumn(
                name, larger, unsigned, length, scale, otherCharset, labels, required, counted, generated);
    }

    MySqlColumn named(String otherName) {
        return new MySqlColumn(otherName, type, unsigned, length, scale, charset, labels, required, counted, generated);
    }

    MySqlColumn notNull() {
        return new MySqlColumn(name, type, unsigned, length, scale, charset, labels, true, counted, generated);
    }

    /** All that decides which value a cell of the binlog stands for. The catalog shows an emoji in a label as "?". */
    String reading() {
        boolean sized = type.equals("binary") || type.equals("bit");
        return String.join(
                " ",
                name,
                kind().name(),
                type.endsWith("int") ? type + unsigned : "",
                sized ? type + length : "",
                labels.isEmpty() ? charset.replaceFirst("^utf8(mb3)?$", "utf8mb4") : type,
                HiddenLabels.shown(String.join(",", labels)));
    }

    Column toColumn() {
        String sign = unsigned ? " unsigned" : "";
        return switch (type) {
            case "tinyint", "smallint", "mediumint", "int", "float", "double" ->
                typed(UNLIMITED, UNLIMITED, type + sign);
            case "bigint" -> unsigned ? typed(20, 0, type + sign) : typed(UNLIMITED, UNLIMITED, type);
            case "decimal" -> typed(length, scale, "decimal(" + length + "," + scale + ")" + sign);
            case "char", "varchar", "binary", "varbinary", "bit" -> typed(length, UNLIMITED, type + "(" + length + ")");
            case "time", "datetime", "timestamp" -> typed(UNLIMITED, scale, type + "(" + scale + ")");
            // As text, they also hold the empty value that a lenient source stores for a wrong member.
            case "enum" ->
                typed(Math.max(1, labels.stream().mapToInt(String::length).max().orElse(1)), UNLIMITED, "");
            case "set" -> typed(Math.max(1, String.join(",", labels).length()), UNLIMITED, "");
            case "inet4", "inet6" -> typed(45, UNLIMITED, "");
            case "year", "date", "json", "tinyblob", "blob", "mediumblob", "longblob" ->
                typed(UNLIMITED, UNLIMITED, type);
            default -> typed(UNLIMITED, UNLIMITED, "");
        };
    }

    private Column typed(int size, int digits, String declaration) {
        return new Column(name, new ColumnType(kind(), size, digits, "mysql", declaration));
    }
}
