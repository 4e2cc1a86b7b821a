package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the source's tables from {@code information_schema}, in a few queries however many there are. */
final class MySqlCatalog {
    private static final String TABLES = """
            select t.table_schema, t.table_name, substring_index(t.table_collation, '_', 1), e.transactions = 'YES', t.table_type = 'BASE TABLE',
                   coalesce(t.engine, '')
            from information_schema.tables t left join information_schema.engines e on e.engine = t.engine
            where t.table_type in ('BASE TABLE', 'SYSTEM VERSIONED')
              and t.table_schema not in ('mysql', 'information_schema', 'performance_schema', 'sys')
            order by 1, 2""";

    private static final String COLUMNS = """
            select table_schema, table_name, column_name, data_type, column_type, coalesce(character_maximum_length, numeric_precision, 0),
                   coalesce(datetime_precision, numeric_scale, 0), coalesce(character_set_name, ''), coalesce(collation_name, ''),
                   privileges like '%%select%%', is_nullable = 'NO', extra like '%%auto_increment%%', coalesce(generation_expression, '') <> ''
            from information_schema.columns where table_schema in (%s) order by ordinal_position""";

    /** Without a primary key, a unique index on whole columns that admit no NULL identifies a row as well. */
    private static final String KEYS = """
            select table_schema, table_name, index_name, coalesce(column_name, ''),
                   index_name = 'PRIMARY' or (column_name is not null and sub_part is null)
            from information_schema.statistics where table_schema in (%s) and non_unique = 0
            order by index_name <> 'PRIMARY', index_name, seq_in_index""";

    private static final String CASCADES = """
            select k.table_schema, k.table_name, k.column_name, concat(k.referenced_table_schema, '.', k.referenced_table_name),
                   r.update_rule in ('CASCADE', 'SET NULL')
            from information_schema.key_column_usage k join information_schema.referential_constraints r
              on r.constraint_schema = k.constraint_schema and r.table_name = k.table_name and r.constraint_name = k.constraint_name
            where k.table_schema in (%s) and k.referenced_table_name is not null
              and (r.update_rule in ('CASCADE', 'SET NULL') or r.delete_rule in ('CASCADE', 'SET NULL'))""";

    /** A column of a foreign key that changes its table's rows when the parent's change. */
    record Cascade(String column, String parent, boolean onUpdate) {}

    /** A table, with what only the present catalog tells. */
    record Entry(
            MySqlTable table,
            String engine,
            boolean transactional,
            boolean versioned,
            boolean readable,
            Map<String, String> collations) {}

    private record KeyPart(String index, String column, boolean whole) {}

    private record Relation(
            String schema, String name, String charset, boolean transactional, boolean plain, String engine) {}

    private record Field(MySqlColumn column, String collation, boolean readable) {}

    private final MySqlSql sql;
    private final DebeziumOptions options;

    MySqlCatalog(MySqlSql sql, DebeziumOptions options) {
        this.sql = sql;
        this.options = options;
    }

    /** The tables that the options select, by entity. */
    Map<String, Entry> tables() {
        List<Relation> relations = sql
                .query(
                        TABLES,
                        row -> new Relation(
                                row.getString(1),
                                row.getString(2),
                                Objects.toString(row.getString(3), ""),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getString(6)))
                .stream()
                .filter(relation -> options.selects(relation.schema, relation.name))
                .toList();
        List<String> schemas = relations.stream().map(Relation::schema).toList();
        Map<String, List<Field>> fields = byEntity(COLUMNS, schemas, MySqlCatalog::field);
        Map<String, List<KeyPart>> keys =
                byEntity(KEYS, schemas, row -> new KeyPart(row.getString(3), row.getString(4), row.getBoolean(5)));
        Map<String, Entry> tables = new LinkedHashMap<>();
        for (Relation relation : relations) {
            String entity = relation.schema + "." + relation.name;
            List<Field> own = fields.getOrDefault(entity, List.of());
            List<MySqlColumn> columns = own.stream().map(Field::column).toList();
            Map<String, List<String>> uniques = uniques(keys.getOrDefault(entity, List.of()), columns);
            MySqlTable table = new MySqlTable(
                    relation.schema,
                    relation.name,
                    relation.charset,
                    columns,
                    key(uniques, columns),
                    uniques,
                    List.of(),
                    Map.of(),
                    false);
            tables.put(
                    entity,
                    new Entry(
                            table,
                            relation.engine,
                            relation.transactional,
                            !relation.plain,
                            !own.isEmpty() && own.stream().allMatch(Field::readable),
                            own.stream().collect(Collectors.toMap(field -> field.column.name(), Field::collation))));
        }
        return tables;
    }

    private static Map<String, List<String>> uniques(List<KeyPart> parts, List<MySqlColumn> columns) {
        Set<String> names = columns.stream().map(MySqlColumn::name).collect(Collectors.toSet());
        Map<String, List<String>> uniques = parts.stream()
                .collect(Collectors.groupingBy(
                        KeyPart::index, LinkedHashMap::new, Collectors.mapping(KeyPart::column, Collectors.toList())));
        parts.stream()
                .filter(part -> !part.whole || !names.contains(part.column))
                .forEach(part -> uniques.remove(part.index));
        return uniques;
    }

    private static List<String> key(Map<String, List<String>> uniques, List<MySqlColumn> columns) {
        List<String> required = columns.stream()
                .filter(MySqlColumn::required)
                .map(MySqlColumn::name)
                .toList();
        return uniques.getOrDefault(
                MySqlTable.PRIMARY,
                uniques.values().stream()
                        .filter(required::containsAll)
                        .findFirst()
                        .orElse(List.of()));
    }

    /** The character set that a database gives a new table today. */
    String defaultCharset(String database) {
        return sql.value(
                "select coalesce(max(default_character_set_name), @@character_set_server) from information_schema.schemata where schema_name = ?",
                database);
    }

    /** By the child's entity. */
    Map<String, List<Cascade>> cascades(Collection<MySqlTable> tables) {
        return byEntity(
                CASCADES,
                tables.stream().map(MySqlTable::schema).toList(),
                row -> new Cascade(row.getString(3), row.getString(4), row.getBoolean(5)));
    }

    private <T> Map<String, List<T>> byEntity(String query, List<String> schemas, SourceSql.Reader<T> reader) {
        Object[] names = schemas.stream().distinct().toArray();
        if (names.length == 0) {
            return Map.of();
        }
        return sql
                .query(
                        query.formatted(String.join(", ", Collections.nCopies(names.length, "?"))),
                        row -> Map.entry(row.getString(1) + "." + row.getString(2), reader.read(row)),
                        names)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static Field field(ResultSet row) throws SQLException {
        String type = row.getString(4).toLowerCase(Locale.ROOT);
        String declaration = row.getString(5);
        boolean labelled = type.equals("enum") || type.equals("set");
        // A comment marks a column that is stored in another form: a time from before MySQL 5.6, or MariaDB's
        // compressed text.
        boolean plain = labelled || !declaration.contains("/*");
        MySqlColumn column = new MySqlColumn(
                row.getString(3),
                plain ? type : declaration,
                !labelled && declaration.contains("unsigned"),
                (int) Math.min(Integer.MAX_VALUE, row.getLong(6)),
                row.getInt(7),
                row.getString(8),
                labelled ? MySqlColumn.labelsIn(declaration) : List.of(),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13));
        return new Field(column, row.getString(9), row.getBoolean(10));
    }
}
