package io.bactrian.sources.internal.mysql;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which tables a statement may have written, where the binlog has its text and not its rows. It follows the names in
 * it through views, triggers, stored routines and cascading foreign keys, and errs on the side of too many.
 */
final class StatementReach {
    private static final String VIEWS = """
            select 'VIEW', table_schema, table_name, table_schema, view_definition from information_schema.views
            where table_schema <> 'sys'""";
    private static final String TRIGGERS = """
            select 'TRIGGER', event_object_schema, event_object_table, trigger_schema, action_statement
            from information_schema.triggers where trigger_schema <> 'sys'""";
    private static final String ROUTINES = """
            select 'ROUTINE', routine_schema, routine_name, routine_schema, routine_definition
            from information_schema.routines where routine_schema <> 'sys'""";
    private static final String CASCADES = """
            select 'TRIGGER', unique_constraint_schema, referenced_table_name, constraint_schema, table_name
            from information_schema.referential_constraints
            where update_rule in ('CASCADE', 'SET NULL') or delete_rule in ('CASCADE', 'SET NULL')""";

    /** Among the names that a later statement has changed, this stands for any view, trigger or routine. */
    private static final String ANY = "";

    /**
     * The outcome.
     *
     * @param unsure why the statement may have written any other table too, if it may
     */
    record Reach(Set<MySqlTable> written, Optional<String> unsure) {}

    /** What runs when a name is used: a view, a routine, or a table's trigger or cascade. {@code body} is empty if hidden. */
    private record Program(String kind, TableName name, String database, String body) {}

    private record Catalog(List<Program> programs, boolean complete, BinlogPosition readAt) {}

    private final MySqlConnector connector;
    private final MySqlSql sql;

    /** The last place up to the catalog's reading where a name was dropped, renamed or redefined. */
    private final Map<String, BinlogPosition> changed = new HashMap<>();

    private @Nullable Catalog catalog;

    StatementReach(MySqlConnector connector, MySqlSql sql) {
        this.connector = connector;
        this.sql = sql;
    }

    /** A statement that starts at this position has changed the catalog. */
    void catalogChanged(BinlogPosition position) {
        if (catalog != null && !catalog.readAt.isAfter(position)) {
            catalog = null;
        }
    }

    Reach of(LoggedStatement statement, BinlogPosition position, Collection<MySqlTable> captured) {
        Catalog known = catalogAt(position);
        Set<String> words = statement.words();
        Search search = new Search(known.programs, captured);
        Optional<TableName> only = target(statement).map(TableName::inLowerCase);
        search.names.addAll(only.map(name -> Set.of(name.name())).orElse(words));
        search.names.add(only.map(TableName::schema).orElse(statement.database().toLowerCase(Locale.ROOT)));
        only.ifPresent(name -> search.follow(name::equals, true));
        search.follow(name -> name.isNamed(statement.database(), words::contains), only.isEmpty());
        String unsure = null;
        if (!statement.whole()) {
            unsure = "It is too large to read.";
        } else if (only.filter(name -> name.schema().equals("mysql")).isPresent() && !search.hidden) {
            // The server's own tables cannot have triggers. Hosted services write their heartbeats there as statements.
            return new Reach(search.written, Optional.empty());
        } else if (search.hidden || !known.complete) {
            unsure = "The source's user cannot see which views, triggers and functions it has run. To let Bactrian"
                    + " tell, grant SELECT, SHOW VIEW and TRIGGER on *.*.";
        } else if (Stream.concat(Stream.of(ANY), search.names.stream())
                .map(changed::get)
                .anyMatch(place -> place != null && place.isAfter(position))) {
            unsure = "A table, view, trigger or function that it may have used was dropped or redefined since.";
        }
        return new Reach(search.written, Optional.ofNullable(unsure));
    }

    /** The one table that a statement writes itself, where its form allows no more. It only reads the others. */
    private static Optional<TableName> target(LoggedStatement statement) {
        try {
            SqlTokens head = statement.tokens(LoggedStatement.HEAD_TOKENS);
            if (head.accept("insert", "replace")) {
                head.accept("low_priority", "high_priority", "delayed");
                head.accept("ignore");
                head.accept("into");
                return Optional.of(statement.table(head));
            } else if (head.accept("update", "delete from") && !head.at("low_priority", "ignore")) {
                return Optional.of(statement.table(head)).filter(name -> head.atEnd() || head.at("set", "where"));
            }
        } catch (SqlTokens.NotUnderstoodException otherForm) {
            return Optional.empty();
        }
        return Optional.empty();
    }

    private static final class Search {
        final Set<MySqlTable> written = new HashSet<>();
        final Set<String> names = new HashSet<>();
        boolean hidden;

        private final List<Program> programs;
        private final Collection<MySqlTable> captured;
        private final Set<Map.Entry<Program, Boolean>> seen = new HashSet<>();

        Search(List<Program> programs, Collection<MySqlTable> captured) {
            this.programs = programs;
            this.captured = captured;
        }

        /** {@code writes} is false for names that are only read, which may still call a function that writes. */
        void follow(Predicate<TableName> used, boolean writes) {
            if (writes) {
                captured.stream()
                        .filter(table -> used.test(table.tableName().inLowerCase()))
                        .forEach(written::add);
            }
            for (Program program : programs) {
                boolean runs = (writes || !program.kind.equals("TRIGGER")) && used.test(program.name);
                if (runs && seen.add(Map.entry(program, writes))) {
                    hidden |= program.body.isEmpty();
                    names.addAll(List.of(program.body.split("[^\\p{L}\\p{N}_$]+", -1)));
                    follow(
                            name -> name.isNamed(program.database, word -> holds(program.body, word)),
                            writes || program.kind.equals("ROUTINE"));
                }
            }
        }

        /** By the bare text, since the catalog shows a body's literals without their escapes. */
        private static boolean holds(String body, String name) {
            return Stream.of(name, name.replace("`", "``"))
                    .anyMatch(word -> body.contains(word)
                            && Pattern.compile("(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
                                    .matcher(body)
                                    .find());
        }
    }

    /** The catalog is today's, so the binlog up to today is searched for what has left it since the position. */
    private Catalog catalogAt(BinlogPosition position) {
        if (catalog == null) {
            List<Program> programs = Stream.of(VIEWS, TRIGGERS, ROUTINES, CASCADES)
                    .flatMap(query -> sql
                            .query(
                                    query,
                                    row -> new Program(
                                            row.getString(1),
                                            new TableName(row.getString(2), row.getString(3)).inLowerCase(),
                                            row.getString(4).toLowerCase(Locale.ROOT),
                                            Objects.toString(row.getString(5), "")
                                                    .toLowerCase(Locale.ROOT)))
                            .stream())
                    .toList();
            BinlogPosition present = BinlogPosition.present(sql);
            changed.clear();
            StatementsAhead.read(connector, sql, position, present, this::note);
            catalog = new Catalog(programs, MySqlSettings.seesAllPrograms(sql), present);
        }
        return catalog;
    }

    private void note(LoggedStatement statement, BinlogPosition end) {
        SqlTokens head = statement.tokens(LoggedStatement.HEAD_TOKENS);
        if (head.at("create") && !head.at("create or replace")) {
            return;
        } else if (statement.kind() == LoggedStatement.Kind.PROGRAMS) {
            changed.put(ANY, end);
        } else if (!head.at("truncate", "alter") || head.holds("rename", "drop foreign key", "drop constraint")) {
            statement.words().forEach(word -> changed.put(word, end));
        }
    }
}
