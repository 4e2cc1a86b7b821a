package io.bactrian.catalog.jdbc;

import java.sql.SQLException;

/** Named locks that last as long as a connection. */
public interface Locks {
    /** Takes a lock, or goes without if another connection has it. */
    void take(long name) throws SQLException;

    boolean free(long name) throws SQLException;

    void release(long name) throws SQLException;
}
