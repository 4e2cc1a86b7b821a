package io.bactrian.catalog.internal.postgresql;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions.Trigger;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Describes a table from PostgreSQL's system catalogs. */
public final class PgDescriber implements Describer {
    private static final String TABLE = """
            select c.oid::bigint from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = ? and c.relname = ? and c.relkind in ('r', 'p', 'v', 'f')
            """;

    /** A domain is followed down to its base type. */
    private static final String COLUMNS = """
            with recursive typed as (
                select attnum, attname, attidentity, attgenerated, attcollation, atttypid as type, atttypmod as modifier
                from pg_attribute where attrelid = ?::oid and attnum > 0 and not attisdropped
              union all
                select attnum, attname, attidentity, attgenerated, attcollation, t.typbasetype, t.typtypmod
                from typed join pg_type t on t.oid = typed.type and t.typtype = 'd')
            select attname, format_type(type, modifier), modifier,
                   case when t.typnamespace = 'pg_catalog'::regnamespace or t.typname = 'citext' then t.typname else '' end,
                   attidentity = 'a', attgenerated <> '', t.typtype = 'e',
                   coalesce((select collisdeterministic from pg_collation where oid = attcollation), true)
            from typed join pg_type t on t.oid = typed.type and t.typtype <> 'd' order by attnum
            """;

    /** The table and its partitions. */
    static final String FAMILY = """
            with recursive family(oid) as (
                select ?::oid union
                select inhrelid from pg_inherits join family on inhparent = family.oid join pg_class c on c.oid = inhrelid and c.relispartition)
            """;

    /** An index that only a partition has, and an exclusion constraint, are conditions on rows that are not plain. */
    private static final String INDEXES = FAMILY + """
            select c.relname,
                   array(select a.attname::text from unnest(i.indkey::int2[]) with ordinality k(attnum, position)
                         join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.attnum
                         where k.position <= i.indnkeyatts order by k.position),
                   i.indrelid = ?::oid and i.indisunique and i.indisvalid and i.indpred is null and i.indexprs is null
                       and pg_get_indexdef(i.indexrelid) !~ ' (NULLS NOT DISTINCT|COLLATE )',
                   not i.indimmediate
            from pg_index i join family on family.oid = i.indrelid join pg_class c on c.oid = i.indexrelid
            where (i.indisunique or i.indisexclusion) and i.indisready and (i.indrelid = ?::oid or not c.relispartition)
            order by i.indisprimary desc, c.relname
            """;

    private static final String FOREIGN_KEYS = FAMILY + """
            select k.conname, k.conrelid in (select oid from family), cn.nspname, c.relname, k.confrelid in (select oid from family), pn.nspname, p.relname,
                   array(select attname::text from unnest(k.conkey) with ordinality u(attnum, position)
                         join pg_attribute a on a.attrelid = k.conrelid and a.attnum = u.attnum order by position),
                   array(select attname::text from unnest(k.confkey) with ordinality u(attnum, position)
                         join pg_attribute a on a.attrelid = k.confrelid and a.attnum = u.attnum order by position),
                   k.confdeltype, k.confupdtype
            from pg_constraint k
            join pg_class c on c.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid)
            join pg_namespace cn on cn.oid = c.relnamespace
            join pg_class p on p.oid = coalesce(pg_partition_root(k.confrelid), k.confrelid)
            join pg_namespace pn on pn.oid = p.relnamespace
            where k.contype = 'f' and (k.conparentid = 0 or ?::oid in (k.conrelid, k.confrelid) and not ?::oid in (c.oid, p.oid))
              and (k.conrelid in (select oid from family) or k.confrelid in (select oid from family))
            order by 1, 3, 4
            """;

    /** The bits of a trigger's type: 1 for each row, 2 before, 4 on insert. The event 3 of a rule is an insert. */
    private static final String TRIGGERS = FAMILY + """
            select exists (select from pg_trigger join family on family.oid = tgrelid where not tgisinternal and tgenabled <> 'D')
                   or exists (select from pg_rewrite join family on family.oid = ev_class),
                   exists (select from pg_trigger join family on family.oid = tgrelid where tgdeferrable),
                   c.relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid),
                   exists (select from pg_trigger where tgrelid = c.oid and tgtype & 7 = 7 and tgenabled in ('O', 'A'))
                   or exists (select from pg_rewrite where ev_class = c.oid and ev_type = '3')
            from pg_class c where c.oid = ?::oid
            """;

    /** The rule of a view's own query is none. */
    private static final String TRIGGER_NAMES = FAMILY + """
            select tgname, tgenabled from pg_trigger join family on family.oid = tgrelid where not tgisinternal
            union select rulename, ev_enabled from pg_rewrite join family on family.oid = ev_class where ev_type <> '1'
            order by 1, 2
            """;

