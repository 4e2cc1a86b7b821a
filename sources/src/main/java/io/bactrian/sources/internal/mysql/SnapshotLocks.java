package io.bactrian.sources.internal.mysql;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.mysql.MySqlConnector.Locking;
import io.bactrian.spi.OutageException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.stream.Collectors;

/** The locks that hold tables still while a snapshot begins. Waiting for one blocks the application's writes too. */
final class SnapshotLocks {
    private static final int LOCK_TIMEOUT = 1205;
    private static final String GLOBAL = "flush tables with read lock";

    private final MySqlConnector connector;
    private final MySqlSql guard;

    SnapshotLocks(MySqlConnector connector, MySqlSql guard) {
        this.connector = connector;
        this.guard = guard;
    }

    /**
     * Takes the mode's lock. A later snapshot of one table locks only that, which waits for no query. Any other takes the
     * global lock: locking several tables can deadlock with a transaction of the application, which the server then rolls
     * back. Each serves where the user may not take the other, as on hosted servers.
     *
     * @return whether writes to these tables are blocked now
     */
    boolean take(Collection<MySqlCatalog.Entry> tables, boolean first) {
        if (connector.locking == Locking.NONE) {
            return false;
        }
        boolean percona = connector.locking != Locking.MINIMAL && connector.locking != Locking.EXTENDED;
        String own = statement(
                tables.stream().filter(MySqlCatalog.Entry::transactional).toList());
        try {
            if (percona) {
                guard.execute("lock tables for backup");
            } else {
                boolean global = first || tables.size() > 1;
                either(global ? GLOBAL : own, global ? own : GLOBAL);
            }
            return !percona;
        } catch (OutageException e) {
            if (!(e.getCause() instanceof SQLException cause) || cause.getErrorCode() != LOCK_TIMEOUT) {
                throw e;
            } else if (first) {
                // Another attempt would block the application again.
                throw new ConfigurationException(
                        "The snapshot's lock on " + connector.place() + " was not granted within"
                                + " snapshotLockTimeoutMs, since a long statement or transaction is running there. Start the pipeline again"
                                + " once that has ended, or set snapshotLockingMode to none.",
                        e);
            } else if (!guard.isMariaDb()
                    && tables.stream().anyMatch(entry -> entry.table().key().isEmpty())) {
                throw e;
            }
            return false; // the rows' keys will tell the snapshot's place
        }
    }

    private void either(String preferred, String otherwise) {
        try {
            guard.execute(preferred);
        } catch (ConfigurationException denied) {
            guard.execute(otherwise);
        }
    }

    /** The statement that locks those of these tables that can be read. */
    static String statement(Collection<MySqlCatalog.Entry> tables) {
        String list = tables.stream()
                .filter(MySqlCatalog.Entry::readable)
                .map(table -> table.table().quoted() + " read")
                .collect(Collectors.joining(", "));
        return list.isEmpty() ? "do 0" : "lock tables " + list;
    }
}
