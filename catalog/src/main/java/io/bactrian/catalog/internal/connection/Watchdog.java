package io.bactrian.catalog.internal.connection;

import io.bactrian.catalog.jdbc.Link;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Breaks a connection whose call will never be answered.
 *
 * <p>A timeout would also break a long statement, again and again. So while a call does not get on, the server is asked
 * over another connection whether it is still at work on it.
 */
public final class Watchdog implements AutoCloseable {
    public static final Duration INTERVAL = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    /** Looks in a row at which the server must be out of reach. One at which it is idle counts as several. */
    private static final int MAX_DOUBT = 12;

    private static final int IDLE_DOUBT = 4;
    /** Looks in a row at which nothing can be learnt. */
    private static final int MAX_UNKNOWN = 360;

    private static final ThreadFactory DAEMONS = work -> {
        Thread thread = new Thread(work, "bactrian-watchdog");
        thread.setDaemon(true);
        return thread;
    };
    private static final ScheduledThreadPoolExecutor TIMER = timer();
    private static final ExecutorService WORKERS = Executors.newCachedThreadPool(DAEMONS);

    private final Link link;
    private final DataSource dataSource;
    private final BooleanSupplier busy;
    private final Runnable whenIdle;
    private final ScheduledFuture<?> schedule;
    private @Nullable CompletableFuture<Finding> probe;
    private long seen = -1;
    private int doubt;
    private int unknown;
    private volatile boolean barked;

    private enum Finding {
        WORKING,
        IDLE,
        UNREACHABLE,
        UNKNOWN
    }

    Watchdog(Link link, DataSource dataSource, Duration interval, BooleanSupplier busy, Runnable whenIdle) {
        this.link = link;
        this.dataSource = dataSource;
        this.busy = busy;
        this.whenIdle = whenIdle;
        schedule = TIMER.scheduleWithFixedDelay(
                this::look, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Whether it broke the connection. */
    boolean barked() {
        return barked;
    }

    @Override
    public void close() {
        schedule.cancel(false);
    }

    /** Asks over another connection who this one waits for. */
    Optional<String> blocker() {
        String query = link.tuning().blockers();
        if (query.isEmpty()) {
            return Optional.empty();
        }
        try (Connection other = dataSource.getConnection();
                Statement statement = other.createStatement()) {
            statement.setQueryTimeout((int) INTERVAL.toSeconds());
            try (ResultSet result = statement.executeQuery(query)) {
                return result.next() ? Optional.ofNullable(result.getString(1)) : Optional.empty();
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Cannot ask the target who holds a lock", e);
            return Optional.empty();
        }
    }

    private void look() {
        long progress = link.progress();
        boolean calling = busy.getAsBoolean();
        if (progress != seen || !calling) {
            seen = progress;
            doubt = 0;
            unknown = 0;
            probe = null;
            if (!calling && link.tuning().needsPing()) {
                WORKERS.execute(whenIdle);
            }
            return;
        }
        Finding finding = probe == null ? Finding.UNKNOWN : probe.getNow(Finding.UNREACHABLE);
        doubt = switch (finding) {
            case WORKING, UNKNOWN -> 0;
            case IDLE -> doubt + IDLE_DOUBT;
            case UNREACHABLE -> doubt + 1;
        };
        unknown = finding == Finding.WORKING ? 0 : unknown + 1;
        if (doubt >= MAX_DOUBT || unknown >= MAX_UNKNOWN) {
            barked = true;
            close();
            WORKERS.execute(this::abort);
        } else if (probe == null || probe.isDone()) {
            probe = CompletableFuture.supplyAsync(this::ask, WORKERS);
        }
    }

    private void abort() {
        try {
            link.tuning().sever().run();
        } catch (SQLException e) {
            LOG.debug("Cannot close a connection's socket", e);
        }
        BorrowedConnection.abort(link.connection());
    }

    private Finding ask() {
        String query = link.tuning().working();
        try (Connection other = dataSource.getConnection();
                Statement statement = other.createStatement()) {
            if (query.isEmpty()) {
                return other.isValid((int) INTERVAL.toSeconds()) ? Finding.UNKNOWN : Finding.UNREACHABLE;
            }
            try (ResultSet result = statement.executeQuery(query)) {
                return result.next() ? Finding.WORKING : Finding.IDLE;
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Cannot ask the target about a slow call", e);
            boolean poolIsEmpty = e instanceof SQLTransientConnectionException && e.getCause() == null;
            boolean answered = e instanceof SQLException sql
                    && sql.getSQLState() != null
                    && !sql.getSQLState().startsWith("08");
            return poolIsEmpty || answered ? Finding.UNKNOWN : Finding.UNREACHABLE;
        }
    }

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, DAEMONS);
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(1, TimeUnit.MINUTES);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }
}
