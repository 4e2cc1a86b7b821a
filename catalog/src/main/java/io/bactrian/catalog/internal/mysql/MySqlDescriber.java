package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.internal.Values;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.Reactions.Trigger;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes a table from the information schema of MySQL and its relatives. */
public final class MySqlDescriber implements Describer {
    private static final String OF_TABLE = " where table_schema = ? and table_name = ?";

    private static final String TABLE = "select table_schema, table_name, engine, @@lower_case_table_names,"
            + " (select transactions from information_schema.engines e where e.engine = t.engine)"
            + " from information_schema.tables t" + OF_TABLE;

    private static final String COLUMNS =
            "select column_name, data_type, column_type, character_maximum_length, numeric_precision,"
                    + " numeric_scale, %s, collation_name, extra, is_nullable from information_schema.columns"
                    + OF_TABLE + " order by ordinal_position";

    private static final String INDEXES =
            "select index_name, column_name, sub_part is null, 0 from information_schema.statistics" + OF_TABLE
                    + " and non_unique = 0 order by index_name <> 'PRIMARY', index_name, seq_in_index";

    private static final String KEY_COLUMNS =
            "select constraint_name, table_schema, table_name, referenced_table_schema,"
                    + " referenced_table_name, column_name, referenced_column_name from information_schema.key_column_usage"
                    + " where referenced_table_name is not null and table_schema not in ('mysql', 'sys', 'information_schema', 'performance_schema')"
                    + " and ((table_schema = ? and table_name = ?) or (referenced_table_schema = ? and referenced_table_name = ?))"
                    + " order by table_schema, table_name, constraint_name, ordinal_position";

    private static final String RULES =
            "select delete_rule, update_rule from information_schema.referential_constraints"
                    + " where constraint_schema = ? and table_name = ? and constraint_name = ?";

    private static final String TRIGGERS =
            "select trigger_name from information_schema.triggers where event_object_schema = ? and event_object_table = ? order by 1";

    private record Stored(
            String schema, String name, @Nullable String engine, boolean anyCase, boolean transactional) {}

    private record Reference(String name, String schema, String table, String parent) {}

    private final String columnsQuery;
    private final Correction correction;

    /** A product's last word on a description. */
    public interface Correction {
        Table apply(Link link, Table table) throws SQLException;
    }

    public MySqlDescriber() {
        this("datetime_precision", (link, table) -> table);
    }

    /** @param fraction the SQL that gives a column's digits after the seconds */
    public MySqlDescriber(String fraction, Correction correction) {
        columnsQuery = COLUMNS.formatted(fraction);
        this.correction = correction;
    }

    @Override
    public String defaultSchema(Link link) throws SQLException {
        return link.strings("select database()").get(0);
    }

    @Override
    public Optional<Table> describe(Link link, String schema, String name) throws SQLException {
        if (name.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
            return Optional.empty(); // no name holds these, and the information schema cannot compare them
        }
        Optional<Stored> found = link
                .query(
                        TABLE,
                        row -> new Stored(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getInt(4) != 0,
                                !"NO".equals(row.getString(5))),
                        schema,
                        name)
                .stream()
                .filter(table -> table.anyCase()
                        || (table.schema().equals(schema) && table.name().equals(name)))
                .findFirst();
        return found.isEmpty() ? Optional.empty() : Optional.of(correction.apply(link, describe(link, found.get())));
    }

    @Override
    public Optional<List<Trigger>> triggers(Link link, Table table) throws SQLException {
        List<Trigger> triggers =
                link.query(TRIGGERS, row -> new Trigger(row.getString(1), true, true), table.schema(), table.name());
        return triggers.isEmpty()
                        && !new MySqlGrants(link.strings("show grants")).showTriggers(table.schema(), table.name())
                ? Optional.empty()
                : Optional.of(triggers);
    }

    private Table describe(Link link, Stored table) throws SQLException {
        String schema = table.schema();
        String name = table.name();
        if (!table.transactional()) {
            throw RefusalException.other(
                    Values.oneLine("the engine of " + Table.id(schema, name) + " is " + table.engine()
                            + ", which has no transactions. Run ALTER TABLE "
                            + link.syntax().quote(schema, name) + " ENGINE = InnoDB"),
                    null,
                    Table.id(schema, name));
        }
        return new Table(
                schema,
                name,
                columns(link, schema, name),
                UniqueIndexes.query(INDEXES).of(link, schema, name),
                foreignKeys(link, schema, name),
                table.engine() == null || !link.strings(TRIGGERS, schema, name).isEmpty(),
                false);
    }

    private List<TableColumn> columns(Link link, String schema, String name) throws SQLException {
        return link.query(columnsQuery, MySqlDescriber::column, schema, name);
    }

