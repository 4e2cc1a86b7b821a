package io.bactrian.camel.relational;

import java.sql.SQLException;

/** Oracle's data dictionary, imitated. A table's key is its column ID. */
final class OracleImitation extends Imitation {
    OracleImitation() {
        super("MODE=Oracle;NON_KEYWORDS=VALUE", "oracle.sql");
    }

    String uri() {
        return "bactrian:debezium-oracle:shop?databaseDbname=" + name + "&" + login();
    }

    /** A column has no precision or scale where these are null. */
    void column(String table, String column, String type, Integer size, Integer scale) {
        run(
                "insert into all_tab_cols (table_name, column_name, data_type, char_length, data_length, data_precision, data_scale, nullable)"
                        + " values (?, ?, ?, ?, ?, ?, ?, ?)",
                table,
                column,
                type,
                size,
                size,
                size,
                scale,
                column.equals("ID") ? "N" : "Y");
    }

    void logWholeRows(String table) {
        run("insert into all_log_groups (table_name) values (?)", table);
    }

    @Override
    protected SQLException refusedLogin() {
        return new SQLException("ORA-01017: invalid username/password; logon denied", "72000", 1017);
    }

    @Override
    protected String translate(String sql) {
        // A table keeps each version of a row under its SCN, and the present one under 0.
        return sql.contains("as of scn")
                ? sql.replace(" as of scn ? where ", " where scn = ? and ")
                : sql.replaceFirst("(from \"SHOP\"\\.\\S+ where )", "$1scn = 0 and ");
    }
}
