package io.bactrian.catalog.internal.connection;

import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Syntax.Savepoints;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.OutageException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session's connection and its transaction. Every call is watched, and its errors are translated. */
public final class SessionConnection {
    private static final Logger LOG = LoggerFactory.getLogger(SessionConnection.class);
    private static final String SAVEPOINT = "bactrian";

    private final String target;
    private final Dialect dialect;
    private final BorrowedConnection lease;
    private final Settings settings;
    private final Link link;
    private final Rows rows;
    private final ErrorTranslator faults;
    private final Watchdog watchdog;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Long> heldLocks = new HashSet<>();
    private @Nullable Savepoint savepoint;
    private @Nullable String scope;
    private Mark mark = Mark.START;
    private boolean active;
    private boolean failed;
    private volatile boolean closed;

    /** Work that has a result. */
    public interface Call<T> {
        T run() throws SQLException;
    }

    /** When the connection has the dialect's settings. */
    public enum Settings {
        TUNED,
        TUNED_FOR_ROWS,
        AS_FOUND
    }

    /** Where {@link #rollbackToSavepoint} goes. A mark at the start of a transaction costs no round trip. */
    private enum Mark {
        START,
        SAVEPOINT
    }

    public SessionConnection(
            String target,
            Dialect dialect,
            BorrowedConnection lease,
            DataSource dataSource,
            Duration interval,
            Settings settings)
            throws SQLException {
        this.target = target;
        this.dialect = dialect;
        this.lease = lease;
        this.settings = settings;
        link = settings == Settings.TUNED
                ? Link.tuned(lease.connection(), dialect)
                : Link.asFound(lease.connection(), dialect);
        rows = dialect.rows(link);
        faults = new ErrorTranslator(target, dialect.errors(), rows);
        if (dialect.entry().transactions()) {
            lease.beginTransactions();
        }
        watchdog = new Watchdog(link, dataSource, interval, lock::isLocked, this::ping);
    }

    public String target() {
        return target;
    }

    public Dialect dialect() {
        return dialect;
    }

    public Link link() {
        return link;
    }

    public Rows rows() {
        return rows;
    }

    public ErrorTranslator faults() {
        return faults;
    }

    /** Who holds the lock that the call under way waits for, if the server tells. Any thread may ask. */
    public Optional<String> blocker() {
        return watchdog.blocker();
    }

    /** The locks that {@link #close} releases. */
    public Set<Long> heldLocks() {
        return heldLocks;
    }

    /** What tells this database and schema from the others on the server. */
    public String scope() throws SQLException {
        if (scope == null) {
            scope = Digests.hex(
                    8,
                    String.valueOf(link.connection().getCatalog()),
                    dialect.describer().defaultSchema(link));
        }
        return scope;
    }

    public <T> T call(Call<T> work) {
        return call(work, error -> faults.translate(error, null));
    }

    /** Work on rows, which needs the dialect's settings even on a connection that otherwise keeps its own. */
    public <T> Call<T> tuned(Call<T> work) {
        if (settings != Settings.TUNED_FOR_ROWS) {
            return work;
        }
        return () -> {
            Link.Action restore = dialect.tune(link).restore();
            T result;
            try {
                result = work.run();
            } catch (SQLException | RuntimeException e) {
                try {
                    restore.run();
                } catch (SQLException failedTransaction) {
                    LOG.trace("The rollback puts the settings back", failedTransaction);
                }
                throw e;
            }
            restore.run();
            return result;
        };
    }

    /** Runs work that is no part of the caller's transaction, and leaves none open unless one was. */
    public <T> T aside(Call<T> work) {
        boolean inTransaction = active;
        try {
            return call(work);
        } finally {
            if (!inTransaction && !broken()) {
                rollback();
            }
        }
    }

    public void run(Link.Action work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    public <T> T call(Call<T> work, Function<SQLException, RuntimeException> translation) {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("The session on \"" + target + "\" is closed");
            }
            link.advance();
            active = true;
            return work.run();
        } catch (SQLException e) {
            failed = true;
            if (watchdog.barked()) {
                throw new OutageException("\"" + target + "\" has stopped answering", e);
            }
            throw broken() ? faults.outage(e) : translation.apply(e);
        } finally {
            lock.unlock();
        }
    }

    public void savepoint() {
        if (!active) {
            return;
        }
        run(() -> {
            if (link.syntax().savepoints() == Savepoints.NESTED) {
                link.execute((mark == Mark.SAVEPOINT ? "release savepoint " + SAVEPOINT + "; " : "") + "savepoint "
                        + SAVEPOINT);
            } else {
                savepoint = link.connection().setSavepoint(SAVEPOINT);
            }
            mark = Mark.SAVEPOINT;
        });
    }

    /** Goes back to the savepoint; without one, to the start. */
    public void undo() throws SQLException {
        if (mark == Mark.START) {
            link.connection().rollback();
        } else if (savepoint == null) {
            link.execute("rollback to savepoint " + SAVEPOINT);
        } else {
            link.connection().rollback(savepoint);
        }
    }

    public void rollbackToSavepoint() {
        run(() -> {
            undo();
            failed = false;
            active = mark == Mark.SAVEPOINT;
        });
    }

    /** Ends the transaction, whether or not {@code how} succeeds. */
    void end(Link.Action how, Function<SQLException, RuntimeException> translation) {
        call(
                () -> {
                    try {
                        how.run();
                        failed = false;
                        return true;
                    } finally {
                        active = false;
                        mark = Mark.START;
                        savepoint = null;
                    }
                },
                translation);
    }

    /** Commits by {@code how}. A server would turn the commit of a failed transaction into a silent rollback. */
    public void commit(Link.Action how) {
        if (failed) {
            throw new IllegalStateException("A transaction that has failed must be rolled back");
        }
        try {
            end(how, error -> faults.translate(error, null));
        } catch (OutageException e) {
            throw new CommitUnknownException("The outcome of a commit is unknown: " + e.getMessage(), e.getCause());
        }
    }

    public void commit() {
        commit(() -> {
            if (dialect.entry().transactions()) {
                link.connection().commit();
                dialect.afterCommit(link);
            }
            link.undoLog().forget();
        });
    }

    public void rollback() {
        if (active || failed) {
            rollback(() -> {
                if (dialect.entry().transactions()) {
                    link.connection().rollback();
                }
                link.undoLog().undo();
            });
        }
    }

    public void rollback(Link.Action how) {
        end(how, faults::outage);
    }

    /** Gives the connection back after {@code rollback}, or discards it if that cannot be done. */
    public void close(Runnable rollback) {
        if (closed) {
            return;
        }
        try {
            rollback.run();
            run(() -> lease.giveBack(this::restore));
        } catch (RuntimeException e) {
            LOG.debug("Cannot leave a connection to \"{}\" as it was found", target, e);
            BorrowedConnection.discard(link.connection());
        } finally {
            closed = true;
            watchdog.close();
        }
    }

    private void restore() throws SQLException {
        for (long name : heldLocks) {
            dialect.locks(link).orElseThrow().release(name);
        }
        link.tuning().restore().run();
    }

    private boolean broken() {
        try {
            return link.connection().isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Keeps a connection that has no transaction from being ended as idle. */
    private void ping() {
        if (lock.tryLock()) {
            try {
                if (!active && !closed && !link.connection().isValid((int) Watchdog.INTERVAL.toSeconds())) {
                    LOG.debug("An idle connection to \"{}\" is lost", target);
                }
            } catch (SQLException e) {
                LOG.debug("Cannot ping \"{}\"", target, e);
            } finally {
                lock.unlock();
            }
        }
    }
}
