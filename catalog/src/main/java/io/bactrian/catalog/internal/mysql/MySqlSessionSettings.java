package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Tuning;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The settings of a session on MySQL and its relatives. */
public final class MySqlSessionSettings {
    private MySqlSessionSettings() {}

    /**
     * Makes a session strict, and puts it at UTC.
     *
     * @param numbers the product's own settings
     * @param needsPing see {@link Tuning#needsPing}
     */
    public static Tuning tune(Link link, Map<String, String> numbers, boolean needsPing) throws SQLException {
        Map<String, String> wanted = new TreeMap<>(numbers);
        wanted.putAll(Map.of("foreign_key_checks", "1", "unique_checks", "1", "sql_safe_updates", "0"));
        List<String> names = List.copyOf(wanted.keySet());
        String query = "select @@sql_mode, @@time_zone, @@max_allowed_packet, connection_id()"
                + names.stream().map(name -> ", @@" + name).collect(Collectors.joining());
        List<String> old =
                link.query(query, row -> strings(row, 4 + names.size())).get(0);

        // The drivers quote values by the mode that they found.
        String quoting = old.get(0).contains("NO_BACKSLASH_ESCAPES") ? ",NO_BACKSLASH_ESCAPES" : "";
        link.execute(set(
                "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION" + quoting,
                "+00:00",
                names,
                List.copyOf(wanted.values())));
        String restore = set(old.get(0), old.get(1), names, old.subList(4, old.size()));
        String working = "select 1 from information_schema.processlist where id = " + old.get(3)
                + " and command <> 'Sleep' and coalesce(state, '') not regexp ' (net|client)$'";
        return new Tuning(
                () -> link.execute(restore),
                true,
                Long.parseLong(old.get(2)),
                working,
                needsPing,
                () -> MySqlDriver.sever(link.connection()),
                "select concat('connection ', blocking_pid, ', which has a lock on ', locked_table)"
                        + " from sys.innodb_lock_waits where waiting_pid = " + old.get(3));
    }

    private static String set(String mode, String zone, List<String> names, List<String> values) {
        StringBuilder set = new StringBuilder("set session sql_mode = '" + mode + "', time_zone = '" + zone + "'");
        for (int i = 0; i < names.size(); i++) {
            set.append(", ").append(names.get(i)).append(" = ").append(values.get(i));
        }
        return set.toString();
    }

    private static List<String> strings(ResultSet row, int count) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            values.add(row.getString(i));
        }
        return values;
    }
}
