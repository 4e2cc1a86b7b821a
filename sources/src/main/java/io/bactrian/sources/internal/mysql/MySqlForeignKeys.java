package io.bactrian.sources.internal.mysql;

import io.bactrian.spi.ForeignKey.Action;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads the foreign keys that cascade. It takes them from SHOW CREATE TABLE, since MariaDB's information schema hides
 * their rules from a user who may only read.
 */
final class MySqlForeignKeys {
    private static final String CHILDREN = """
            select distinct table_schema, table_name from information_schema.key_column_usage
            where table_schema = ? and referenced_table_name is not null""";

    /** A foreign key between two entities, which need not be captured. */
    record Link(
            String child,
            List<String> childColumns,
            String parent,
            List<String> parentColumns,
            Action onDelete,
            Action onUpdate) {}

    private MySqlForeignKeys() {}

    /** Those of the tables in some databases, and in the databases of their parents. */
    static List<Link> cascading(MySqlSql sql, Collection<String> schemas) {
        Set<String> seen = new HashSet<>(schemas);
        Deque<String> waiting = new ArrayDeque<>(seen);
        List<Link> links = new ArrayList<>();
        while (!waiting.isEmpty()) {
            for (TableName child :
                    sql.query(CHILDREN, row -> new TableName(row.getString(1), row.getString(2)), waiting.pop())) {
                LoggedStatement create = new LoggedStatement(
                        sql.showCreateTable(child), child.schema(), 0, sql.isMariaDb(), false, true);
                SqlTokens tokens = create.tokens();
                while (!tokens.atEnd() && !tokens.at("(")) {
                    tokens.skip();
                }
                for (SqlTokens item : tokens.atEnd() ? List.<SqlTokens>of() : tokens.list()) {
                    if (item.skipPast("foreign key")) {
                        List<String> columns = columns(item);
                        item.skipPast("references");
                        TableName parent = create.table(item);
                        Link link = new Link(
                                child.entity(),
                                columns,
                                parent.entity(),
                                columns(item),
                                action(item, "on delete"),
                                action(item, "on update"));
                        if (link.onDelete != Action.REFUSE || link.onUpdate != Action.REFUSE) {
                            links.add(link);
                            if (seen.add(parent.schema())) {
                                waiting.add(parent.schema());
                            }
                        }
                    }
                }
            }
        }
        return links;
    }

    private static List<String> columns(SqlTokens tokens) {
        return tokens.list().stream().map(SqlTokens::name).toList();
    }

    private static Action action(SqlTokens rules, String event) {
        return rules.holds(event + " cascade")
                ? Action.CASCADE
                : rules.holds(event + " set null") ? Action.CLEAR : Action.REFUSE;
    }
}
