package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What writing to a table depends on, beyond its description.
 *
 * @param copyable whether COPY does what INSERT would; not so with row security or rules, or on a view
 * @param members the ids of the table and of its partitions
 * @param indexes for each index of a partition, by its schema and name, the index of the table that it belongs to
 */
record PgTraits(Table table, boolean copyable, Set<String> members, Map<String, String> indexes) {
    private static final String QUERY = """
            with recursive root as (select oid, relkind, relrowsecurity, relhasrules from pg_class where oid = to_regclass(?)),
            family(oid, top) as (
                select oid, ''::name from root
                union select indexrelid, relname from pg_index join root on root.oid = indrelid join pg_class c on c.oid = indexrelid
                union select inhrelid, top from pg_inherits join family on inhparent = family.oid)
            select n.nspname, c.relname, top, root.relkind in ('r', 'p') and not root.relrowsecurity and not root.relhasrules
            from root, family join pg_class c on c.oid = family.oid join pg_namespace n on n.oid = c.relnamespace
            """;

    static PgTraits of(Link link, Table table) throws SQLException {
        Set<String> members = new HashSet<>();
        Map<String, String> indexes = new HashMap<>();
        List<Boolean> copyable = link.query(
                QUERY,
                row -> {
                    String id = Table.id(row.getString(1), row.getString(2));
                    if (row.getString(3).isEmpty()) {
                        members.add(id);
                    } else {
                        indexes.put(id, row.getString(3));
                    }
                    return row.getBoolean(4);
                },
                link.syntax().quote(table));
        return new PgTraits(table, copyable.contains(true), members, indexes);
    }
}
