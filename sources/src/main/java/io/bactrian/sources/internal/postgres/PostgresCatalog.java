package io.bactrian.sources.internal.postgres;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.postgres.PostgresTable.Attribute;
import io.bactrian.sources.internal.postgres.PostgresTable.Membership;
import io.bactrian.sources.internal.postgres.PostgresTable.Part;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the source's tables from its catalog, in four queries however many there are, and only if it changed. It joins the
 * catalog's tables itself: {@code pg_partition_tree} and {@code pg_publication_tables} ignore a transaction's snapshot,
 * and wait for locks.
 */
final class PostgresCatalog {
    /** The key is the index that the log identifies rows by. A deferrable one is none: two rows may share it for a while. */
    private static final String TABLES = """
            select c.oid, n.nspname, c.relname, pg_has_role(c.relowner, 'USAGE'),
                   has_schema_privilege(n.oid, 'USAGE') and not row_security_active(c.oid),
                   array(select a.attname::text
                         from pg_index i, unnest(i.indkey[0:i.indnkeyatts - 1]) with ordinality k(attnum, n), pg_attribute a
                         where i.indrelid = c.oid and i.indimmediate and a.attrelid = c.oid and a.attnum = k.attnum
                           and case c.relreplident when 'i' then i.indisreplident else i.indisprimary end
                         order by k.n),
                   case when (c.relkind = 'r' or p.pubviaroot) and (p.puballtables or r.oid is not null or s.oid is not null)
                        then concat_ws('.', p.oid, p.xmin, r.oid, s.oid, s.moved) else '' end,
                   r.oid is not null, coalesce(case when s.oid is null then pg_get_expr(r.prqual, c.oid) end, ''),
                   coalesce(p.pubinsert and p.pubupdate and p.pubdelete and p.pubtruncate, true),
                   coalesce(to_jsonb(p) ->> 'pubgencols' = 's', false), r.prattrs::text
            from pg_class c join pg_namespace n on n.oid = c.relnamespace left join pg_publication p on p.pubname = ?
                left join (%s) r on r.prpubid = p.oid and r.prrelid = c.oid left join lateral (%s) s on true
            where c.relkind in ('r', 'p') and not c.relispartition and c.relpersistence <> 't' and n.nspname !~ '^(pg_|information_schema$)'
            order by n.nspname, c.relname""";

    /** Row filters, column lists and published schemas came with version 15. */
    private static final String TABLES_FROM_15 = TABLES.formatted("table pg_publication_rel", """
            select s.oid, d.xmin as moved from pg_publication_namespace s left join pg_depend d
                on d.classid = 'pg_class'::regclass and d.objid = c.oid and d.refclassid = 'pg_namespace'::regclass
            where s.pnpubid = p.oid and s.pnnspid = n.oid""");

    private static final String TABLES_BEFORE_15 = TABLES.formatted(
            "select *, null::pg_node_tree as prqual, null as prattrs from pg_publication_rel",
            "select null::oid as oid, null as moved");

    /**
     * Attaching a table rewrites the catalog's row of each of its columns. One that was created as a partition still has
     * some from the command that made its system columns.
     */
    private static final String PARTS = """
            with recursive tree(root, oid, parent, link, born, depth) as (
                select o, o, '' collate "C", '', true, 0 from unnest(?::oid[]) o
                union all
                select root, i.inhrelid, case when depth = 0 then '' else p.relname::text end, link || i.xmin::text || '.',
                       born and exists (select from pg_attribute a join pg_attribute s on s.attrelid = a.attrelid and s.attnum = -1
                                        where a.attrelid = i.inhrelid and a.attnum > 0 and a.xmin = s.xmin and a.cmin = s.cmin),
                       depth + 1
                from tree join pg_class p on p.oid = tree.oid and p.relkind = 'p' join pg_inherits i on i.inhparent = p.oid)
            select root, c.oid, c.relname, parent, c.relkind, c.relfilenode, c.xmin, link, born, c.relreplident = 'f',
                   c.relreplident = 'f' or exists (
                       select from pg_index i where i.indrelid = c.oid and i.indimmediate
                         and case c.relreplident when 'd' then i.indisprimary when 'i' then i.indisreplident else false end),
                   c.relpersistence <> 'p',
                   concat(pg_get_expr(c.relpartbound, 0), case when depth > 0 and c.relkind = 'p' then ' PARTITION BY ' || pg_get_partkeydef(c.oid) end),
                   array(select attname::text from pg_attribute where attrelid = c.oid and atthasmissing)
            from tree join pg_class c using (oid)
            order by root, depth, c.oid""";

