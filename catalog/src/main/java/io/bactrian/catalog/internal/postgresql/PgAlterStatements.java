package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.AlterStatements;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's {@code ALTER TABLE}. */
final class PgAlterStatements implements AlterStatements {
    private static final String COLUMN =
            " from pg_attribute a join pg_type t on t.oid = a.atttypid where a.attrelid = ?::regclass and a.attname = ?";

    private final Link link;
    private final Syntax syntax;

    PgAlterStatements(Link link) {
        this.link = link;
        this.syntax = link.syntax();
    }

    private String alter(Table table) {
        return "alter table " + syntax.quote(table) + " ";
    }

    private boolean exists(String from, Object... parameters) throws SQLException {
        return !link.strings("select 1" + from, parameters).isEmpty();
    }

    /** A move takes two statements. They are sent as one text, and so commit together. */
    @Override
    public List<String> renameTable(Table table, String schema, String name) {
        String rename = "rename to " + name;
        if (schema.isEmpty()) {
            return List.of(alter(table) + rename);
        }
        String old = syntax.quote(table.name());
        return List.of(alter(table) + "set schema " + schema
                + (name.equals(old) ? "" : "; alter table " + schema + "." + old + " " + rename));
    }

    /** Any type converts by way of its text. To a text type it needs no cast, and a cast would cut long values. */
    @Override
    public List<String> changeType(Table table, TableColumn column, String declaration) throws SQLException {
        String name = syntax.quote(column.name());
        String type = declaration.replaceFirst("(?i) collate .*", "");
        String category = link.strings("select typcategory from pg_type where oid = ?::regtype", type)
                .get(0);
        boolean strandsDefault = exists(
                COLUMN + " and a.atthasdef and t.typcategory::text <> ?", syntax.quote(table), column.name(), category);
        return List.of(alter(table) + (strandsDefault ? "alter " + name + " drop default, " : "") + "alter " + name
                + " type " + declaration + (category.equals("S") ? "" : " using " + name + "::text::" + type));
    }

    @Override
    public List<String> allowNull(Table table, TableColumn column) throws SQLException {
        return exists(COLUMN + " and a.attnotnull and a.attidentity = ''", syntax.quote(table), column.name())
                ? List.of(alter(table) + "alter " + syntax.quote(column.name()) + " drop not null")
                : List.of();
    }

    @Override
    public List<String> changeKey(Table table, @Nullable UniqueIndex old, List<String> columns) throws SQLException {
        String constraints = " from pg_constraint where conrelid = ?::regclass and ";
        String dropped = old == null ? "" : old.name();
        List<String> statements = new ArrayList<>();
        List<String> actions = new ArrayList<>();
        if (exists(constraints + "conname = ?", syntax.quote(table), dropped)) {
            actions.add("drop constraint " + syntax.quote(dropped));
        } else if (old != null) {
            statements.add("drop index " + syntax.quote(table.schema(), dropped));
        }
        if (!columns.isEmpty()) {
            boolean hasOther = exists(constraints + "contype = 'p' and conname <> ?", syntax.quote(table), dropped);
            actions.add((hasOther ? "add unique (" : "add primary key (") + String.join(", ", columns) + ")");
        }
        if (!actions.isEmpty()) {
            statements.add(alter(table) + String.join(", ", actions));
        }
        return statements.size() > 1 ? List.of(String.join("; ", statements)) : statements;
    }

    @Override
    public List<String> addPartition(Table table, String name, String parent, String origin, String bounds)
            throws SQLException {
        String above = parent.isEmpty() ? syntax.quote(table) : syntax.quote(table.schema(), parent);
        if (!origin.equals("postgresql")
                || !exists(
                        " from pg_class where oid = to_regclass(?) and relkind = 'p' and pg_partition_root(oid) = ?::regclass",
                        above,
                        syntax.quote(table))
                || exists(
                        " from pg_inherits join pg_class c on c.oid = inhrelid where inhparent = ?::regclass"
                                + " and pg_get_expr(c.relpartbound, c.oid) = ?",
                        above,
                        bounds.replaceFirst(" PARTITION BY (RANGE|LIST|HASH) .*", ""))) {
            return List.of();
        }
        // A table that the source has attached may be in the target already, as a table of its own.
        String free = name;
        while (exists(" where to_regclass(?) is not null", syntax.quote(table.schema(), free)) && free.length() < 63) {
            free += "_";
        }
        return List.of("create table " + syntax.quote(table.schema(), free) + " partition of " + above + " " + bounds);
    }
}
