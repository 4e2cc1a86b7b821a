package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.mysql.SqlTokens.NotUnderstoodException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads what a statement in the binlog does to tables. The server has accepted it, so this checks no syntax, and reads
 * only the words that bear on columns, keys and rows. Debezium's parser is not used: it refuses MariaDB's forms, and
 * applies the clauses of one ALTER TABLE in turn, which gets an exchange of two names wrong.
 */
final class Ddl {
    /** After these, the commas separate partitions or columns, and no longer clauses. */
    private static final String[] LISTS = ("order by,rebuild partition,optimize partition,analyze partition,"
                    + "check partition,reorganize partition,secondary_load,secondary_unload")
            .split(",", -1);

    private static final String[] MOVES_ROWS =
            "drop partition,truncate partition,repair partition,discard,import".split(",", -1);

    /** The tables at the statement's place in the binlog. It hears what the statement does to them, in order. */
    interface Effects {
        /** Nothing if the table's definition is not known. */
        Optional<MySqlTable> find(TableName name);

        String defaultCharset(String database);

        /** {@code ifAbsent} if the statement did nothing where the table was there already. */
        void created(TableName name, Optional<MySqlTable> table, boolean ifAbsent);

        void altered(TableEdit.Result edit);

        /** The new names of tables, by their old ones. They take effect together. */
        void renamed(Map<TableName, TableName> names);

        void truncated(TableName name);

        void dropped(TableName name);

        void droppedDatabase(String database);

        /** The table has gained or lost rows, which the binlog does not list. */
        void unlisted(TableName name, String cause);

        /** The table's definition is no longer known. */
        void notUnderstood(TableName name, String what);
    }

    private final LoggedStatement statement;
    private final SqlTokens tokens;
    private final Effects effects;

    private Ddl(LoggedStatement statement, Effects effects) {
        this.statement = statement;
        this.tokens = statement.tokens();
        this.effects = effects;
    }

    /**
     * Reads a statement of the kind {@link LoggedStatement.Kind#TABLES}.
     *
     * @throws NotUnderstoodException if it cannot even tell which tables the statement is about
     */
    static void read(LoggedStatement statement, Effects effects) {
        new Ddl(statement, effects).read();
    }

    private void read() {
        if (!statement.whole()) {
            throw new NotUnderstoodException("its size");
        } else if (tokens.accept("truncate")) {
            tokens.accept("table");
            TableName name = table();
            if (statement.temporary()) {
                effects.unlisted(name, "A TRUNCATE was about it, or about a temporary table of its name");
            } else {
                effects.truncated(name);
            }
        } else if (tokens.accept("repair")) {
            tokens.skipPast("table", "tables", "view");
            tokens.items()
                    .forEach(item -> effects.unlisted(statement.table(item), "REPAIR TABLE may have removed rows"));
        } else if (tokens.accept("rename")) {
            rename();
        } else if (tokens.accept("drop")) {
            drop();
        } else if (tokens.accept("create")) {
            create();
        } else if (tokens.accept("alter") && !tokens.at("database", "schema", "sequence")) {
            alter();
        }
    }

    private TableName table() {
        TableName name = statement.table(tokens);
        skipWait(tokens);
        return name;
    }

    private static void skipWait(SqlTokens tokens) {
        if (tokens.accept("wait")) {
            tokens.accept("+");
            tokens.path();
        }
        tokens.accept("nowait");
    }

    /** The pairs take effect in turn, so {@code a TO x, b TO a, x TO b} exchanges a and b. */
    private void rename() {
        if (statement.temporary()) {
            throw new NotUnderstoodException("whether it is about a temporary table");
        }
        tokens.skip();
        tokens.accept("if exists");
        Map<TableName, TableName> origins = new LinkedHashMap<>();
        for (SqlTokens pair : tokens.items()) {
            TableName from = statement.table(pair);
            pair.skipPast("to");
            TableName origin = origins.remove(from);
            origins.put(statement.table(pair), origin != null ? origin : from);
        }
        Map<TableName, TableName> names = new LinkedHashMap<>();
        origins.forEach((to, from) -> names.put(from, to));
        effects.renamed(names);
    }

    private void drop() {
        if (tokens.accept("database", "schema")) {
            tokens.accept("if exists");
            effects.droppedDatabase(tokens.name());
        } else if (tokens.accept("table", "tables")) {
            tokens.accept("if exists");
            tokens.items().forEach(item -> effects.dropped(statement.table(item)));
        } else if (tokens.skipPast("index")) {
            tokens.accept("if exists");
            String index = tokens.name();
            tokens.skipPast("on");
            edit(table(), edit -> edit.dropIndex(index));
        }
    }

