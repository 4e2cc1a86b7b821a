package io.bactrian.sources.internal.mysql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The labels of an enum or a set that the catalog cannot show. It has a question mark for each character outside
 * Unicode's basic plane, such as an emoji, and the binlog has only the label's number. A row that holds it tells the rest.
 */
final class HiddenLabels {
    private final MySqlSql sql;
    private final MySqlTable table;
    private final Runnable lost;
    private final Map<String, String> found = new HashMap<>();

    /** {@code lost} hears that a label cannot be looked up, since its column has another name or type by now. */
    HiddenLabels(MySqlSql sql, MySqlTable table, Runnable lost) {
        this.lost = lost;
        this.sql = sql;
        this.table = table;
    }

    static boolean mayHide(MySqlColumn column) {
        return column.charset().matches("utf8mb4|utf16.*|utf32|gb18030")
                && column.labels().stream().anyMatch(label -> label.contains("?"));
    }

    /** A text as the catalog shows it. */
    static String shown(String text) {
        return text.replaceAll("[^\\x{0}-\\x{ffff}]", "?");
    }

    /** The text of a value by its number; the catalog's, if no row holds that value any longer. */
    String reveal(MySqlColumn column, long number, String catalogued) {
        if (!catalogued.contains("?")) {
            return catalogued;
        }
        String name = MySqlSql.quote(column.name());
        String value = " where cast(" + name + " as unsigned) = " + Long.toUnsignedString(number);
        if (!found.containsKey(value) && !exists(column)) {
            lost.run();
            found.put(value, catalogued);
        } else if (!found.containsKey(value)) {
            List<String> texts = sql.query(
                    "select convert(" + name + " using utf8mb4) from " + table.quoted() + value + " limit 1",
                    row -> row.getString(1));
            texts.stream()
                    .filter(text -> shown(text).equals(shown(catalogued)))
                    .forEach(text -> found.put(value, text));
        }
        return found.getOrDefault(value, catalogued);
    }

    private boolean exists(MySqlColumn column) {
        return sql.test(
                "select true from information_schema.columns where table_schema = ? and table_name = ? and column_name = ? and data_type = ?",
                table.schema(),
                table.name(),
                column.name(),
                column.type());
    }
}
