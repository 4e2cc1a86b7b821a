package io.bactrian.sources.internal.mysql;

import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.connector.mysql.charset.MySqlCharsetRegistry;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlChanges;
import io.debezium.relational.ddl.DdlParserListener;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a statement in the binlog does to the captured tables, as Debezium's parser reads it.
 *
 * @param altered their new definitions
 * @param gone the entities whose table was dropped, renamed or replaced, or altered in words that the parser does not know
 * @param filled for each table, the new columns that have a value in the rows that were there
 */
record Ddl(
        List<MySqlTable> altered, List<MySqlTable> truncated, List<String> gone, Map<MySqlTable, List<String>> filled) {
    private static final Logger LOG = LoggerFactory.getLogger(Ddl.class);

    private static final Pattern CONVERSION = Pattern.compile(
            "\\bconvert\\s+to\\s+(?:char(?:acter)?\\s+set|charset)\\s*[`'\"]?(\\w+)", Pattern.CASE_INSENSITIVE);

    /** The other names of types, by the name that the catalog gives them. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "tinyint", "bool|boolean|int1",
            "smallint", "int2",
            "mediumint", "int3|middleint",
            "int", "integer|int4",
            "bigint", "int8|serial",
            "decimal", "dec|fixed|numeric",
            "double", "real|float8|double precision",
            "char", "(national )?char(acter)?|nchar",
            "varchar", "nvarchar|national varchar|(national |n)?char(acter)? varying|nchar varchar",
            "mediumtext", "long|long varchar");

    /** Nothing so far. */
    Ddl() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    }

    /** Reads a statement that ran in a default database. {@code tables} are those whose names it holds. */
    static Ddl parse(String statement, String database, List<MySqlTable> tables, boolean ignoreCase, boolean mariaDb) {
        Tables model = new Tables(ignoreCase);
        tables.forEach(table -> model.overwriteTable(toDebezium(table)));
        Map<MySqlTable, Table> before = new LinkedHashMap<>();
        tables.forEach(table -> before.put(table, model.forTable(idOf(table))));
        Ddl ddl = new Ddl();
        MySqlAntlrDdlParser parser = new MySqlAntlrDdlParser(
                true, false, false, id -> model.forTable(id) != null, new MySqlCharsetRegistry());
        parser.setCurrentSchema(database);
        List<DdlParserListener.Event> events = new ArrayList<>();
        try {
            DdlChanges changes = parser.parse(statement, model);
            changes.getEventsByDatabase((unused, own) -> events.addAll(own));
        } catch (RuntimeException e) {
            LOG.debug("Debezium cannot read a statement of the binlog", e);
            tables.forEach(table -> ddl.gone.add(table.entity()));
            return ddl;
        }
        before.forEach((table, old) -> {
            Table now = model.forTable(idOf(table));
            List<DdlParserListener.Event> own = events.stream()
                    .filter(event -> event instanceof DdlParserListener.TableEvent about
                            && now != null
                            && now.equals(model.forTable(about.tableId())))
                    .toList();
            if (now == null || own.stream().anyMatch(Ddl::replaces)) {
                ddl.gone.add(table.entity());
            } else if (own.stream().anyMatch(DdlParserListener.TableTruncatedEvent.class::isInstance)) {
                ddl.truncated.add(table);
            } else if (!own.isEmpty()) {
                ddl.altered.add(fromDebezium(table, old, now, statement, mariaDb));
                now.columns().stream()
                        .filter(column -> old.columnWithName(column.name()) == null && fills(column))
                        .filter(column -> !renamed(statement, column.name()))
                        .forEach(column -> ddl.filled
                                .computeIfAbsent(table, unused -> new ArrayList<>())
                                .add(column.name()));
            }
        });
        return ddl;
    }

    private static boolean fills(Column column) {
        return !column.isOptional()
                || column.isGenerated()
                || column.isAutoIncremented()
                || column.defaultValueExpression().isPresent();
    }

    private static boolean renamed(String statement, String column) {
        String old = "(`[^`]+`|\\S+)";
        return Pattern.compile(
                        "\\b(change\\s+(column\\s+)?" + old + "|rename\\s+column\\s+" + old + "\\s+to)\\s*[`\"\\s]"
                                + Pattern.quote(column) + "(?![\\w$])",
                        Pattern.CASE_INSENSITIVE)
                .matcher(statement)
                .find();
    }

    private static boolean replaces(DdlParserListener.Event event) {
        return event instanceof DdlParserListener.TableAlteredEvent altered
                ? altered.previousTableId() != null
                : event instanceof DdlParserListener.TableCreatedEvent
                        && !event.statement().toLowerCase(Locale.ROOT).contains("if not exists");
    }

    private static TableId idOf(MySqlTable table) {
        return new TableId(table.schema(), null, table.name());
    }

    private static Table toDebezium(MySqlTable table) {
        return Table.editor()
                .tableId(idOf(table))
                .addColumns(table.columns().stream()
                        .map(column -> Column.editor()
                                .name(column.name())
                                .type(column.type() + (column.unsigned() ? " unsigned" : ""))
                                .jdbcType(column.charset().isEmpty() ? Types.OTHER : Types.VARCHAR)
                                .length(hasFraction(column.type()) ? column.scale() : column.length())
                                .scale(column.scale())
                                .charsetName(column.charset().isEmpty() ? null : column.charset())
                                .enumValues(column.labels().stream()
                                        .map(label -> "'"
                                                + label.replace("\\", "\\\\").replace("'", "''") + "'")
                                        .toList())
                                .create())
                        .toList())
                .setPrimaryKeyNames(table.key())
                .setDefaultCharsetName(table.charset())
                .create();
    }

    private static boolean hasFraction(String type) {
        return type.matches("time|datetime|timestamp");
    }

    private static MySqlTable fromDebezium(MySqlTable table, Table old, Table now, String statement, boolean mariaDb) {
        // The parser leaves the character sets of the columns that it was told of as they were.
        Matcher conversion = CONVERSION.matcher(statement);
        boolean converted = conversion.find();
        String charset = (converted
                        ? conversion.group(1)
                        : Objects.requireNonNullElse(now.defaultCharsetName(), table.charset()))
                .toLowerCase(Locale.ROOT);
        List<MySqlColumn> columns = now.columns().stream()
                .map(column -> {
                    Column known = old.columnWithName(column.name());
                    boolean same = known != null
                            && known.name().equals(column.name())
                            && known.typeName().equals(column.typeName())
                            && Objects.equals(known.charsetName(), column.charsetName());
                    return same ? table.column(column.name()) : fromDebezium(column, charset, mariaDb);
                })
                .map(column -> converted ? column.in(charset) : column)
                .toList();
        // The parser takes any unique index for the key of a table that has none, also one that admits NULL.
        List<String> key = now.primaryKeyColumns().stream().map(Column::name).toList();
        if (table.key().isEmpty() && !statement.toLowerCase(Locale.ROOT).contains("primary")) {
            key = List.of();
        }
        return new MySqlTable(table.schema(), table.name(), charset, columns, key);
    }

    private static MySqlColumn fromDebezium(Column column, String tableCharset, boolean mariaDb) {
        if (mariaDb && column.typeName().equalsIgnoreCase("json")) {
            return new MySqlColumn(column.name(), "longtext", false, Integer.MAX_VALUE, 0, "utf8mb4", List.of());
        }
        String written = column.typeName().toLowerCase(Locale.ROOT);
        String bare = written.replaceAll(" (unsigned|signed|zerofill|binary)", "");
        String type = SYNONYMS.entrySet().stream()
                .filter(names -> bare.matches(names.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(bare.equals("long varbinary") ? "mediumblob" : bare);
        if (type.matches("float4?")) {
            type = column.length() > 24 && column.scale().isEmpty() ? "double" : "float";
        }
        String charset = type.matches("(var)?char|\\w*text|enum|set")
                ? Objects.requireNonNullElse(column.charsetName(), tableCharset)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[`'\"]", "")
                : "";
        if (charset.equals("binary") && !type.matches("enum|set")) {
            type = type.replace("char", "binary").replace("text", "blob");
            charset = "";
        }
        boolean labelled = type.matches("enum|set");
        return new MySqlColumn(
                column.name(),
                type,
                written.matches(".*(unsigned|zerofill|serial).*"),
                column.length() >= 0 ? column.length() : type.equals("decimal") ? 10 : 1,
                hasFraction(type)
                        ? Math.max(0, column.length())
                        : column.scale().orElse(0),
                charset,
                labelled
                        ? MySqlColumn.labelsIn(String.join(",", column.enumValues())).stream()
                                .map(String::stripTrailing)
                                .toList()
                        : List.of());
    }
}
