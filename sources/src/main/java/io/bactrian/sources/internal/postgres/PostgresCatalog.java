package io.bactrian.sources.internal.postgres;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads the source's tables from its catalog, in two queries however many there are, and only if it changed. */
final class PostgresCatalog {
    /** The key is the index that the log identifies rows by. A deferrable one is none: two rows may share it for a while. */
    private static final String TABLES = """
            select c.oid, n.nspname, c.relname, c.relkind = 'p', pg_has_role(c.relowner, 'USAGE'),
                   has_schema_privilege(n.oid, 'USAGE') and not row_security_active(c.oid),
                   array(select a.attname::text
                         from pg_index i, unnest(i.indkey[0:i.indnkeyatts - 1]) with ordinality k(attnum, n), pg_attribute a
                         where i.indrelid = c.oid and i.indimmediate and a.attrelid = c.oid and a.attnum = k.attnum
                           and case c.relreplident when 'i' then i.indisreplident else i.indisprimary end
                         order by k.n),
                   leaves.whole, leaves.identified, leaves.unlogged
            from pg_class c join pg_namespace n on n.oid = c.relnamespace, lateral (
                select coalesce(bool_and(l.relreplident = 'f'), true) as whole, coalesce(bool_or(l.relpersistence <> 'p'), false) as unlogged,
                       coalesce(bool_and(l.relreplident = 'f' or exists (
                           select from pg_index i where i.indrelid = l.oid and i.indimmediate
                             and case l.relreplident when 'd' then i.indisprimary when 'i' then i.indisreplident else false end)), true) as identified
                from pg_class l
                where l.relkind = 'r' and l.oid = any (case c.relkind when 'p' then array(select relid::oid from pg_partition_tree(c.oid)) else array[c.oid] end)) leaves
            where c.relkind in ('r', 'p') and not c.relispartition and c.relpersistence <> 't' and n.nspname !~ '^(pg_|information_schema$)'
            order by n.nspname, c.relname""";

    /** Each column's type is followed through its domains. Oids below 10000 are built in, and so on every server. */
    private static final String COLUMNS = """
            with recursive typed as (
                select a.attrelid, a.attnum, a.atttypid as type, a.atttypmod as modifier
                from pg_attribute a where a.attrelid = any (?::oid[]) and a.attnum > 0 and not a.attisdropped
                union all
                select attrelid, attnum, t.typbasetype, t.typtypmod from typed join pg_type t on t.oid = type where t.typtype = 'd')
            select a.attrelid, a.attname, t.oid, modifier, case when t.oid < 10000 then format_type(t.oid, modifier) end, t.typcategory,
                   format_type(t.oid, -1) || coalesce(' collate ' || nullif(a.attcollation, 0)::regcollation::text, ''),
                   a.attgenerated <> '', has_column_privilege(a.attrelid, a.attnum, 'SELECT')
            from typed join pg_attribute a using (attrelid, attnum) join pg_type t on t.oid = type
            where t.typtype <> 'd'
            order by a.attrelid, a.attnum""";

    /**
     * The server's time, and a text that changes with any definition or privilege that the two queries read: such a
     * change writes a new version of some row of these catalogs, or gives the user other roles.
     */
    private static final String STAMP = """
            select (extract(epoch from statement_timestamp()) * 1000)::bigint,
                   hash_array_extended(array(select xmin from pg_class union all select xmin from pg_attribute
                                             union all select xmin from pg_index union all select xmin from pg_inherits
                                             union all select xmin from pg_type union all select xmin from pg_namespace), 0)
                   || array(select (oid, rolsuper, rolbypassrls) from pg_roles where pg_has_role(oid, 'USAGE') order by oid)::text""";

    /** A transaction takes its time stamp before others see what it did. */
    private static final Duration VISIBILITY = Duration.ofSeconds(1);

    /** @param at the server's time before it was last found to hold */
    private record Reading(long at, String stamp, List<PostgresTable> tables, Map<String, PostgresTable> byEntity) {}