    private void create() {
        boolean replaces = tokens.accept("or replace");
        tokens.accept("online", "offline");
        if (tokens.accept("table")) {
            createTable();
        } else if (replaces && tokens.accept("database", "schema")) {
            effects.droppedDatabase(tokens.name());
        } else if (tokens.at("unique index", "index")) {
            boolean unique = tokens.accept("unique");
            tokens.skip();
            boolean ifAbsent = tokens.accept("if not exists");
            String index = tokens.name();
            tokens.skipPast("on");
            edit(table(), edit -> {
                if (replaces) {
                    edit.dropIndex(index);
                }
                if (unique) {
                    edit.addUnique(index, tokens.list(), ifAbsent);
                }
            });
        }
    }

    private void createTable() {
        boolean ifAbsent = tokens.accept("if not exists");
        TableName name = statement.table(tokens);
        if (tokens.accept("like", "( like")) {
            effects.created(name, effects.find(statement.table(tokens)).map(model -> model.copiedAs(name)), ifAbsent);
        } else if (selects(statement)) {
            effects.created(name, Optional.empty(), ifAbsent);
        } else {
            Optional<MySqlTable> table;
            try {
                TableEdit edit = editOf(MySqlTable.blank(name));
                tokens.list().forEach(edit::add);
                edit.options(tokens);
                table = Optional.of(edit.result().after());
            } catch (NotUnderstoodException e) {
                table = Optional.empty();
            }
            effects.created(name, table, ifAbsent);
        }
    }

    /** Whether it is a CREATE TABLE with a query. Under binlog_format=ROW, the server logs the columns and rows instead. */
    static boolean selects(LoggedStatement statement) {
        if (statement.kind() != LoggedStatement.Kind.TABLES
                || !statement.tokens(LoggedStatement.HEAD_TOKENS).at("create table", "create or replace table")) {
            return false;
        }
        SqlTokens all = statement.tokens();
        return all.skipPast("table") && all.holds("select", "table", "values row", ") values (", "as values");
    }

    private void alter() {
        boolean ignores = tokens.at("ignore", "online ignore");
        tokens.skipPast("table");
        tokens.accept("if exists");
        TableName name = table();
        TableName newName = name;
        List<SqlTokens> clauses = new ArrayList<>();
        for (SqlTokens clause : tokens.items()) {
            if (clause.at("rename") && !clause.at("rename column", "rename index", "rename key")) {
                clause.skip();
                clause.accept("to", "as", "=");
                newName = statement.table(clause);
            } else if (movesRows(name, clause) || clause.at(LISTS)) {
                break;
            } else {
                clauses.add(clause);
            }
        }
        if (ignores) {
            effects.unlisted(name, "ALTER IGNORE TABLE may have removed rows or changed values");
        }
        if (statement.temporary()) {
            effects.notUnderstood(name, "whether it is about a temporary table");
        } else {
            edit(name, edit -> clauses.forEach(edit::clause));
        }
        if (!newName.equals(name)) {
            effects.renamed(Map.of(name, newName));
        }
    }

    /** Reports what a clause does to rows. Returns whether it is about partitions, which ends the list of clauses. */
    private boolean movesRows(TableName name, SqlTokens clause) {
        if (clause.at("truncate partition all")) {
            effects.truncated(name);
        } else if (clause.at("exchange partition", "convert partition") && clause.skipPast("table")) {
            effects.unlisted(name, "One of its partitions was exchanged or taken out");
            effects.unlisted(statement.table(clause), "It has taken the rows of another table's partition");
        } else if (clause.accept("convert table")) {
            effects.unlisted(name, "Another table has become one of its partitions");
            effects.dropped(statement.table(clause));
        } else if (clause.at(MOVES_ROWS)) {
            effects.unlisted(name, "A partition or a tablespace of it was dropped, emptied or replaced");
        } else if (clause.at("reorganize partition") && statement.tokens().holds("values in")) {
            // Rows whose value is in none of the new lists are deleted.
            effects.unlisted(name, "Its LIST partitions were reorganized");
        } else {
            if (clause.holds("engine blackhole", "engine = blackhole")) {
                effects.unlisted(name, "Its engine has become BLACKHOLE");
            }
            return false;
        }
        return true;
    }

    private TableEdit editOf(MySqlTable table) {
        return new TableEdit(table, statement, () -> effects.defaultCharset(table.schema()));
    }

    private void edit(TableName name, Consumer<TableEdit> clauses) {
        effects.find(name).ifPresent(table -> {
            TableEdit.Result result;
            try {
                TableEdit edit = editOf(table);
                clauses.accept(edit);
                result = edit.result();
            } catch (NotUnderstoodException e) {
                effects.notUnderstood(name, String.valueOf(e.getMessage()));
                return;
            }
            effects.altered(result);
        });
    }
}
