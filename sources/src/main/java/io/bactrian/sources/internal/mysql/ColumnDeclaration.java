package io.bactrian.sources.internal.mysql;

import io.bactrian.ColumnType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column as CREATE TABLE or ALTER TABLE declares it. */
final class ColumnDeclaration {
    /** The other names of types, by the name that the catalog gives them. A longer phrase comes before its beginning. */
    private static final List<Map.Entry<String, String>> SYNONYMS = List.of(
            Map.entry("tinyint", "bool,boolean,int1"),
            Map.entry("smallint", "int2"),
            Map.entry("mediumint", "int3,middleint"),
            Map.entry("int", "integer,int4"),
            Map.entry("bigint", "int8,serial"),
            Map.entry("decimal", "dec,fixed,numeric"),
            Map.entry("float", "float4"),
            Map.entry("double", "double precision,float8"),
            Map.entry("mediumblob", "long varbinary"),
            Map.entry("mediumtext", "long varchar,long char varying,long character varying,long"),
            Map.entry("varchar", "char varying,character varying,varcharacter,nvarchar,nchar varchar,nchar varying"),
            Map.entry("char", "character,nchar"));

    final String name;
    boolean primary;
    boolean unique;

    /** The column that it comes after; empty if it comes first, and null if the statement does not say. */
    @Nullable
    String after;

    private String type;
    private int length = -1;
    private int scale = -1;
    private List<String> labels = List.of();
    private String charset = "";
    private boolean unsigned;
    private boolean required;
    private boolean hasDefault;
    private boolean counted;
    private boolean generated;

    /** Reads a column from its name on. */
    ColumnDeclaration(SqlTokens tokens, LoggedStatement statement) {
        name = tokens.column();
        if (tokens.accept("national") || tokens.at("nchar", "nvarchar")) {
            charset = "utf8mb3";
        }
        if (tokens.at("serial")) {
            unsigned = true;
            serial();
        }
        type = type(tokens, statement);
        // Unless explicit_defaults_for_timestamp is on, a timestamp is NOT NULL where it does not say NULL.
        required |= type.equals("timestamp");
        if (tokens.at("(")) {
            arguments(tokens.list());
        }
        while (!tokens.atEnd() && !tokens.at("partition by", "remove partitioning")) {
            attribute(tokens);
        }
        if (statement.mariaDb() && type.equals("json")) {
            type = "longtext";
            charset = "utf8mb4";
        }
        if (column("utf8mb4").kind() == Kind.OTHER) {
            throw new SqlTokens.NotUnderstoodException("the type " + type);
        }
    }

    private static String type(SqlTokens tokens, LoggedStatement statement) {
        if (tokens.accept("real")) {
            return (statement.mode() & LoggedStatement.REAL_AS_FLOAT) != 0 ? "float" : "double";
        }
        for (Map.Entry<String, String> synonyms : SYNONYMS) {
            if (tokens.accept(synonyms.getValue().split(",", -1))) {
                return synonyms.getKey();
            }
        }
        return tokens.column().toLowerCase(Locale.ROOT);
    }

    private void arguments(List<SqlTokens> arguments) {
        if (type.equals("enum") || type.equals("set")) {
            labels = arguments.stream()
                    .map(label -> label.text().replaceFirst(" +\\z", ""))
                    .toList();
        } else if (!arguments.isEmpty()) {
            length = arguments.get(0).number();
            scale = arguments.size() > 1 ? arguments.get(1).number() : -1;
        }
    }

    private void serial() {
        required = true;
        counted = true;
        unique = true;
    }

    /** What is passed over here changes neither the column's values nor how the binlog holds them. */
    private void attribute(SqlTokens tokens) {
        if (tokens.at("compressed", "as row", "with system versioning")) {
            throw tokens.unknown();
        } else if (tokens.accept("unsigned", "zerofill")) {
            unsigned = true;
        } else if (tokens.accept("character set", "char set", "charset")) {
            charset = charset(tokens.name());
        } else if (tokens.accept("collate")) {
            charset = charsetOfCollation(tokens.name(), charset);
        } else if (tokens.at("ascii", "unicode", "byte")) {
            charset = tokens.at("ascii") ? "latin1" : tokens.at("unicode") ? "ucs2" : "binary";
            tokens.skip();
        } else if (tokens.at("not null", "null")) {
            required = tokens.accept("not");
            tokens.skip();
        } else if (tokens.accept("serial default value")) {
            serial();
        } else if (tokens.accept("default")) {
            hasDefault = !tokens.at("null");
            tokens.skip();
        } else if (tokens.accept("auto_increment")) {
            counted = true;
            required = true;
        } else if (tokens.accept("as")) {
            generated = true;
        } else if (tokens.accept("unique key", "unique")) {
            unique = true;
        } else if (tokens.accept("primary key", "key")) {
            primary = true;
        } else if (tokens.accept("first")) {
            after = "";
        } else if (tokens.accept("after")) {
            after = tokens.column();
        } else if (tokens.accept("references") || (tokens.accept("constraint") && !tokens.at("check"))) {
            tokens.path();
        } else if (!tokens.accept("set null", "set default")) {
            tokens.skip();
        }
    }

    /** The catalog's name for a character set. */
    static String charset(String written) {
        return written.toLowerCase(Locale.ROOT).replaceFirst("^utf8$", "utf8mb3");
    }

    /** A collation's name begins with its character set, but for MariaDB's that serve several. */
    static String charsetOfCollation(String collation, String otherwise) {
        String prefix = charset(collation.replaceFirst("_.*", ""));
        return prefix.equals("default") || prefix.startsWith("uca") ? otherwise : prefix;
    }

    /** Whether the rows that a table holds get a value when this column is added. */
    boolean fills() {
        return required || primary || hasDefault || generated;
    }

    /** The column as the catalog would describe it, in a table with this default character set. */
    MySqlColumn column(String tableCharset) {
        String own = !type.matches("(var)?char|\\w*text|enum|set") ? "" : charset.isEmpty() ? tableCharset : charset;
        String stored = type;
        if (type.matches("text|blob") && length > 0) {
            long bytes = (long) length * (own.equals("utf8mb4") ? 4 : own.equals("utf8mb3") ? 3 : 1);
            stored = (bytes < 1 << 8 ? "tiny" : bytes < 1 << 16 ? "" : bytes < 1 << 24 ? "medium" : "long") + type;
        } else if (type.equals("float") && length > 24 && scale < 0) {
            stored = "double";
        }
        if (own.equals("binary") && labels.isEmpty()) {
            stored = stored.replace("char", "binary").replace("text", "blob");
            own = "";
        }
        boolean time = type.matches("time|datetime|timestamp");
        return new MySqlColumn(
                name,
                stored,
                unsigned,
                length(stored),
                Math.max(0, time ? length : scale),
                own,
                labels,
                required,
                counted,
                generated);
    }

    private int length(String stored) {
        return switch (stored) {
            case "float" -> scale < 0 ? MySqlColumn.FLOAT_DIGITS : length;
            case "double" -> scale < 0 ? MySqlColumn.DOUBLE_DIGITS : length;
            case "decimal" -> length > 0 ? length : 10;
            case "char", "varchar", "binary", "varbinary", "bit", "vector" -> length < 0 ? 1 : length;
            default -> 0;
        };
    }
}
