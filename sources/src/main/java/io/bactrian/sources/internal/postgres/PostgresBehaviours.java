package io.bactrian.sources.internal.postgres;

import io.bactrian.Shape;
import io.bactrian.catalog.internal.postgresql.PgDescriber;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.internal.source.TableBehaviour.Reference;
import io.bactrian.sources.internal.capture.SourceSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the triggers, rules and foreign keys of the source's tables. Those of a partition count as its table's. */
final class PostgresBehaviours {
    /** Each foreign key is the letters of its two actions, and then its parent. */
    private static final String QUERY = """
            with found as (
                select tgrelid as relation, tgname::text as trigger, null as reference from pg_trigger where not tgisinternal
                union all select ev_class, rulename, null from pg_rewrite where ev_type <> '1'
                union all select conrelid, null, confdeltype::text || confupdtype::text || n.nspname || '.' || p.relname
                    from pg_constraint join pg_class p on p.oid = coalesce(pg_partition_root(confrelid), confrelid)
                    join pg_namespace n on n.oid = p.relnamespace where contype = 'f'),
            gathered as (
                select coalesce(pg_partition_root(relation), relation)::oid as oid,
                       array_remove(array_agg(distinct trigger), null) as triggers,
                       array_remove(array_agg(distinct reference), null) as parents
                from found group by 1)
            select n.nspname || '.' || c.relname, coalesce(triggers, '{}'), coalesce(parents, '{}'),
                   c.relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid), n.nspname
            from pg_class c join pg_namespace n on n.oid = c.relnamespace left join gathered on gathered.oid = c.oid
            where c.relkind in ('r', 'p') and not c.relispartition and n.nspname !~ '^(pg_|information_schema$)'""";

    /** The entities of the pipelines that write to this database. */
    private static final String STATES = """
            select oid::regclass::text from pg_class where relname = 'bactrian_entities' and relkind = 'r'
              and has_schema_privilege(relnamespace, 'USAGE') and has_table_privilege(oid, 'SELECT') order by 1""";

    /** For each foreign key between two tables with so many columns, the query for an orphan with one value. */
    private static final String ORPHAN_QUERIES = """
            select format('select true from %s%s c where %s and not exists (select from %s%s p where %s) limit 1',
                          case c.relkind when 'r' then 'only ' end, conrelid::regclass,
                          string_agg(format('c.%I = cast(%s::text as %s)', own.attname, chr(63), format_type(own.atttypid, -1)), ' and ' order by n),
                          case p.relkind when 'r' then 'only ' end, confrelid::regclass,
                          string_agg(format('p.%I = c.%I', its.attname, own.attname), ' and '))
            from pg_constraint k join pg_class c on c.oid = conrelid join pg_class p on p.oid = confrelid,
                 unnest(conkey, confkey) with ordinality u(mine, theirs, n), pg_attribute own, pg_attribute its
            where contype = 'f' and conparentid = 0 and cardinality(conkey) = ?
              and coalesce(pg_partition_root(conrelid), conrelid) = to_regclass(format('%I.%I', ?::text, ?::text))
              and confrelid = to_regclass(format('%I.%I', ?::text, ?::text))
              and (own.attrelid, own.attnum, its.attrelid, its.attnum) = (conrelid, mine, confrelid, theirs)
            group by k.oid, conrelid, confrelid, c.relkind, p.relkind""";

    private PostgresBehaviours() {}

    /** See {@code Source#hasOrphan}. */
    static boolean hasOrphan(SourceSql sql, Shape child, Shape parent, List<String> value) {
        return sql
                .query(
                        ORPHAN_QUERIES,
                        row -> row.getString(1),
                        value.size(),
                        child.schema(),
                        child.table(),
                        parent.schema(),
                        parent.table())
                .stream()
                .anyMatch(query -> sql.test(query, value.toArray()));
    }

    /** By entity. */
    static Map<String, TableBehaviour> read(SourceSql sql) {
        String server = sql.test(OriginMarks.POSTGRES_TELLS) ? sql.value(OriginMarks.POSTGRES_SERVER) : "";
        List<Feeder> feeders = sql.query(STATES, row -> row.getString(1)).stream()
                .flatMap(table -> sql
                        .query(
                                "select distinct substring(details from ?::text) from " + table
                                        + " where details ~ ? order by 1",
                                row -> Feeder.of(row.getString(1)),
                                Feeder.PATTERN,
                                Feeder.PATTERN)
                        .stream())
                .toList();
        return sql.query(QUERY, row -> Map.entry(row.getString(1), behaviour(row, server, feeders))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first));
    }

    private static TableBehaviour behaviour(ResultSet row, String server, List<Feeder> feeders) throws SQLException {
        return new TableBehaviour(
                List.of((String[]) row.getArray(2).getArray()),
                Stream.of((String[]) row.getArray(3).getArray())
                        .map(text -> new Reference(
                                text.substring(2),
                                PgDescriber.action(text.charAt(0)),
                                PgDescriber.action(text.charAt(1))))
                        .toList(),
                CascadeLog.AFTER_PARENT,
                row.getBoolean(4),
                OriginMarks.id(server, row.getString(5)),
                feeders);
    }
}