    private static List<ForeignKey> foreignKeys(Link link, String schema, String name) throws SQLException {
        Map<Reference, List<List<String>>> pairs = new LinkedHashMap<>();
        link.query(
                        KEY_COLUMNS,
                        row -> Map.entry(
                                new Reference(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getString(3),
                                        Table.id(row.getString(4), row.getString(5))),
                                List.of(row.getString(6), row.getString(7))),
                        schema,
                        name,
                        schema,
                        name)
                .forEach(pair -> pairs.computeIfAbsent(pair.getKey(), reference -> new ArrayList<>())
                        .add(pair.getValue()));
        List<ForeignKey> keys = new ArrayList<>();
        for (Map.Entry<Reference, List<List<String>>> entry : pairs.entrySet()) {
            Reference key = entry.getKey();
            List<String> rules = link
                    .query(
                            RULES,
                            row -> List.of(row.getString(1), row.getString(2)),
                            key.schema(),
                            key.table(),
                            key.name())
                    .stream()
                    .findFirst()
                    .orElse(List.of("", "")); // the user may not see the rules
            keys.add(new ForeignKey(
                    key.name(),
                    Table.id(key.schema(), key.table()),
                    entry.getValue().stream().map(pair -> pair.get(0)).toList(),
                    key.parent(),
                    entry.getValue().stream().map(pair -> pair.get(1)).toList(),
                    ForeignKey.Action.of(rules.get(0)),
                    ForeignKey.Action.of(rules.get(1))));
        }
        String id = Table.id(schema, name);
        return keys.stream()
                .filter(key -> key.child().equals(id) || key.parent().equals(id))
                .toList();
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString(2).toLowerCase(Locale.ROOT);
        String declaration = row.getString(3);
        Kind kind = kind(name, declaration);
        String collation = row.getString(8);
        boolean legacyText = name.endsWith("text") && collation != null && !collation.startsWith("utf8");
        if (legacyText) {
            declaration += " collate " + collation; // its limit is not one of bytes in UTF-8
        }
        long size =
                switch (kind) {
                    case CHAR, BINARY -> number(row, 4);
                    case TEXT -> name.equals("varchar") || legacyText ? number(row, 4) : ColumnType.UNLIMITED;
                    case DECIMAL, BITS -> name.equals("bigint") ? 20 : number(row, 5);
                    default -> ColumnType.UNLIMITED;
                };
        long scale =
                switch (kind) {
                    case DECIMAL, REAL, DOUBLE -> number(row, 6);
                    case TIME, TIMESTAMP, INSTANT -> number(row, 7);
                    default -> ColumnType.UNLIMITED;
                };
        String extra = Objects.requireNonNullElse(row.getString(9), "").toLowerCase(Locale.ROOT);
        boolean replacesNull = extra.contains("auto_increment")
                || (kind == Kind.INSTANT && row.getString(10).equals("NO"));
        return new TableColumn(
                row.getString(1),
                new ColumnType(
                        kind,
                        size > Integer.MAX_VALUE ? ColumnType.UNLIMITED : (int) size,
                        (int) scale,
                        "mysql",
                        declaration + (replacesNull ? MySqlFit.REPLACES_NULL : "")),
                extra.matches(".*(virtual|stored|persistent|computed|row start|row end).*")
                        ? Access.GENERATED
                        : Access.WRITABLE,
                kind != Kind.CHAR
                        && (collation == null || collation.endsWith("_nopad_bin") || collation.endsWith("_0900_bin")));
    }

    private static long number(ResultSet row, int index) throws SQLException {
        long number = row.getLong(index);
        return row.wasNull() ? ColumnType.UNLIMITED : number;
    }

    private static Kind kind(String name, String declaration) {
        boolean unsigned = declaration.contains("unsigned");
        return switch (name) {
            case "tinyint" -> declaration.equals("tinyint(1)") ? Kind.BOOLEAN : Kind.SMALLINT;
            case "year" -> Kind.SMALLINT;
            case "smallint" -> unsigned ? Kind.INTEGER : Kind.SMALLINT;
            case "mediumint" -> Kind.INTEGER;
            case "int" -> unsigned ? Kind.BIGINT : Kind.INTEGER;
            case "bigint" -> unsigned ? Kind.DECIMAL : Kind.BIGINT;
            case "decimal" -> Kind.DECIMAL;
            case "float" -> Kind.REAL;
            case "double" -> Kind.DOUBLE;
            case "char" -> Kind.CHAR;
            case "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set" -> Kind.TEXT;
            case "bit" -> Kind.BITS;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "datetime" -> Kind.TIMESTAMP;
            case "timestamp" -> Kind.INSTANT;
            case "uuid" -> Kind.UUID;
            case "json" -> Kind.JSON;
            // A shape travels in the server's own form: an SRID, and then WKB.
            default ->
                name.matches(".*(binary|blob|geom|point|linestring|polygon|vector).*") ? Kind.BINARY : Kind.OTHER;
        };
    }
}
