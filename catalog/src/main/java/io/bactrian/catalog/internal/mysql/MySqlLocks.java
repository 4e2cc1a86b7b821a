package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import java.sql.SQLException;

/** User-level locks, whose names are the whole server's. */
public record MySqlLocks(Link link) implements Locks {
    @Override
    public void take(long name) throws SQLException {
        link.strings("select get_lock(?, 0)", text(name));
    }

    @Override
    public boolean free(long name) throws SQLException {
        return link.strings("select is_free_lock(?)", text(name)).contains("1");
    }

    @Override
    public void release(long name) throws SQLException {
        link.strings("select release_lock(?)", text(name));
    }

    private static String text(long name) {
        return "bactrian_" + Long.toHexString(name);
    }
}
