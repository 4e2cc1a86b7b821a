package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.mysql.SqlScanner.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A statement in the binlog.
 *
 * @param database the session's default one
 * @param mode the bits of its {@code sql_mode}
 * @param temporary whether it has used a temporary table, which may hide a captured one of the same name
 * @param whole false if it is too large for the heap, so that this is only its beginning
 */
record LoggedStatement(String sql, String database, long mode, boolean mariaDb, boolean temporary, boolean whole) {
    static final long REAL_AS_FLOAT = 1;
    static final long STRICT = 3L << 21;

    /** Enough to tell the kind, after SET STATEMENT and a definer. */
    static final int HEAD_TOKENS = 200;

    enum Kind {
        /** It makes, changes, empties or drops tables. */
        TABLES,
        /** It makes, changes or drops a view, a trigger or a routine, or the defaults of a database. */
        PROGRAMS,
        /** It changes no row of a user's table: accounts, statistics and the like. */
        HARMLESS,
        /** Anything else may write rows, which the binlog then does not list. */
        ROWS
    }

    Kind kind() {
        try {
            return kind(tokens(HEAD_TOKENS));
        } catch (SqlTokens.NotUnderstoodException endlessPrefix) {
            return Kind.ROWS;
        }
    }

    private Kind kind(SqlTokens head) {
        if (head.accept("create", "alter", "drop", "rename")) {
            head.accept("or replace");
            while (head.at("online", "offline", "ignore", "unique", "fulltext", "spatial", "vector")) {
                head.skip();
            }
            if (head.at("temporary")) {
                // Filling a temporary table may call a function that writes.
                return words().contains("select") ? Kind.ROWS : Kind.HARMLESS;
            } else if (head.at("table", "tables", "index", "database", "schema", "sequence")) {
                return Kind.TABLES;
            }
            return head.at("user", "role", "tablespace", "undo", "logfile", "server", "instance", "resource")
                    ? Kind.HARMLESS
                    : Kind.PROGRAMS;
        } else if (head.at("truncate", "repair")) {
            return Kind.TABLES;
        }
        return head.atEnd()
                        || head.at("grant", "revoke", "flush", "analyze table", "analyze tables", "optimize")
                        || head.at("set password", "set default role", "install", "uninstall", "release", "xa")
                ? Kind.HARMLESS
                : Kind.ROWS;
    }

    SqlTokens tokens() {
        return tokens(Integer.MAX_VALUE);
    }

    /** The first tokens, after MariaDB's {@code SET STATEMENT ... FOR}. */
    SqlTokens tokens(int most) {
        SqlScanner scanner = new SqlScanner(sql, mode, mariaDb);
        List<Token> list = new ArrayList<>();
        for (Token token = scanner.next(); token != null && list.size() < most; token = scanner.next()) {
            list.add(token);
        }
        if (!list.isEmpty() && list.get(list.size() - 1).keyword().equals(";")) {
            list.remove(list.size() - 1);
        }
        SqlTokens tokens = new SqlTokens(list);
        while (tokens.accept("set statement")) {
            if (!tokens.skipPast("for")) {
                throw tokens.unknown();
            }
        }
        return tokens;
    }

    /** Its keywords and names, in lower case. */
    Set<String> words() {
        SqlScanner scanner = new SqlScanner(sql, mode, mariaDb);
        Set<String> words = new HashSet<>();
        for (Token token = scanner.next(); token != null; token = scanner.next()) {
            boolean number =
                    token.kind() == SqlScanner.Kind.WORD && token.text().chars().allMatch(Character::isDigit);
            if (token.isName() && !number) {
                words.add(token.text().toLowerCase(Locale.ROOT));
            }
        }
        return words;
    }

    /** Whether the server would have refused it rather than change a value to make it fit. */
    boolean strict() {
        return (mode & STRICT) != 0 && !words().contains("sql_mode");
    }

    /** Reads a table's name at the cursor. */
    TableName table(SqlTokens tokens) {
        List<String> path = tokens.path();
        return new TableName(path.size() > 1 ? path.get(0) : database, path.get(path.size() - 1));
    }
}