    private record Relation(
            long oid,
            String schema,
            String name,
            boolean partitioned,
            boolean owned,
            boolean readable,
            List<String> key,
            boolean whole,
            boolean identified,
            boolean unlogged) {}

    private record Field(long table, PostgresTable.Attribute attribute, boolean generated, boolean readable) {
        String name() {
            return attribute.column().name();
        }
    }

    private final PostgresConnection sql;
    private final DebeziumOptions options;
    private volatile Reading last = new Reading(0, "", List.of(), Map.of());

    PostgresCatalog(PostgresConnection sql, PostgresConnector connector) {
        this.sql = sql;
        this.options = connector.options();
    }

    /** The tables that the options select. A partitioned table is one, whatever its partitions. */
    synchronized List<PostgresTable> tables() {
        Map.Entry<Long, String> now = sql.query(STAMP, row -> Map.entry(row.getLong(1), row.getString(2)))
                .get(0);
        Reading known = last;
        if (known.stamp.equals(now.getValue())) {
            last = new Reading(now.getKey(), known.stamp, known.tables, known.byEntity);
            return known.tables;
        }
        List<PostgresTable> tables = read();
        last = new Reading(
                now.getKey(),
                now.getValue(),
                tables,
                tables.stream()
                        .collect(Collectors.toMap(
                                table -> table.shape().entity(), table -> table, (first, second) -> first)));
        return tables;
    }

    /** The same, by entity. */
    synchronized Map<String, PostgresTable> byEntity() {
        tables();
        return last.byEntity;
    }

    /** An entity's table as {@link #tables} last found it. */
    Optional<PostgresTable> lastRead(String entity) {
        return Optional.ofNullable(last.byEntity.get(entity));
    }

    /** Whether {@link #lastRead} knows all that was committed up to this time of the server's, in milliseconds. */
    boolean wasReadAfter(long committedAt) {
        return committedAt + VISIBILITY.toMillis() < last.at;
    }

    private List<PostgresTable> read() {
        List<Relation> relations = sql
                .query(
                        TABLES,
                        row -> new Relation(
                                row.getLong(1),
                                row.getString(2),
                                row.getString(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                List.of((String[]) row.getArray(7).getArray()),
                                row.getBoolean(8),
                                row.getBoolean(9),
                                row.getBoolean(10)))
                .stream()
                .filter(relation -> options.selects(relation.schema, relation.name))
                .toList();
        Map<Long, List<Field>> fields = sql
                .query(
                        COLUMNS,
                        row -> new Field(
                                row.getLong(1),
                                new PostgresTable.Attribute(
                                        new Column(
                                                row.getString(2),
                                                PostgresTypes.of(
                                                        (int) row.getLong(3),
                                                        row.getInt(4),
                                                        row.getString(5),
                                                        row.getString(6))),
                                        (int) row.getLong(3),
                                        row.getString(7)),
                                row.getBoolean(8),
                                row.getBoolean(9)),
                        (Object) relations.stream().mapToLong(Relation::oid).toArray())
                .stream()
                .collect(Collectors.groupingBy(Field::table));
        return relations.stream()
                .map(relation -> table(relation, fields.getOrDefault(relation.oid, List.of())))
                .toList();
    }

    private PostgresTable table(Relation relation, List<Field> all) {
        List<Field> selected = all.stream()
                .filter(field -> options.selects(relation.schema, relation.name, field.name()))
                .toList();
        List<Field> carried =
                selected.stream().filter(field -> !field.generated).toList();
        Shape shape = new Shape(
                relation.schema,
                relation.name,
                carried.stream().map(field -> field.attribute.column()).toList(),
                relation.key);
        return new PostgresTable(
                relation.oid,
                shape,
                carried.stream().map(Field::attribute).toList(),
                relation.key,
                relation.partitioned,
                relation.whole,
                relation.identified,
                relation.unlogged,
                relation.owned,
                relation.readable && carried.stream().allMatch(Field::readable),
                selected.stream().filter(Field::generated).map(Field::name).toList());
    }
}
