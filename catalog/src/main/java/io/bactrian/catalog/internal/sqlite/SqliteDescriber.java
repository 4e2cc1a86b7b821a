package io.bactrian.catalog.internal.sqlite;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.internal.Values;
import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes a table of the main database. SQLite takes any value in any column, so the declared types are Bactrian's to keep. */
final class SqliteDescriber implements Describer {
    private static final Pattern SIZE = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
    private static final Pattern OWN_STRATEGY =
            Pattern.compile("(?i)\\bon\\s+conflict\\s+(ignore|replace|rollback)\\b");

    /** An INTEGER PRIMARY KEY is the row's id, and has no index. */
    private static final UniqueIndexes INDEXES = UniqueIndexes.query("""
            select * from (
                select 'PRIMARY' as name, name as member, 1, 0, 0 as rank, pk as position from pragma_table_xinfo(?2, 'main') where pk > 0 and ?1 = ''
                union all
                select i.name, c.name, not i.partial, 0, 1, c.seqno
                from pragma_index_list(?2, 'main') i, pragma_index_info(i.name, 'main') c where i."unique" and i.origin <> 'pk')
            order by rank, name, position
            """);

    private static final String FOREIGN_KEYS = """
            select t.name || '_' || k.id, t.name, k."from", p.name,
                coalesce(k."to", (select name from pragma_table_xinfo(p.name, 'main') where pk = k.seq + 1)), k.on_delete, k.on_update
            from sqlite_master t, pragma_foreign_key_list(t.name, 'main') k, sqlite_master p
            where t.type = 'table' and p.type = 'table' and p.name = k."table" collate nocase and ?1 in (t.name, p.name)
                and (select foreign_keys from pragma_foreign_keys)
            order by t.name, k.id, k.seq
            """;

    @Override
    public String defaultSchema(Link link) {
        return "";
    }

    @Override
    public Optional<Table> describe(Link link, String schema, String sought) throws SQLException {
        List<List<String>> found = link.query(
                "select name, sql from sqlite_master where type in ('table', 'view') and name = ? collate nocase",
                row -> List.of(row.getString(1), row.getString(2)),
                sought);
        if (found.isEmpty() || !(schema.isEmpty() || schema.equalsIgnoreCase("main"))) {
            return Optional.empty();
        }
        String name = found.get(0).get(0);
        String definition = found.get(0).get(1);
        if (OWN_STRATEGY.matcher(definition).find()) {
            throw RefusalException.other(
                    Values.oneLine(
                            "the table " + name + " settles conflicts by itself. Create it anew without ON CONFLICT"),
                    null,
                    name);
        }
        return Optional.of(new Table(
                "",
                name,
                link.query(
                        "select name, lower(type), hidden from pragma_table_xinfo(?, 'main') where hidden <> 1",
                        SqliteDescriber::column,
                        name),
                INDEXES.of(link, "", name),
                foreignKeys(link, name),
                !link.strings(
                                "select 1 from sqlite_master where type = 'trigger' and tbl_name = ? collate nocase",
                                name)
                        .isEmpty(),
                false));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String declaration = row.getString(2);
        Kind kind = kind(declaration);
        Matcher size = SIZE.matcher(declaration);
        boolean sized = (kind == Kind.TEXT || kind == Kind.DECIMAL) && size.find();
        int scale = !sized || kind != Kind.DECIMAL
                ? ColumnType.UNLIMITED
                : size.group(2) == null ? 0 : Integer.parseInt(size.group(2));
        return new TableColumn(
                row.getString(1),
                new ColumnType(
                        kind, sized ? Integer.parseInt(size.group(1)) : ColumnType.UNLIMITED, scale, "", declaration),
                row.getInt(3) == 0 ? TableColumn.Access.WRITABLE : TableColumn.Access.GENERATED,
                kind != Kind.TEXT && kind != Kind.OTHER);
    }

    /** The first four are SQLite's own rules, in its order. It keeps the rest as numbers where they look like numbers. */
    private static Kind kind(String declaration) {
        if (declaration.contains("int")) {
            return Kind.BIGINT;
        } else if (declaration.matches(".*(char|clob|text).*")) {
            return Kind.TEXT;
        } else if (declaration.contains("blob")) {
            return Kind.BINARY;
        } else if (declaration.matches(".*(real|floa|doub).*")) {
            return Kind.DOUBLE;
        }
        return switch (declaration.replaceFirst("\\W.*", "")) {
            case "bool", "boolean" -> Kind.BOOLEAN;
            case "decimal", "numeric", "number" -> Kind.DECIMAL;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "datetime", "timestamp", "timestamptz" -> Kind.TIMESTAMP;
            default -> Kind.OTHER;
        };
    }

    /** None unless the connection enforces them. */
    private static List<ForeignKey> foreignKeys(Link link, String table) throws SQLException {
        Map<String, ForeignKey> keys = new LinkedHashMap<>();
        for (ForeignKey part : link.query(FOREIGN_KEYS, SqliteDescriber::part, table)) {
            keys.merge(
                    part.name(),
                    part,
                    (first, next) -> new ForeignKey(
                            first.name(),
                            first.child(),
                            Stream.concat(first.childColumns().stream(), next.childColumns().stream())
                                    .toList(),
                            first.parent(),
                            Stream.concat(first.parentColumns().stream(), next.parentColumns().stream())
                                    .toList(),
                            first.onDelete(),
                            first.onUpdate()));
        }
        return List.copyOf(keys.values());
    }

    private static ForeignKey part(ResultSet row) throws SQLException {
        return new ForeignKey(
                row.getString(1),
                row.getString(2),
                List.of(row.getString(3)),
                row.getString(4),
                List.of(Objects.requireNonNullElse(row.getString(5), "rowid")),
                ForeignKey.Action.of(row.getString(6)),
                ForeignKey.Action.of(row.getString(7)));
    }
}
