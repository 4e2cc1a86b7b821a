package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Tuning;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The settings of a session on PostgreSQL. */
public final class PgSettings {
    /** Each setting's new value, which may depend on the old one. */
    private static final String SET = """
            select name, setting, set_config(name, case name
                when 'synchronous_commit' then case setting when 'off' then 'on' else setting end
                when 'idle_in_transaction_session_timeout' then '60000'
                when 'idle_session_timeout' then '0'
                when 'TimeZone' then 'UTC'
                when 'IntervalStyle' then 'postgres'
                else '3' end, false)
            from (select name, current_setting(name, true) as setting
                  from unnest(array['synchronous_commit', 'idle_in_transaction_session_timeout', 'idle_session_timeout',
                                    'TimeZone', 'IntervalStyle', 'extra_float_digits']) name offset 0) old
            where setting is not null
            union all select 'encoding', current_setting('server_encoding'), ''
            union all select 'pid', pg_backend_pid()::text, ''
            """;

    private PgSettings() {}

    public static Tuning tune(Link link) throws SQLException {
        Map<String, String> old = new LinkedHashMap<>();
        link.query(SET, row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(each -> old.put(each.getKey(), each.getValue()));
        boolean unicode = "UTF8".equals(old.remove("encoding"));
        String pid = old.remove("pid");
        String blockers = "select concat('process ', pid, ' (', concat_ws(', ', 'user ' || usename,"
                + " nullif(application_name, ''), state), ')') from pg_stat_activity where pid = any(pg_blocking_pids("
                + pid + "))";
        String working = "select 1 from pg_stat_activity where pid = " + pid
                + " and state not like 'idle%' and wait_event_type is distinct from 'Client'";
        String restore = "select " + String.join(", ", Collections.nCopies(old.size(), "set_config(?, ?, false)"));
        Object[] values = old.entrySet().stream()
                .flatMap(each -> Stream.of(each.getKey(), each.getValue()))
                .toArray();
        return new Tuning(() -> link.strings(restore, values), unicode, 256L << 20, working, false, () -> {}, blockers);
    }
}
