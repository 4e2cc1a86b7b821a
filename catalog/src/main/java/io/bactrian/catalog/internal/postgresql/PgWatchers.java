package io.bactrian.catalog.internal.postgresql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.internal.PassingValues;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.Array;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the tables in which PostgreSQL would neither show nor judge a row's passing version. */
final class PgWatchers {
    /**
     * A logical slot may read a table with no publication, and a publication may be read from a standby, so a database
     * with either counts as watched. The arrays are the columns that take any value of their type, and those that take
     * NULL. An index limits the size of its entries, and another encoding lacks characters.
     */
    private static final String UNWATCHED = """
            select t.n,
                   array(select attname::text from pg_attribute a join pg_type y on y.oid = atttypid
                         where attrelid = c.oid and attnum > 0 and typtype = 'b' and typnamespace = 'pg_catalog'::regnamespace
                           and (typcategory <> 'S' or current_setting('server_encoding') = 'UTF8')
                           and (typlen > 0 or not exists (select from pg_index where indrelid = c.oid and attnum = any (indkey)))),
                   array(select attname::text from pg_attribute a join pg_type y on y.oid = atttypid
                         where attrelid = c.oid and attnum > 0 and typtype <> 'd' and not attnotnull)
            from unnest(?::text[]) with ordinality t(name, n) join pg_class c on c.oid = to_regclass(t.name)
            where c.relkind = 'r' and c.relchecks = 0
              and not (c.relhastriggers or c.relhasrules or c.relrowsecurity or c.relhassubclass or c.relispartition)
              and not exists (select from pg_attribute where attrelid = c.oid and attgenerated <> '')
              and not exists (select from pg_index where indrelid = c.oid and (indexprs is not null or indpred is not null or indisexclusion))
              and (select count(*) from pg_index where indrelid = c.oid and indisunique) = 1
              and not exists (select from pg_publication)
              and not exists (select from pg_replication_slots where database = current_database())""";

    /** Only the server can judge their texts. */
    private static final Set<Kind> OPAQUE = Set.of(Kind.JSON, Kind.OTHER);

    private record Columns(int table, List<String> open, List<String> nullable) {}

    private PgWatchers() {}

    static Map<String, PassingValues.Test> unwatched(Link link, Collection<Table> given) throws SQLException {
        List<Table> tables = List.copyOf(given);
        Object names = tables.stream().map(link.syntax()::quote).toArray(String[]::new);
        Map<String, PassingValues.Test> tests = new HashMap<>();
        for (Columns found : link.query(
                UNWATCHED,
                row -> new Columns(row.getInt(1) - 1, names(row.getArray(2)), names(row.getArray(3))),
                names)) {
            Set<String> open = Set.copyOf(found.open);
            Set<String> nullable = Set.copyOf(found.nullable);
            tests.put(
                    tables.get(found.table).id(),
                    (column, value) -> value == null
                            ? nullable.contains(column.name())
                            : open.contains(column.name()) && fits(link, column, value));
        }
        return tests;
    }

    private static List<String> names(Array array) throws SQLException {
        return List.of((String[]) array.getArray());
    }

    private static boolean fits(Link link, TableColumn column, @Nullable Object value) {
        try {
            link.codec().fit(value, column);
            return !OPAQUE.contains(column.type().kind());
        } catch (RefusalException e) {
            return false;
        }
    }
}
