package io.bactrian.sources.internal.oracle;

import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.relational.TableDefinitions;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reloads the tables whose rows a DDL statement has changed, since the log has no event for those rows. */
final class UnloggedDdl {
    private static final String NAME = "(\"[^\"]+\"|[\\p{L}\\w$#]+)";
    private static final Pattern PARTITION = Pattern.compile("(?i)\\b(drop|truncate|exchange)\\s+(sub)?partitions?\\b");
    private static final Pattern FILTERED = Pattern.compile("(?i)\\bincluding\\s+rows\\s+where\\b");
    private static final Pattern EXCHANGED =
            Pattern.compile("(?i)\\bwith\\s+table\\s+(?:" + NAME + "\\s*\\.\\s*)?" + NAME);
    private static final Pattern COLUMNS_DROPPED =
            Pattern.compile("(?i)\\b(?:drop|set\\s+unused)\\s*(?:column\\s+" + NAME + "|\\(([^)]*)\\))");
    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?\\*/|--[^\\n]*");

    private UnloggedDdl() {}

    /** {@code entity} is the table that the statement is about. {@code tables} looks into the catalog. */
    static void follow(String statement, String entity, Supplier<TableDefinitions> tables, Feed feed) {
        String ddl = COMMENT.matcher(statement).replaceAll(" ");
        if (PARTITION.matcher(ddl).find() || FILTERED.matcher(ddl).find()) {
            reload(feed, entity, "The source dropped, truncated, filtered or exchanged one of its partitions.");
            Matcher other = EXCHANGED.matcher(ddl);
            if (other.find()) {
                // A name without a schema is in that of the session, which the event does not tell.
                tables.get().all().stream()
                        .filter(table -> table.table().equals(stored(other.group(2)))
                                && (other.group(1) == null || table.schema().equals(stored(other.group(1)))))
                        .forEach(table -> reload(feed, table.entity(), "The source exchanged it with a partition."));
            }
        }
        Matcher dropped = COLUMNS_DROPPED.matcher(ddl);
        if (dropped.find() && feed.copy(entity) != null) {
            String names = dropped.group(1) != null ? dropped.group(1) : dropped.group(2);
            tables.get()
                    .find(entity)
                    .filter(table -> Pattern.compile(NAME)
                            .matcher(names)
                            .results()
                            .anyMatch(name -> table.shape().indexOf(stored(name.group())) >= 0))
                    .ifPresent(table -> reload(feed, entity, "A new column has taken the name of a dropped one."));
        }
    }

    private static String stored(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1) : name.toUpperCase(Locale.ROOT);
    }

    private static void reload(Feed feed, String entity, String reason) {
        if (feed.copy(entity) != null) {
            feed.reload(entity, reason + " Its log does not list the rows that this changed.");
        }
    }
}
