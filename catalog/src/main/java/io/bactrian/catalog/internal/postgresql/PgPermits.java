package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** PostgreSQL's own functions tell a user's privileges. */
record PgPermits(Link link) implements Permits {
    private static final String OF_TABLE =
            " from pg_class c join pg_namespace n on n.oid = c.relnamespace where n.nspname = ? and c.relname = ?";
    private static final String LACKING = """
            select array_to_string(array(
                select p from unnest(array['SELECT', 'INSERT', 'UPDATE', 'DELETE']) p
                where not case p when 'DELETE' then has_table_privilege(c.oid, p) else has_any_column_privilege(c.oid, p) end), ', ')
            """ + OF_TABLE;

    @Override
    public Optional<String> toWrite(Table table) throws SQLException {
        Optional<String> schema = toUse(table.schema(), "USAGE");
        String lacking = String.join("", link.strings(LACKING, table.schema(), table.name()));
        if (schema.isPresent()) {
            return schema;
        } else if (!lacking.isEmpty()) {
            return Optional.of("The user lacks privileges on " + table.id() + ". Run: GRANT " + lacking + " ON "
                    + link.syntax().quote(table) + " TO " + user() + ";");
        }
        return Optional.empty();
    }

    @Override
    public Optional<String> toAlter(Table table) throws SQLException {
        return link.strings(
                                "select 1" + OF_TABLE + " and pg_has_role(c.relowner, 'USAGE')",
                                table.schema(),
                                table.name())
                        .isEmpty()
                ? Optional.of("Only its owner may alter " + table.id() + ". Do it by hand, or run: ALTER TABLE "
                        + link.syntax().quote(table) + " OWNER TO " + user() + ";")
                : Optional.empty();
    }

    @Override
    public Optional<String> toCreate(String schema, String name) throws SQLException {
        if (schema.isEmpty()) {
            return Optional.of("The user has no default schema. Grant it USAGE and CREATE on one of its search_path.");
        } else if (link.strings("select 1 from pg_namespace where nspname = ?", schema)
                .isEmpty()) {
            return Optional.of("The schema " + schema + " does not exist. Run: CREATE SCHEMA "
                    + link.syntax().quote(schema) + " AUTHORIZATION " + user() + ";");
        }
        return toUse(schema, "CREATE");
    }

    @Override
    public Optional<String> toHold(Table table, TableColumn column, Object value) throws SQLException {
        if (!(value instanceof String text) || text.chars().allMatch(c -> c < 128)) {
            return Optional.empty();
        }
        String encoding = link.strings("show server_encoding").get(0);
        return List.of("UTF8", "SQL_ASCII").contains(encoding)
                ? Optional.empty()
                : Optional.of("it has a character that the database's encoding, " + encoding + ", lacks");
    }

    private Optional<String> toUse(String schema, String privilege) throws SQLException {
        if (link.strings("show transaction_read_only").contains("on")) {
            return Optional.of(
                    "The server is a standby, or the user's transactions are read-only. Connect to the primary,"
                            + " with default_transaction_read_only off.");
        }
        return link.strings("select 1 where has_schema_privilege(?::text, ?::text)", schema, privilege)
                        .isEmpty()
                ? Optional.of("The user lacks a privilege on the schema " + schema + ". Run: GRANT " + privilege
                        + " ON SCHEMA " + link.syntax().quote(schema) + " TO " + user() + ";")
                : Optional.empty();
    }

    private String user() throws SQLException {
        return link.strings("select quote_ident(current_user)").get(0);
    }
}