    /** Each column's type is followed through its domains. Oids below 10000 are built in, and so on every server. */
    private static final String COLUMNS = """
            with recursive typed as (
                select a.attrelid, a.attnum, a.atttypid as type, a.atttypmod as modifier, false as preset
                from pg_attribute a where a.attrelid = any (?::oid[]) and a.attnum > 0 and not a.attisdropped
                union all
                select attrelid, attnum, t.typbasetype, t.typtypmod, preset or t.typdefault is not null
                from typed join pg_type t on t.oid = type where t.typtype = 'd')
            select a.attrelid, a.attnum, a.attname, t.oid, modifier, case when t.oid < 10000 then format_type(t.oid, modifier) end, t.typcategory,
                   a.atttypid, a.atttypmod,
                   format_type(t.oid, -1) || coalesce(' collate ' || nullif(a.attcollation, 0)::regcollation::text, ''),
                   a.attgenerated::text, a.attnotnull, a.atthasdef or a.attnotnull or preset, a.xmin,
                   has_column_privilege(a.attrelid, a.attnum, 'SELECT')
            from typed join pg_attribute a using (attrelid, attnum) join pg_type t on t.oid = type
            where t.typtype <> 'd'
            order by a.attrelid, a.attnum""";

    /** What decides how a value of a user's type is written: the labels of its enums and the fields of its composites. */
    private static final String SPELLINGS = """
            with recursive within(top, type) as (
                select atttypid, atttypid from pg_attribute where attrelid = any (?::oid[]) and atttypid >= 10000
                union
                select top, part from within join pg_type t on t.oid = type, lateral (
                    select t.typbasetype union select t.typelem union select rngsubtype from pg_range where rngtypid = t.oid
                    union select atttypid from pg_attribute where attrelid = t.typrelid) parts(part)
                where part >= 10000)
            select top, e.oid || ':' || e.xmin::text from within join pg_enum e on e.enumtypid = type
            union all
            select top, type || '=' || string_agg(attnum::text, ',' order by attnum)
            from within join pg_type t on t.oid = type join pg_attribute on attrelid = t.typrelid and attnum > 0 and not attisdropped
            group by top, type
            order by 1, 2""";

    /**
     * The moment, and a text that changes with any definition or privilege that the other queries read: such a change writes
     * a new version of some row of these catalogs, or gives the user other roles.
     */
    private static final String STAMP = """
            select %s, pg_current_snapshot()::text,
                   hash_array_extended(array(select xmin from pg_class union all select xmin from pg_attribute
                                             union all select xmin from pg_index union all select xmin from pg_inherits
                                             union all select xmin from pg_type union all select xmin from pg_enum
                                             union all select xmin from pg_namespace union all select xmin from pg_publication
                                             union all select xmin from pg_publication_rel %s), 0)
                   || array(select (oid, rolsuper, rolbypassrls) from pg_roles where pg_has_role(oid, 'USAGE') order by oid)::text""";

    private record Moment(long position, String snapshot, String stamp) {}

    /** {@code listed} has the numbers of the columns that the publication lists, or is null if it takes all. */
    private record Head(
            long oid,
            String schema,
            String name,
            boolean owned,
            boolean readable,
            List<String> key,
            Membership membership,
            @Nullable String listed) {
        boolean lists(int column) {
            return listed == null || (" " + listed + " ").contains(" " + column + " ");
        }
    }

    private final PostgresConnection sql;
    private final PostgresConnector connector;
    private String stamp = "";
    private @Nullable CatalogReading last;

    PostgresCatalog(PostgresConnection sql, PostgresConnector connector) {
        this.sql = sql;
        this.connector = connector;
    }

    /** The tables that the options select, as they are now. A partitioned table is one, whatever its partitions. */
    CatalogReading read() {
        sql.execute("begin isolation level repeatable read read only");
        try {
            return readInTransaction();
        } finally {
            sql.rollback();
        }
    }

