package io.bactrian.catalog.internal.cutover;

import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.catalog.internal.cutover.TableSchema.Expression;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Part;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads definitions from PostgreSQL's system catalogs. */
final class PgSchema extends JdbcSchema {
    /** The user's objects that one of a catalog's rows uses. Those of the system have OIDs below 16384. */
    private static final String NEEDS = """
            array(select distinct o.type || ' ' || o.identity from pg_depend d, pg_identify_object(d.refclassid, d.refobjid, 0) o
                  where d.classid = '%s'::regclass and d.objid = %s and d.refobjid >= 16384
                    and o.type in ('function', 'type', 'operator', 'operator class', 'collation', 'sequence', 'text search configuration'))""";

    private static final String OBJECTS = """
            select o.type || ' ' || o.identity from (
                select tableoid, oid from pg_proc union all select tableoid, oid from pg_type union all select tableoid, oid from pg_operator
                union all select tableoid, oid from pg_opclass union all select tableoid, oid from pg_collation
                union all select tableoid, oid from pg_ts_config union all select tableoid, oid from pg_class where relkind = 'S') as found(catalog, id),
            pg_identify_object(catalog, id, 0) o where id >= 16384""";

    /** A column without a default takes its domain's. Its sequence is its identity's, or the one that its default only calls. */
    private static final String COLUMNS = """
            select a.attname, format_type(a.atttypid, a.atttypmod), not (a.attnotnull or t.typnotnull),
                   t.typname <> 'citext' and coalesce((select collisdeterministic from pg_collation where oid = a.attcollation), true),
                   coalesce(pg_get_expr(f.adbin, f.adrelid), pg_get_expr(t.typdefaultbin, 0)), %s, a.attgenerated <> '', a.attidentity::text,
                   array(select enumlabel::text from pg_enum where enumtypid = t.oid order by enumsortorder),
                   coalesce((select objid from pg_depend where refobjid = a.attrelid and refobjsubid = a.attnum and deptype = 'i'
                                                           and classid = 'pg_class'::regclass and a.attidentity <> ''),
                            (select s.seqrelid from pg_depend d join pg_sequence s on s.seqrelid = d.refobjid
                             where d.classid = 'pg_attrdef'::regclass and d.objid = f.oid
                               and pg_get_expr(f.adbin, f.adrelid) = 'nextval(' || quote_literal(s.seqrelid::regclass::text) || '::regclass)'),
                            0)::bigint
            from pg_attribute a join pg_type t on t.oid = a.atttypid left join pg_attrdef f on f.adrelid = a.attrelid and f.adnum = a.attnum
            where a.attrelid = ?::oid and a.attnum > 0 and not a.attisdropped order by a.attnum""".formatted(NEEDS.formatted("pg_attrdef", "f.oid"));

    private static final String SEQUENCE = """
            select n.nspname, c.relname, s.seqincrement,
                   format('increment by %s minvalue %s maxvalue %s cache %s%s', seqincrement, seqmin, seqmax, seqcache, case when seqcycle then ' cycle' end),
                   has_sequence_privilege(c.oid, 'select'),
                   exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'a')
            from pg_sequence s join pg_class c on c.oid = s.seqrelid join pg_namespace n on n.oid = c.relnamespace where c.oid = ?::oid""";

    private static final String LOOSE_SEQUENCES = """
            select c.oid::bigint from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind = 'S' and n.nspname = ?
              and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype in ('a', 'i', 'e'))
              and not exists (select from pg_depend d join pg_attrdef f on d.classid = 'pg_attrdef'::regclass and f.oid = d.objid
                              where d.refobjid = c.oid and pg_get_expr(f.adbin, f.adrelid) = 'nextval(' || quote_literal(c.oid::regclass::text) || '::regclass)')
            order by c.relname""";

