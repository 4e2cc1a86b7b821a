package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a table off the publication once being on it makes the application's own updates fail. The pipeline does that between
 * its writes. This steps in while the pipeline is busy with a snapshot, or waits for its target.
 */
final class PublicationGuard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PublicationGuard.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final PostgresConnector connector;
    private final ScheduledExecutorService timer;
    private volatile long lastLook = System.nanoTime();

    private volatile @Nullable PostgresConnection sql;
    private @Nullable PostgresCatalog catalog;

    @SuppressWarnings("FutureReturnValueIgnored") // the task logs its own failures
    PublicationGuard(PostgresConnector connector) {
        this.connector = connector;
        String name = Thread.currentThread().getName() + "-publication";
        this.timer = Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
        timer.scheduleWithFixedDelay(this::watch, PATIENCE.toMillis(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The pipeline has just seen to the publication itself. */
    void looked() {
        lastLook = System.nanoTime();
    }

    private void watch() {
        boolean needed = System.nanoTime() - lastLook > PATIENCE.toNanos();
        try {
            if (needed) {
                withdraw();
            }
        } catch (OutageException | ConfigurationException e) {
            LOG.debug("Cannot look at the publication", e);
            needed = false;
        }
        if (!needed || timer.isShutdown()) {
            Optional.ofNullable(sql).ifPresent(PostgresConnection::close);
            sql = null;
        }
    }

    private void withdraw() {
        PostgresConnection connection = sql;
        if (connection == null || catalog == null) {
            connection = connector.open(false);
            sql = connection;
            connection.timeOutAfter(PostgresConnection.ANSWER);
            catalog = new PostgresCatalog(connection, connector);
        }
        int version = connection.version();
        new Publication(connection, connector)
                .withdraw(catalog.read().byOid().values().stream()
                        .filter(table ->
                                table.published() && table.harm(true, version).isPresent())
                        .toList());
    }

    @Override
    public void close() {
        timer.shutdownNow();
        Optional.ofNullable(sql).ifPresent(PostgresConnection::abort);
    }
}