    /** The same, as the connection's open transaction sees them. */
    CatalogReading readInTransaction() {
        Moment now = sql.query(
                        STAMP.formatted(
                                PostgresConnection.PRESENT,
                                sql.version() < 15 ? "" : "union all select xmin from pg_publication_namespace"),
                        row -> new Moment(PostgresDatabase.lsn(row.getString(1)), row.getString(2), row.getString(3)))
                .get(0);
        last = last != null && stamp.equals(now.stamp) ? last.confirmedAt(now.snapshot) : read(now);
        stamp = now.stamp;
        return last;
    }

    private CatalogReading read(Moment now) {
        List<Head> all = sql.query(
                sql.version() < 15 ? TABLES_BEFORE_15 : TABLES_FROM_15, PostgresCatalog::head, connector.publication);
        Map<Long, Head> selected = new LinkedHashMap<>();
        all.stream()
                .filter(head -> connector.options().selects(head.schema, head.name))
                .forEach(head -> selected.put(head.oid, head));
        Object oids = selected.keySet().stream().mapToLong(Long::longValue).toArray();
        Map<Long, List<String>> preset = new HashMap<>();
        Map<Long, List<Part>> parts = byFirstColumn(PARTS, oids, row -> {
            preset.computeIfAbsent(row.getLong(1), unused -> new ArrayList<>()).addAll(texts(row, 14));
            return part(row);
        });
        Map<Long, List<String>> spellings = byFirstColumn(SPELLINGS, oids, row -> row.getString(2));
        Set<Long> closed = new HashSet<>();
        Map<Long, List<Attribute>> attributes = byFirstColumn(COLUMNS, oids, row -> {
            Head head = requireNonNull(selected.get(row.getLong(1)));
            Attribute attribute = attribute(row, head, preset.getOrDefault(head.oid, List.of()), spellings);
            if (carries(head, attribute) && !row.getBoolean(15)) {
                closed.add(head.oid);
            }
            return attribute;
        });
        Map<String, PostgresTable> byEntity = new LinkedHashMap<>();
        Map<Long, PostgresTable> byOid = new HashMap<>();
        for (Head head : selected.values()) {
            List<Attribute> own = attributes.getOrDefault(head.oid, List.of());
            List<Column> carried = own.stream()
                    .filter(attribute -> carries(head, attribute))
                    .map(Attribute::column)
                    .toList();
            PostgresTable table = new PostgresTable(
                    head.oid,
                    new Shape(head.schema, head.name, carried, head.key),
                    own,
                    requireNonNull(parts.get(head.oid)),
                    head.membership,
                    head.owned,
                    head.readable && !closed.contains(head.oid));
            byEntity.putIfAbsent(table.entity(), table);
            byOid.put(table.oid(), table);
        }
        return new CatalogReading(
                now.position,
                now.snapshot,
                byEntity,
                byOid,
                all.stream().map(Head::oid).collect(Collectors.toSet()));
    }

    private boolean carries(Head head, Attribute attribute) {
        return attribute.logged() && connector.options().selects(head.schema, head.name, attribute.name());
    }

    private <T> Map<Long, List<T>> byFirstColumn(String query, Object oids, SourceSql.Reader<T> reader) {
        return sql.query(query, row -> Map.entry(row.getLong(1), reader.read(row)), oids).stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    private static Head head(ResultSet row) throws SQLException {
        return new Head(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                row.getBoolean(5),
                texts(row, 6),
                new Membership(
                        row.getString(7), row.getBoolean(8), row.getString(9), row.getBoolean(10), row.getBoolean(11)),
                row.getString(12));
    }

    private static Part part(ResultSet row) throws SQLException {
        return new Part(
                row.getLong(2),
                row.getString(3),
                row.getString(4),
                row.getString(5).charAt(0),
                row.getLong(6),
                Long.parseLong(row.getString(7)),
                row.getString(8),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getString(13));
    }

    private static Attribute attribute(ResultSet row, Head head, List<String> preset, Map<Long, List<String>> spellings)
            throws SQLException {
        String name = row.getString(3);
        return new Attribute(
                row.getInt(2),
                new Column(
                        name,
                        PostgresTypes.of((int) row.getLong(4), row.getInt(5), row.getString(6), row.getString(7))),
                row.getLong(8),
                row.getInt(9),
                row.getString(10),
                row.getString(11),
                row.getString(11).isEmpty() && head.lists(row.getInt(2)),
                row.getBoolean(12),
                row.getBoolean(13) || preset.contains(name),
                row.getString(14),
                spellings.getOrDefault(row.getLong(8), List.of()));
    }
}
