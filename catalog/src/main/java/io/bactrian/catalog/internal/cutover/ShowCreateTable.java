package io.bactrian.catalog.internal.cutover;

import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.catalog.internal.cutover.TableSchema.Expression;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Part;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Parses what SHOW CREATE TABLE prints on MySQL and MariaDB. */
final class ShowCreateTable {
    private static final String[] ATTRIBUTES = {
        "not",
        "null",
        "default",
        "auto_increment",
        "on",
        "generated",
        "comment",
        "check",
        "invisible",
        "srid",
        "storage",
        "column_format",
        "engine_attribute",
        "secondary_engine_attribute",
        "with",
        "without"
    };

    private final String schema;
    private final String name;
    private final List<Field> fields = new ArrayList<>();
    private final List<Index> indexes = new ArrayList<>();
    private final List<Check> checks = new ArrayList<>();
    private final List<Reference> references = new ArrayList<>();
    private final List<String> extras = new ArrayList<>();
    private BigInteger nextId = BigInteger.ONE;
    private String collation = "";
    private boolean partitioned;

    ShowCreateTable(String schema, String name, String definition) {
        this.schema = schema;
        this.name = name;
        TokenCursor sql = new TokenCursor(definition, true);
        sql.until("(");
        List<TokenCursor> items = sql.items();
        readOptions(sql);
        items.forEach(this::readItem);
    }

    TableSchema toSchema(List<String> triggers) {
        return new TableSchema(
                schema,
                name,
                partitioned,
                fields,
                indexes,
                checks,
                references,
                Stream.concat(extras.stream(), triggers.stream()).toList());
    }

    private void readOptions(TokenCursor sql) {
        while (!sql.atEnd()) {
            if (sql.accept("auto_increment", "=")) {
                nextId = new BigInteger(sql.next().value());
            } else if (sql.accept("collate", "=")) {
                collation = sql.next().value();
            } else if (sql.accept("partition", "by")) {
                partitioned = true;
                extras.add("partitioning");
            } else if (sql.accept("with", "system", "versioning")) {
                extras.add("system versioning");
            } else {
                sql.skip();
            }
        }
    }

    private void readItem(TokenCursor item) {
        if (item.peek().type() == SqlToken.Type.QUOTED_NAME) {
            readColumn(item);
        } else if (item.accept("constraint")) {
            String constraint = item.next().value();
            if (item.accept("foreign", "key")) {
                readReference(constraint, item);
            } else if (item.accept("check")) {
                readCheck(constraint, item);
            } else {
                extras.add("constraint " + constraint);
            }
        } else if (item.accept("primary", "key")) {
            readIndex("PRIMARY", Index.Role.PRIMARY_KEY, item);
        } else {
            Index.Role role = item.accept("unique")
                    ? Index.Role.UNIQUE_CONSTRAINT
                    : item.accept("fulltext")
                            ? Index.Role.FULLTEXT
                            : item.accept("spatial") ? Index.Role.SPATIAL : Index.Role.LOOKUP;
            if (item.accept("key")) {
                readIndex(item.next().value(), role, item);
            } else {
                extras.add(item.rest());
            }
        }
    }

    private void readColumn(TokenCursor item) {
        String column = item.next().value();
        String type = item.until(ATTRIBUTES);
        boolean nullable = true;
        boolean counts = false;
        boolean generated = false;
        boolean stamped = false;
        String value = "NULL";
        StringBuilder rest = new StringBuilder();
        while (!item.atEnd()) {
            int from = item.position();
            if (item.accept("not", "null")) {
                nullable = false;
            } else if (item.accept("auto_increment")) {
                counts = true;
            } else if (item.accept("default")) {
                value = item.accept("null") ? "NULL" : item.until(ATTRIBUTES);
            } else if (item.accept("on", "update")) {
                item.until(ATTRIBUTES);
                stamped = true;
            } else if (item.accept("check")) {
                readCheck(column, item);
                rest.append(' ').append(item.since(from));
            } else if (!item.accept("null")) {
                generated |= item.next().is("generated");
                item.until(ATTRIBUTES);
                rest.append(' ').append(item.since(from));
            }
        }
        fields.add(new Field(
                column,
                type,
                nullable,
                isExact(type),
                value.equals("NULL") ? null : new Expression(value),
                counts ? new Counter(Counter.Form.IDENTITY, "", "", nextId, 1, "") : null,
                generated,
                stamped,
                labels(type),
                rest.toString()));
    }

    /** A character set's default collation, which may go unprinted, ignores case. */
    private boolean isExact(String type) {
        TokenCursor sql = new TokenCursor(type, true);
        sql.until("character", "collate");
        boolean ofTable = sql.atEnd();
        sql.until("collate");
        return (ofTable ? collation : sql.rest()).endsWith("_bin");
    }

    private static List<String> labels(String type) {
        TokenCursor sql = new TokenCursor(type, true);
        return sql.accept("enum") ? names(sql) : List.of();
    }

    private static List<String> names(TokenCursor sql) {
        return sql.items().stream().map(item -> item.next().value()).toList();
    }

    private void readCheck(String constraint, TokenCursor item) {
        int from = item.position();
        item.skip();
        String condition = item.since(from);
        if (!item.accept("not", "enforced")) {
            checks.add(new Check(constraint, new Expression(condition), true));
        }
    }

    private void readIndex(String index, Index.Role role, TokenCursor item) {
        item.until("(");
        int from = item.position();
        List<Part> parts = new ArrayList<>();
        boolean plain = role != Index.Role.FULLTEXT && role != Index.Role.SPATIAL;
        for (TokenCursor part : item.items()) {
            SqlToken column = part.next();
            plain &= column.type() == SqlToken.Type.QUOTED_NAME;
            int prefix =
                    plain && part.peek().is("(") ? Integer.parseInt(names(part).get(0)) : 0;
            parts.add(new Part(column.value(), prefix, part.accept("desc")));
            plain &= part.atEnd();
        }
        if (item.accept("with", "parser")) {
            item.next();
        }
        // Leaving a version's comment open would swallow the rest of a statement.
        String definition = item.since(from).replaceFirst("/\\*!\\d+ (?=WITH PARSER)", "");
        indexes.add(new Index(index, role, plain ? parts : List.of(), new Expression(definition), "", true));
    }

    private void readReference(String constraint, TokenCursor item) {
        List<String> columns = names(item);
        item.accept("references");
        String first = item.next().value();
        boolean qualified = item.accept(".");
        String parent = qualified ? item.next().value() : first;
        List<String> parentColumns = names(item);
        String onDelete = item.accept("on", "delete") ? item.until("on") : "no action";
        String onUpdate = item.accept("on", "update") ? item.until("on") : "no action";
        references.add(new Reference(
                constraint,
                columns,
                qualified ? first : schema,
                parent,
                parentColumns,
                onDelete.toLowerCase(Locale.ROOT),
                onUpdate.toLowerCase(Locale.ROOT),
                false,
                "",
                true));
    }
}
