package io.bactrian.sources.internal.mysql;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The place that the option {@code startPosition} names: FILE:OFFSET, or the set of GTIDs that a dump already holds. */
final class StartPosition {
    private static final Pattern PLACE = Pattern.compile("(.+\\.\\d+):(\\d{1,10})");
    private static final Pattern MYSQL_GTIDS =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(:\\d{1,18}(-\\d{1,18})?)++");
    private static final Pattern MARIADB_GTID = Pattern.compile("\\d{1,10}-\\d{1,10}-\\d{1,18}");
    private static final String[] KEEP_COLUMNS =
            ("add index,add key,add fulltext,add spatial,add foreign key,drop index,"
                            + "drop key,drop foreign key,add partition,algorithm,lock,force,alter,enable keys,disable keys")
                    .split(",", -1);
    private static final String ANEW = " Make a new dump, or remove startPosition to copy the tables.";

    private final MySqlConnector connector;
    private final MySqlSql sql;
    private final String text;

    StartPosition(MySqlConnector connector, MySqlSql sql, String text) {
        this.connector = connector;
        this.sql = sql;
        this.text = text.strip();
    }

    /** Finds it in the binlog, or refuses it. It writes nothing. */
    BinlogPosition locate() {
        Matcher place = PLACE.matcher(text);
        if (place.matches()) {
            return inFile(place.group(1), Long.parseLong(place.group(2)));
        }
        String gtids = text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
        if (Stream.of(gtids.split(",", -1))
                .allMatch((sql.isMariaDb() ? MARIADB_GTID : MYSQL_GTIDS).asMatchPredicate())) {
            return after(gtids);
        }
        throw refusal("is no position of " + connector.place() + ". Give FILE:OFFSET, such as binlog.000042:157, or "
                + (sql.isMariaDb()
                        ? "GTIDs, such as 0-1-1200."
                        : "a GTID set without tags, such as the dump's gtid_purged."));
    }

    private BinlogPosition inFile(String file, long offset) {
        Map<String, Long> files = sql.binlogFiles();
        Long size = files.get(file);
        if (size == null) {
            throw refusal("names a file that " + connector.place() + " does not have, or has purged. Its oldest is "
                    + files.keySet().iterator().next() + "." + ANEW);
        } else if (offset > size) {
            throw refusal("lies past the end of that file, which has " + size
                    + " bytes. Check that the dump is from this server.");
        }
        return new BinlogIdentity(connector, sql)
                .walkTo(new BinlogPosition(file, offset, BinlogPosition.serverOf(sql), "", Gtids.UNKNOWN, 0))
                .orElseThrow(() -> refusal("is not between two transactions. Take it from the dump"
                        + " (--source-data, on MariaDB --master-data), and check that the dump is from this server."));
    }

    private BinlogPosition after(String gtids) {
        if (!sql.isMariaDb() && !sql.test("select @@global.gtid_mode = 'ON'")) {
            throw refusal(
                    "is a GTID set, and " + connector.place() + " has no gtid_mode=ON. Give FILE:OFFSET instead.");
        }
        String normal = sql.isMariaDb()
                ? Gtids.parse(gtids, true).text()
                : Gtids.normalize(sql.value("select gtid_subtract(?, '')", gtids));
        return GtidPosition.find(connector, sql, normal, UnaryOperator.identity())
                .orElseThrow(() -> refusal("is not in the binlog of " + connector.place()
                        + ", which has no place after exactly those transactions. It has purged later ones, or lacks some."
                        + ANEW));
    }

    private ConfigurationException refusal(String cause) {
        return new ConfigurationException("startPosition=" + text + " " + cause);
    }

    /**
     * Stores the tables' definitions at the position, and returns it. Only today's are known. A table whose columns have
     * changed since gets none, and is reloaded.
     */
    BinlogPosition begin(Feed feed) {
        BinlogPosition start = locate();
        DebeziumOptions options = connector.options();
        Map<String, MySqlCatalog.Entry> catalog = new MySqlCatalog(sql, options).tables();
        List<MySqlTable> today =
                catalog.values().stream().map(MySqlCatalog.Entry::table).toList();
        Set<MySqlTable> changed = new HashSet<>();
        StatementsAhead.read(connector, sql, start, BinlogPosition.present(sql), (statement, end) -> {
            if (reshapes(statement)) {
                Set<String> words = statement.words();
                boolean database =
                        statement.tokens().holds("drop database", "drop schema", "replace database", "replace schema");
                today.stream()
                        .filter(table -> database
                                ? words.contains(table.tableName().inLowerCase().schema())
                                : table.tableName().isNamed(statement.database(), words::contains))
                        .forEach(changed::add);
            }
        });
        List<MySqlTable> known = new ArrayList<>();
        for (MySqlTable table : today) {
            if (!changed.contains(table)) {
                known.add(table);
            } else if (feed.copy(table.entity()) != null) {
                feed.reload(
                        table.entity(),
                        "Its table was altered or replaced after startPosition, so its columns there are not known.");
            }
        }
        return start.with(new SchemaHistory(feed).add(new SchemaHistory.Version("", known, List.of())), start.gtids());
    }

    /** Whether a statement may have changed columns, by its words alone. Indexes, options and new tables do not count. */
    private static boolean reshapes(LoggedStatement statement) {
        SqlTokens tokens = statement.tokens();
        if (statement.kind() != LoggedStatement.Kind.TABLES || tokens.at("truncate", "repair", "drop index")) {
            return false;
        } else if (tokens.at("create")) {
            return tokens.at("create or replace");
        } else if (!tokens.accept("alter table")) {
            return true;
        }
        statement.table(tokens);
        return !tokens.items().stream().allMatch(clause -> clause.at(KEEP_COLUMNS));
    }
}