    private static final String INDEXES = """
            select c.relname, i.indisunique, coalesce(k.contype::text, ''), pg_get_indexdef(i.indexrelid), pg_get_constraintdef(k.oid),
                   %s, i.indisvalid, k.condeferrable, k.condeferred, i.indexprs is null and i.indpred is null,
                   array(select a.attname::text from unnest(i.indkey::int2[]) with ordinality u(attnum, position)
                         join pg_attribute a on a.attrelid = i.indrelid and a.attnum = u.attnum where position <= i.indnkeyatts order by position)
            from pg_index i join pg_class c on c.oid = i.indexrelid
            left join pg_constraint k on k.conindid = i.indexrelid and k.conrelid = i.indrelid and k.contype in ('p', 'u', 'x')
            where i.indrelid = ?::oid order by i.indisprimary desc, i.indisunique desc, c.relname""".formatted(NEEDS.formatted("pg_class", "i.indexrelid"));

    private static final String CHECKS = """
            select k.conname, pg_get_expr(k.conbin, k.conrelid), %s, k.convalidated from pg_constraint k
            where k.conrelid = ?::oid and k.contype = 'c' and pg_get_constraintdef(k.oid) !~ ' NOT ENFORCED$' order by 1""".formatted(NEEDS.formatted("pg_constraint", "k.oid"));

    private static final String REFERENCES = """
            select k.conname,
                   array(select attname::text from unnest(k.conkey) with ordinality u(attnum, position)
                         join pg_attribute a on a.attrelid = k.conrelid and a.attnum = u.attnum order by position),
                   n.nspname, p.relname,
                   array(select attname::text from unnest(k.confkey) with ordinality u(attnum, position)
                         join pg_attribute a on a.attrelid = k.confrelid and a.attnum = u.attnum order by position),
                   k.confdeltype::text, k.confupdtype::text, k.confmatchtype = 'f', k.condeferrable, k.condeferred, k.convalidated
            from pg_constraint k join pg_class p on p.oid = k.confrelid join pg_namespace n on n.oid = p.relnamespace
            where k.conrelid = ?::oid and k.contype = 'f' and k.conparentid = 0 and pg_get_constraintdef(k.oid) !~ ?::text order by 1""";

    /** Forms of a foreign key that are only listed. */
    private static final String ODD_REFERENCE = " NOT ENFORCED$|PERIOD |ON DELETE SET \\w+ \\(";

    private static final String OF_A_PARTITION = " of a partition";

    private static final String EXTRAS = """
            with own as (select ?::oid as oid), parts as (select relid from own, pg_partition_tree(own.oid) where level > 0)
            select 'trigger ' || tgname from pg_trigger, own where tgrelid = own.oid and not tgisinternal
            union all select 'rule ' || rulename from pg_rewrite, own where ev_class = own.oid
            union all select 'row security policy ' || polname from pg_policy, own where polrelid = own.oid
            union all select 'inheritance from ' || inhparent::regclass::text from pg_inherits, own where inhrelid = own.oid
            union all select 'partitioning by ' || pg_get_partkeydef(c.oid) from pg_class c, own where c.oid = own.oid and relkind = 'p'
            union all select 'foreign key ' || conname from pg_constraint k, own
                      where conrelid = own.oid and contype = 'f' and conparentid = 0 and pg_get_constraintdef(k.oid) ~ ?::text
            union all select 'index ' || c.relname || ' of a partition' from pg_index join parts on relid = indrelid
                      join pg_class c on c.oid = indexrelid where not c.relispartition
            union all select 'constraint ' || conname || ' of a partition' from pg_constraint join parts on relid = conrelid
                      where contype in ('f', 'c') and conparentid = 0 and conislocal
            union all select 'type ' || t.typname || ' of the column ' || attname from pg_attribute join own on attrelid = own.oid
                      join pg_type t on t.oid = atttypid where t.oid >= 16384 and not attisdropped
            order by 1""";

    /** What belongs to an extension comes with it. */
    private static final String OTHER_OBJECTS = """
            select kind || ' ' || name from (
                select case relkind when 'v' then 'view' when 'm' then 'materialized view' else 'foreign table' end, relname, relnamespace, tableoid, oid
                    from pg_class where relkind in ('v', 'm', 'f')
                union all select case prokind when 'p' then 'procedure' when 'a' then 'aggregate' else 'function' end, proname, pronamespace, tableoid, oid
                    from pg_proc
                union all select 'extension', extname, extnamespace, tableoid, oid from pg_extension) as found(kind, name, namespace, catalog, id)
            join pg_namespace n on n.oid = namespace
            where n.nspname = ? and not exists (select from pg_depend where classid = catalog and objid = id and deptype = 'e') order by 1""";

