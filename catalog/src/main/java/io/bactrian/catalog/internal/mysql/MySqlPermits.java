package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The server checks a statement's privileges, those of roles too, when it prepares it. None of them is executed. */
public record MySqlPermits(Link link) implements Permits {
    /** For a database, a table and a column. */
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

    private static final Pattern MAY_ALTER = Pattern.compile("^GRANT (ALL PRIVILEGES|(.*, )?ALTER(,.*)?) ON ");
    private static final Pattern OVERRIDES_READ_ONLY =
            Pattern.compile("^GRANT .*(ALL PRIVILEGES|SUPER|CONNECTION_ADMIN|READ_ONLY ADMIN).* ON \\*\\.\\*");
    private static final String CHARSET = "select character_set_name from information_schema.columns"
            + " where table_schema = ? and table_name = ? and column_name = ? and character_set_name is not null";

    @Override
    public Optional<String> toWrite(Table table) throws SQLException {
        String name = link.syntax().quote(table);
        String column = link.syntax().quote(table.columns().get(0).name());
        List<String> lacking = new ArrayList<>();
        for (String sql : List.of(
                "SELECT " + column + " FROM " + name,
                "INSERT INTO " + name + " (" + column + ") VALUES (DEFAULT)",
                "UPDATE " + name + " SET " + column + " = DEFAULT",
                "DELETE FROM " + name)) {
            if (denied(sql)) {
                lacking.add(sql.substring(0, sql.indexOf(' ')));
            }
        }
        return lacking.isEmpty() ? readOnly() : grant(String.join(", ", lacking), name);
    }

    /** ALTER is not checked when it is prepared. So only a user who has it nowhere is sure to lack it. */
    @Override
    public Optional<String> toAlter(Table table) throws SQLException {
        return granted(MAY_ALTER)
                ? Optional.empty()
                : grant("ALTER, CREATE", link.syntax().quote(table));
    }

    @Override
    public Optional<String> toCreate(String schema, String name) throws SQLException {
        if (schema.isEmpty()) {
            return Optional.of("The connection has no default database. Name one in the JDBC URL.");
        } else if (denied("CREATE TABLE " + link.syntax().quote(schema, name) + " (id int primary key)")) {
            return grant(
                    "CREATE, ALTER, INDEX, SELECT, INSERT, UPDATE, DELETE",
                    link.syntax().quote(schema) + ".*");
        }
        return link.strings("select 1 from information_schema.schemata where schema_name = ?", schema)
                        .isEmpty()
                ? Optional.of("The database " + schema + " does not exist. Run: CREATE DATABASE "
                        + link.syntax().quote(schema) + ";")
                : readOnly();
    }

    @Override
    public Optional<String> toHold(Table table, TableColumn column, Object value) throws SQLException {
        if (column.type().kind() == Kind.INSTANT
                && value instanceof TemporalAccessor time
                && time.get(ChronoField.YEAR) > 2106) {
            return Optional.of(
                    "it lies outside TIMESTAMP's range, which begins in 1970 and on most servers ends in 2038");
        } else if (value instanceof String text && text.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
            return link.strings(CHARSET, table.schema(), table.name(), column.name()).stream()
                    .filter(charset -> !charset.matches("utf8mb4|utf16.*|utf32|gb18030"))
                    .map(charset -> "it has a character that " + charset + " lacks")
                    .findFirst();
        }
        return Optional.empty();
    }

    boolean denied(String sql) throws SQLException {
        try {
            link.execute("set @bactrian_check = convert(x'"
                    + HexFormat.of().formatHex(sql.getBytes(StandardCharsets.UTF_8)) + "' using utf8mb4)");
            link.execute("prepare bactrian_check from @bactrian_check");
            link.execute("deallocate prepare bactrian_check");
            return false;
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            return DENIED.contains(e.getErrorCode()); // any other objection is to the statement, which is made up
        }
    }

    private Optional<String> readOnly() throws SQLException {
        List<String> on = link.query(
                "show global variables where variable_name in ('read_only', 'super_read_only') and value <> 'OFF'",
                row -> row.getString(1));
        return on.contains("super_read_only") || (!on.isEmpty() && !granted(OVERRIDES_READ_ONLY))
                ? Optional.of("The server is read-only. Connect to the primary, or switch read_only off.")
                : Optional.empty();
    }

    private boolean granted(Pattern privilege) throws SQLException {
        return link.strings("show grants").stream().anyMatch(privilege.asPredicate());
    }

    private Optional<String> grant(String privileges, String object) throws SQLException {
        String account = link.strings("select current_user()").get(0);
        int at = account.lastIndexOf('@');
        return Optional.of("The user lacks privileges. Run: GRANT " + privileges + " ON " + object + " TO "
                + link.syntax().quote(account.substring(0, at)) + "@"
                + link.syntax().quote(account.substring(at + 1)) + ";");
    }
}