    @Override
    public Optional<List<Trigger>> triggers(Link link, Table table) throws SQLException {
        List<Trigger> triggers = new ArrayList<>();
        for (long oid : link.query(TABLE, row -> row.getLong(1), table.schema(), table.name())) {
            triggers.addAll(link.query(
                    TRIGGER_NAMES,
                    row -> new Trigger(
                            row.getString(1), "OA".contains(row.getString(2)), "AR".contains(row.getString(2))),
                    oid));
        }
        return Optional.of(triggers);
    }

    @Override
    public Optional<Table> describe(Link link, String schema, String name) throws SQLException {
        List<Long> found = link.query(TABLE, row -> row.getLong(1), schema, name);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        long oid = found.get(0);
        String id = Table.id(schema, name);
        List<TableColumn> columns = link.query(COLUMNS, PgDescriber::column, oid);
        List<UniqueIndex> indexes = link.query(
                INDEXES,
                row -> new UniqueIndex(row.getString(1), names(row, 2), row.getBoolean(3), row.getBoolean(4)),
                oid,
                oid,
                oid);
        List<ForeignKey> foreignKeys = link.query(
                FOREIGN_KEYS,
                row -> new ForeignKey(
                        row.getString(1),
                        row.getBoolean(2) ? id : Table.id(row.getString(3), row.getString(4)),
                        names(row, 8),
                        row.getBoolean(5) ? id : Table.id(row.getString(6), row.getString(7)),
                        names(row, 9),
                        action(row.getString(10).charAt(0)),
                        action(row.getString(11).charAt(0))),
                oid,
                oid,
                oid);
        return Optional.of(link.query(
                        TRIGGERS,
                        row -> new Table(
                                schema,
                                name,
                                columns,
                                indexes,
                                foreignKeys,
                                row.getBoolean(1),
                                row.getBoolean(2),
                                "",
                                !row.getBoolean(3)
                                        ? Table.Heirs.NONE
                                        : row.getBoolean(4) ? Table.Heirs.INCLUDED : Table.Heirs.LEFT_ALONE),
                        oid,
                        oid)
                .get(0));
    }

    /** A foreign key's action, by its letter in {@code pg_constraint}. */
    public static ForeignKey.Action action(char letter) {
        return switch (letter) {
            case 'c' -> ForeignKey.Action.CASCADE;
            case 'n', 'd' -> ForeignKey.Action.CLEAR;
            default -> ForeignKey.Action.REFUSE;
        };
    }

    private static List<String> names(ResultSet row, int index) throws SQLException {
        return List.of((String[]) row.getArray(index).getArray());
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString(4);
        ColumnType type = type(name, row.getInt(3), row.getString(2));
        Access access = row.getBoolean(6) ? Access.GENERATED : row.getBoolean(5) ? Access.INSERT_ONLY : Access.WRITABLE;
        boolean exact =
                switch (type.kind()) {
                    case CHAR, JSON -> false;
                    case TEXT -> row.getBoolean(8) && !name.equals("citext");
                    case OTHER -> row.getBoolean(7);
                    default -> true;
                };
        return new TableColumn(row.getString(1), type, access, exact);
    }

    /** A type by its name in {@code pg_type}, its modifier, and its declaration. */
    public static ColumnType type(String name, int modifier, String declaration) {
        Kind kind =
                switch (name) {
                    case "bool" -> Kind.BOOLEAN;
                    case "int2" -> Kind.SMALLINT;
                    case "int4" -> Kind.INTEGER;
                    case "int8" -> Kind.BIGINT;
                    case "numeric" -> Kind.DECIMAL;
                    case "float4" -> Kind.REAL;
                    case "float8" -> Kind.DOUBLE;
                    case "bpchar" -> Kind.CHAR;
                    case "text", "varchar", "citext", "name" -> Kind.TEXT;
                    case "bytea" -> Kind.BINARY;
                    case "bit", "varbit" -> Kind.BITS;
                    case "date" -> Kind.DATE;
                    case "time" -> Kind.TIME;
                    case "timestamp" -> Kind.TIMESTAMP;
                    case "timestamptz" -> Kind.INSTANT;
                    case "uuid" -> Kind.UUID;
                    case "json", "jsonb" -> Kind.JSON;
                    default -> Kind.OTHER;
                };
        int size = ColumnType.UNLIMITED;
        int scale = ColumnType.UNLIMITED;
        if (kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            scale = modifier < 0 ? 6 : modifier;
        } else if (modifier >= 0 && kind == Kind.DECIMAL) {
            size = (modifier - 4) >> 16;
            scale = (((modifier - 4) & 0x7ff) ^ 1024) - 1024; // 11 bits, with a sign
        } else if (modifier >= 0 && kind != Kind.OTHER) {
            size = kind == Kind.BITS ? modifier : modifier - 4;
        }
        return new ColumnType(kind, size, scale, "postgresql", declaration);
    }
}