    private static final Map<String, String> ACTIONS =
            Map.of("a", "no action", "r", "restrict", "c", "cascade", "n", "set null", "d", "set default");

    PgSchema(Connection connection, String place) {
        super(connection, place);
    }

    @Override
    Server server() {
        return Server.POSTGRESQL;
    }

    @Override
    String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    String literal(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    String isOddDate(String column) {
        return "(%1$s < date '0001-01-01' or %1$s >= date '10000-01-01')".formatted(column);
    }

    @Override
    SchemaWriter writer(SchemaDatabase source, CutoverPlan plan) {
        return new PgSchemaWriter(source, this, plan);
    }

    @Override
    TableSchema table(String schema, String name) {
        long oid = query("select ?::regclass::oid::bigint", row -> row.getLong(1), quote(schema, name))
                .get(0);
        List<Long> partitions = query(
                "select relid::oid::bigint from pg_partition_tree(?::oid::regclass) where isleaf and level > 0 order by 1",
                row -> row.getLong(1),
                oid);
        List<String> extras = new ArrayList<>(strings(EXTRAS, oid, ODD_REFERENCE));
        return new TableSchema(
                schema,
                name,
                strings("select relkind::text from pg_class where oid = ?::oid", oid)
                        .contains("p"),
                query(COLUMNS, this::field, oid),
                indexes(oid, partitions, extras),
                query(
                        CHECKS,
                        row -> new Check(
                                row.getString(1), new Expression(row.getString(2), array(row, 3)), row.getBoolean(4)),
                        oid),
                references(oid, partitions, extras),
                extras);
    }

    /** An index for lookups that any partition has counts as the table's, and is taken out of {@code extras}. */
    private List<Index> indexes(long oid, List<Long> partitions, List<String> extras) {
        List<Index> indexes = query(INDEXES, PgSchema::index, oid);
        for (long partition : partitions) {
            for (Index index : query(INDEXES, PgSchema::index, partition)) {
                if (index.role() == Index.Role.LOOKUP
                        && index.valid()
                        && extras.remove("index " + index.name() + OF_A_PARTITION)
                        && indexes.stream()
                                .noneMatch(known -> known.definition().equals(index.definition()))) {
                    indexes.add(index);
                }
            }
        }
        return indexes;
    }

    /** A foreign key that every partition has counts as the table's, and is taken out of {@code extras}. */
    private List<Reference> references(long oid, List<Long> partitions, List<String> extras) {
        List<Reference> references = query(REFERENCES, PgSchema::reference, oid, ODD_REFERENCE);
        List<List<Reference>> own = partitions.stream()
                .map(partition -> query(REFERENCES, PgSchema::reference, partition, ODD_REFERENCE))
                .toList();
        for (Reference first : own.isEmpty() ? List.<Reference>of() : own.get(0)) {
            if (own.stream().allMatch(others -> others.stream().anyMatch(first::isLike))) {
                references.add(first);
                own.stream()
                        .flatMap(List::stream)
                        .filter(first::isLike)
                        .forEach(like -> extras.remove("constraint " + like.name() + OF_A_PARTITION));
            }
        }
        return references;
    }

    private Field field(ResultSet row) throws SQLException {
        Counter counter = row.getLong(10) == 0 ? null : counter(row.getLong(10), row.getString(8));
        boolean generated = row.getBoolean(7);
        String sql = row.getString(5);
        return new Field(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                row.getBoolean(4),
                sql == null || counter != null || generated ? null : new Expression(sql, array(row, 6)),
                counter,
                generated,
                false,
                array(row, 9),
                "");
    }

    private Counter counter(long oid, String identity) {
        return query(
                        SEQUENCE,
                        row -> new Counter(
                                switch (identity) {
                                    case "a" -> Counter.Form.IDENTITY_ALWAYS;
                                    case "d" -> Counter.Form.IDENTITY;
                                    default -> row.getBoolean(6) ? Counter.Form.SERIAL : Counter.Form.SEQUENCE;
                                },
                                row.getString(1),
                                row.getString(2),
                                row.getBoolean(5)
                                        ? next(quote(row.getString(1), row.getString(2)), row.getLong(3))
                                        : null,
                                row.getLong(3),
                                row.getString(4)),
                        oid)
                .get(0);
    }

    private BigInteger next(String sequence, long increment) {
        return new BigInteger(column(
                        "select last_value::numeric + case when is_called then " + increment + " else 0 end from "
                                + sequence,
                        1)
                .get(0));
    }

    /** The sequence of this name, if there is one. */
    Optional<Counter> sequence(String schema, String name) {
        return query(
                        "select seqrelid::bigint from pg_sequence where seqrelid = to_regclass(?)",
                        row -> row.getLong(1),
                        quote(schema, name))
                .stream()
                .findFirst()
                .map(oid -> counter(oid, ""));
    }

    @Override
    List<Counter> looseSequences(Collection<String> schemas) {
        return schemas.stream()
                .flatMap(schema -> query(LOOSE_SEQUENCES, row -> counter(row.getLong(1), ""), schema).stream())
                .toList();
    }

    private static Index index(ResultSet row) throws SQLException {
        Index.Role role =
                switch (row.getString(3)) {
                    case "p" -> Index.Role.PRIMARY_KEY;
                    case "u" -> Index.Role.UNIQUE_CONSTRAINT;
                    case "x" -> Index.Role.EXCLUSION;
                    default -> row.getBoolean(2) ? Index.Role.UNIQUE_INDEX : Index.Role.LOOKUP;
                };
        TokenCursor sql = new TokenCursor(row.getString(4), false);
        sql.until("using");
        String definition = role == Index.Role.EXCLUSION ? row.getString(5) : sql.rest();
        return new Index(
                row.getString(1),
                role,
                row.getBoolean(10) ? parts(definition, array(row, 11)) : List.of(),
                new Expression(definition, array(row, 6)),
                deferral(row, 8),
                row.getBoolean(7));
    }

    /** Empty unless it is a B-tree that compares as its columns do, and lets NULLs repeat. */
    private static List<Part> parts(String definition, List<String> columns) {
        TokenCursor sql = new TokenCursor(definition, false);
        if (!sql.accept("using", "btree")) {
            return List.of();
        }
        List<Part> parts = new ArrayList<>();
        for (TokenCursor item : sql.items()) {
            item.next();
            parts.add(new Part(columns.get(parts.size()), 0, item.accept("desc")));
            if (!item.atEnd() && !item.peek().is("nulls")) {
                return List.of();
            }
        }
        sql.until("nulls");
        return sql.atEnd() ? parts : List.of();
    }

    private static Reference reference(ResultSet row) throws SQLException {
        return new Reference(
                row.getString(1),
                array(row, 2),
                row.getString(3),
                row.getString(4),
                array(row, 5),
                Objects.requireNonNull(ACTIONS.get(row.getString(6))),
                Objects.requireNonNull(ACTIONS.get(row.getString(7))),
                row.getBoolean(8),
                deferral(row, 9),
                row.getBoolean(11));
    }

    private static String deferral(ResultSet row, int index) throws SQLException {
        return !row.getBoolean(index)
                ? ""
                : row.getBoolean(index + 1) ? " deferrable initially deferred" : " deferrable";
    }

    private static List<String> array(ResultSet row, int index) throws SQLException {
        return List.of((String[]) row.getArray(index).getArray());
    }

    @Override
    List<String> otherObjects(Collection<String> schemas) {
        return schemas.stream()
                .flatMap(schema -> strings(OTHER_OBJECTS, schema).stream())
                .toList();
    }

    /** All that an {@link Expression} may need. */
    Set<String> userObjects() {
        return new HashSet<>(strings(OBJECTS));
    }

    /** The names that a new index, sequence or constraint cannot have. */
    List<String> takenNames(String schema) {
        return strings(
                "select relname from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ?", schema);
    }

    String defaultSchema() {
        return strings("select current_schema()").get(0);
    }
}
