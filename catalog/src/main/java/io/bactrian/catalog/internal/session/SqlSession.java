package io.bactrian.catalog.internal.session;

import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.sql.Connection;
import java.sql.SQLException;

/** A session that can also run statements which are not Bactrian's. */
public interface SqlSession extends Session {
    /** Work on a connection that it can neither commit, roll back nor close. */
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    /**
     * Runs work that writes to a table, in this session's transaction.
     *
     * @throws RefusalException if the target refuses it
     * @throws OutageException if its error is no verdict on a row
     */
    <T> T run(Table table, Work<T> work);

    /** A column's name as a statement spells it. */
    String quote(String column);
}
