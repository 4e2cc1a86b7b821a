package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import java.sql.SQLException;

/** Advisory locks. They are shared, so that taking one never waits. */
record PgLocks(Link link) implements Locks {
    @Override
    public void take(long name) throws SQLException {
        link.strings("select pg_try_advisory_lock_shared(?)", name);
    }

    @Override
    public boolean free(long name) throws SQLException {
        String holders = """
                select 1 from pg_locks
                where locktype = 'advisory' and objsubid = 1 and classid::bigint = ? and objid::bigint = ?
                union all select 1 where pg_is_in_recovery()
                """;
        return link.strings(holders, name >>> 32, name & 0xffffffffL).isEmpty();
    }

    @Override
    public void release(long name) throws SQLException {
        link.strings("select pg_advisory_unlock_shared(?)", name);
    }
}
