package io.bactrian.sources.internal.mysql;

import io.bactrian.Shape;
import io.bactrian.catalog.internal.mysql.MySqlGrants;
import io.bactrian.catalog.internal.reactions.OriginMarks;
import io.bactrian.internal.source.Feeder;
import io.bactrian.internal.source.TableBehaviour;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.internal.source.TableBehaviour.Reference;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.capture.SourceTable;
import io.bactrian.spi.ForeignKey.Action;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the triggers and foreign keys of the source's tables, again whenever the tables were read again. */
final class MySqlBehaviours {
    private static final String TRIGGERS = """
            select event_object_schema, event_object_table, trigger_name from information_schema.triggers
            where event_object_schema in (%s) order by 3""";

    /** MariaDB shows a foreign key's rules only to a user who may do more than read its table. */
    private static final String REFERENCES = """
            select k.table_schema, k.table_name, concat(k.referenced_table_schema, '.', k.referenced_table_name),
                   coalesce(r.delete_rule, ''), coalesce(r.update_rule, '')
            from information_schema.key_column_usage k left join information_schema.referential_constraints r
              on r.constraint_schema = k.constraint_schema and r.table_name = k.table_name and r.constraint_name = k.constraint_name
            where k.table_schema in (%s) and k.referenced_table_name is not null and k.ordinal_position = 1 order by 3, 4, 5""";

    /** The entities of the pipelines that write to these databases. */
    private static final String STATES = """
            select table_schema, table_name from information_schema.columns where table_schema in (%s)
              and table_name = 'bactrian_entities' and column_name = 'details' and privileges like '%%select%%'""";

    private static final String COLUMNS = """
            select constraint_name, column_name, referenced_column_name from information_schema.key_column_usage
            where table_schema = ? and table_name = ? and referenced_table_schema = ? and referenced_table_name = ?
            order by ordinal_position""";

    private final MySqlSql sql;
    private List<SourceTable> tables = List.of();
    private Map<String, TableBehaviour> behaviours = Map.of();

    MySqlBehaviours(MySqlSql sql) {
        this.sql = sql;
    }

    /** By entity. */
    @SuppressWarnings("ReferenceEquality")
    Map<String, TableBehaviour> of(List<SourceTable> current) {
        if (current != tables) {
            behaviours = current.isEmpty()
                    ? Map.of()
                    : read(current.stream().map(SourceTable::shape).toList());
            tables = current;
        }
        return behaviours;
    }

    private Map<String, TableBehaviour> read(List<Shape> shapes) {
        Object[] schemas = shapes.stream().map(Shape::schema).distinct().toArray();
        Map<String, List<String>> triggers = byEntity(TRIGGERS, schemas, row -> row.getString(3));
        Map<String, List<Reference>> references = byEntity(
                REFERENCES,
                schemas,
                row -> new Reference(row.getString(3), Action.of(row.getString(4)), Action.of(row.getString(5))));
        if (references.values().stream().flatMap(List::stream).anyMatch(each -> each.onDelete() == Action.UNKNOWN)) {
            List<MySqlForeignKeys.Link> cascading = MySqlForeignKeys.cascading(
                    sql, shapes.stream().map(Shape::schema).toList());
            references.replaceAll((child, own) -> Stream.concat(
                            own.stream().map(each -> new Reference(each.parent(), Action.REFUSE, Action.REFUSE)),
                            cascading.stream()
                                    .filter(link -> link.child().equals(child))
                                    .map(link -> new Reference(link.parent(), link.onDelete(), link.onUpdate())))
                    .toList());
        }
        MySqlGrants grants = new MySqlGrants(sql.query("show grants", row -> row.getString(1)));
        CascadeLog log = sql.show("show global variables like 'innodb_native_foreign_keys'")
                        .containsValue("OFF")
                ? CascadeLog.BEFORE_DELETE
                : CascadeLog.NOWHERE;
        String server = sql.value(sql.isMariaDb() ? OriginMarks.MARIADB_SERVER : OriginMarks.MYSQL_SERVER);
        Map<String, List<String>> states = byEntity(STATES, schemas, row -> row.getString(1));
        List<Feeder> feeders = states.values().stream()
                .flatMap(List::stream)
                .sorted()
                .flatMap(schema -> sql
                        .query(
                                "select distinct regexp_substr(details, ?) from " + MySqlSql.quote(schema)
                                        + ".bactrian_entities where details regexp ? order by 1",
                                row -> Feeder.of(row.getString(1)),
                                Feeder.PATTERN,
                                Feeder.PATTERN)
                        .stream())
                .toList();
        Map<String, TableBehaviour> found = new HashMap<>();
        for (Shape shape : shapes) {
            found.put(
                    shape.entity(),
                    new TableBehaviour(
                            grants.showTriggers(shape.schema(), shape.table())
                                    ? triggers.getOrDefault(shape.entity(), List.of())
                                    : triggers.get(shape.entity()),
                            references.getOrDefault(shape.entity(), List.of()),
                            log,
                            false,
                            OriginMarks.id(server, shape.schema()),
                            feeders));
        }
        return found;
    }

    /** See {@code Source#hasOrphan}. */
    static boolean hasOrphan(MySqlSql sql, Shape child, Shape parent, List<String> value) {
        return sql
                .query(
                        COLUMNS,
                        row -> List.of(
                                row.getString(1), MySqlSql.quote(row.getString(2)), MySqlSql.quote(row.getString(3))),
                        child.schema(),
                        child.table(),
                        parent.schema(),
                        parent.table())
                .stream()
                .collect(Collectors.groupingBy(pair -> pair.get(0)))
                .values()
                .stream()
                .filter(pairs -> pairs.size() == value.size())
                .anyMatch(pairs -> sql.test(
                        "select true from " + quote(child) + " c where "
                                + pairs.stream()
                                        .map(pair -> "c." + pair.get(1) + " = ? and ")
                                        .collect(Collectors.joining())
                                + "not exists (select 1 from " + quote(parent) + " p where "
                                + pairs.stream()
                                        .map(pair -> "p." + pair.get(2) + " = c." + pair.get(1))
                                        .collect(Collectors.joining(" and "))
                                + ") limit 1",
                        value.toArray()));
    }

    private static String quote(Shape table) {
        return MySqlSql.quote(table.schema()) + "." + MySqlSql.quote(table.table());
    }

    private <T> Map<String, List<T>> byEntity(String query, Object[] schemas, SourceSql.Reader<T> reader) {
        return sql
                .query(
                        query.formatted(String.join(", ", Collections.nCopies(schemas.length, "?"))),
                        row -> Map.entry(row.getString(1) + "." + row.getString(2), reader.read(row)),
                        schemas)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }
}
