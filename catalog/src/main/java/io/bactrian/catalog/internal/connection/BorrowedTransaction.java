package io.bactrian.catalog.internal.connection;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A view of a connection whose transaction is somebody else's. What looks like one transaction through it is a
 * savepoint of that one. It is good for a single commit.
 */
public final class BorrowedTransaction implements InvocationHandler {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedTransaction.class);

    private final Connection host;
    private final Thread owner = Thread.currentThread();
    private boolean marks;
    private boolean autoCommit;
    private @Nullable Savepoint start;

    private BorrowedTransaction(Connection host, boolean marks) {
        this.host = host;
        this.marks = marks;
    }

    public static BorrowedTransaction of(Connection host) {
        return new BorrowedTransaction(host, true);
    }

    /** A view through which a transaction cannot be begun or ended at all. */
    public static Connection shield(Connection host) {
        return new BorrowedTransaction(host, false).connection();
    }

    public Connection connection() {
        return (Connection) Proxy.newProxyInstance(
                BorrowedTransaction.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
    }

    /** Whether a rollback takes anything back. A distributed transaction may forbid savepoints. */
    public boolean canUndo() {
        return marks;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        switch (method.getName() + (arguments == null ? "()" : "")) {
            case "getAutoCommit()" -> {
                return autoCommit;
            }
            case "getTransactionIsolation()" -> {
                return Connection.TRANSACTION_READ_COMMITTED; // so that nobody tries to change it
            }
            case "setAutoCommit" -> {
                autoCommit = marks && arguments != null && Boolean.TRUE.equals(arguments[0]);
                if (autoCommit) {
                    release();
                } else {
                    begin();
                }
            }
            case "commit()" -> release();
            case "rollback()" -> {
                if (start != null) {
                    host.rollback(start);
                    // HSQLDB's driver goes back to a savepoint only once.
                    release();
                    begin();
                }
            }
            case "close()", "setTransactionIsolation" -> LOG.trace("{} is left to the host", method.getName());
            default -> {
                // Only the watchdog may break the connection, and it has a thread of its own.
                boolean spared = method.getName().equals("abort") && owner.equals(Thread.currentThread());
                try {
                    return spared ? null : method.invoke(host, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            }
        }
        return null;
    }

    private void begin() {
        try {
            if (marks && start == null) {
                start = host.setSavepoint();
            }
        } catch (SQLException e) {
            LOG.debug("The route's transaction takes no savepoint", e);
            marks = false;
        }
    }

    private void release() {
        try {
            if (start != null) {
                host.releaseSavepoint(start);
            }
        } catch (SQLException e) {
            LOG.trace("The driver keeps a savepoint until its transaction ends", e);
        }
        start = null;
    }
}
