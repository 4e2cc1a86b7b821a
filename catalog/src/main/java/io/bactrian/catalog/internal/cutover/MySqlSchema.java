package io.bactrian.catalog.internal.cutover;

import java.sql.Connection;
import java.util.Collection;
import java.util.List;

/** Reads definitions from MySQL or MariaDB. */
final class MySqlSchema extends JdbcSchema {
    /**
     * Without NO_AUTO_VALUE_ON_ZERO, a column that becomes AUTO_INCREMENT would renumber a row whose id is 0. The mode also
     * decides how definitions are printed and how literals are read.
     */
    static final String SESSION =
            "set session sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', time_zone = '+00:00',"
                    + " foreign_key_checks = 1, sql_quote_show_create = 1";

    private static final String OTHER_OBJECTS = """
            select concat(lower(table_type), ' ', table_name) from information_schema.tables
                where table_schema = ? and table_type in ('VIEW', 'SEQUENCE')
            union all select concat(lower(routine_type), ' ', routine_name) from information_schema.routines where routine_schema = ?
            union all select concat('event ', event_name) from information_schema.events where event_schema = ?""";

    private static final String TRIGGERS = "select concat('trigger ', trigger_name) from information_schema.triggers"
            + " where event_object_schema = ? and event_object_table = ? order by 1";

    private final Server server;
    private final String restore;

    MySqlSchema(Connection connection, String place, Server server) {
        super(connection, place);
        this.server = server;
        this.restore = strings(
                        "select concat('set session sql_mode = ', quote(@@sql_mode), ', time_zone = ', quote(@@time_zone),"
                                + " ', foreign_key_checks = ', 0 + @@foreign_key_checks, ', sql_quote_show_create = ', 0 + @@sql_quote_show_create)")
                .get(0);
        execute(SESSION);
    }

    /** The connection may go back to a pool. */
    @Override
    public void close() {
        try {
            execute(restore);
        } finally {
            super.close();
        }
    }

    @Override
    Server server() {
        return server;
    }

    @Override
    String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The date functions give NULL for such a date, so it is read as text. */
    @Override
    String isOddDate(String column) {
        return ("(%1$s like '0000-%%' or %1$s like '____-00-%%' or %1$s like '____-__-00%%'"
                        + " or substring(%1$s, 9, 2) > substring(last_day(concat(left(%1$s, 8), '01')), 9, 2))")
                .formatted("concat(" + column + ")");
    }

    @Override
    SchemaWriter writer(SchemaDatabase source, CutoverPlan plan) {
        return new MySqlSchemaWriter(source, this, plan);
    }

    /** Unlike the information schema, SHOW CREATE TABLE is never cached, and tells all to a user who may only read. */
    @Override
    TableSchema table(String schema, String name) {
        return new ShowCreateTable(
                        schema,
                        name,
                        column("show create table " + quote(schema, name), 2).get(0))
                .toSchema(strings(TRIGGERS, schema, name));
    }

    @Override
    List<String> otherObjects(Collection<String> schemas) {
        return schemas.stream()
                .flatMap(schema -> strings(OTHER_OBJECTS, schema, schema, schema).stream())
                .sorted()
                .toList();
    }

    /** The names that a new check or foreign key cannot have. */
    List<String> takenNames(String schema) {
        return strings(
                "select constraint_name from information_schema.table_constraints"
                        + " where constraint_schema = ? and constraint_type in ('CHECK', 'FOREIGN KEY')",
                schema);
    }
}
