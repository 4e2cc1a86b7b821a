package io.bactrian.sources.internal.postgres;

import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.spi.OutageException;
import io.debezium.config.Configuration;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's log. A thread of its own reads and decodes it, so that reading and writing overlap. */
final class PostgresLog implements Log {
    private static final Duration PATIENCE = Duration.ofMillis(25);
    private static final Duration FAREWELL = Duration.ofSeconds(1);

    /** The server gathers all that a query reads before it sends any. This is more than can have been on its way. */
    private static final int QUERIED_MESSAGES = 100_000;

    private final PostgresConnector connector;
    private final LogQueue queue;
    private final int batchSize;
    private final PostgresConnection sql;
    private final LogDecoder decoder;
    private final Thread reader = new Thread(this::read, Thread.currentThread().getName() + "-log");
    private volatile @Nullable PostgresConnection source;
    private volatile long acknowledged;
    private volatile boolean streaming;
    private volatile boolean closed;

    /** With a {@code limit}, it ends at that snapshot. */
    PostgresLog(PostgresConnector connector, String position, Feed feed, @Nullable PostgresSnapshot limit) {
        this.connector = connector;
        this.acknowledged = PostgresDatabase.lsn(position);
        Configuration config = connector.options().config();
        this.queue = new LogQueue(config.getInteger("max.queue.size"), config.getLong("max.queue.size.in.bytes"));
        this.batchSize = config.getInteger("max.batch.size");
        this.sql = connector.open(false);
        try {
            sql.timeOutAfter(PostgresConnection.ANSWER);
            this.decoder = new LogDecoder(connector, sql, feed, acknowledged, limit, queue);
        } catch (RuntimeException e) {
            sql.close();
            throw e;
        }
        reader.setDaemon(true);
        reader.start();
    }

    private void read() {
        try {
            if (connector.metHugeMessage) {
                query();
            }
            stream();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            queue.fail(e);
        } catch (Error e) {
            queue.fail(new IllegalStateException("Cannot read the log of " + connector.place() + ": " + e, e));
        }
    }

    /** Gets past a message that the heap has no room for. */
    private void query() {
        try (PostgresConnection connection = connector.open(false)) {
            source = connection;
            SlotQuery.read(connector, connection, connector.slot, QUERIED_MESSAGES, (message, length) -> {
                decoder.hear(message, length);
                if (queue.parcelIsFull()) {
                    queue.post(() -> {});
                }
                return !closed;
            });
        }
        connector.metHugeMessage = false;
    }

    private void stream() throws InterruptedException {
        try (PostgresConnection connection = connector.open(true)) {
            source = connection;
            SlotStream stream = new SlotStream(connector, connection, decoder.position(), () -> acknowledged);
            try {
                follow(stream);
            } catch (SQLException e) {
                throw stream.failure(e);
            }
        }
    }

    private void follow(SlotStream stream) throws SQLException, InterruptedException {
        while (!closed) {

            boolean heard = !decoder.finished() && receive(stream, false);
            if (!heard || queue.parcelIsFull()) {
                queue.post(stream::report);
            }
            if (decoder.finished() && !heard) {
                break;
            } else if (!heard) {
                receive(stream, true);
            }
            streaming = true;
        }

        stream.report();
    }

    /** The driver makes room for a whole message before it tells anything about it. */
    private boolean receive(SlotStream stream, boolean waiting) throws SQLException, InterruptedException {
        try {
            if (waiting) {
                stream.await(decoder);
            }
            return waiting || stream.poll(decoder);
        } catch (OutOfMemoryError e) {
            connector.metHugeMessage = true;
            throw new OutageException(
                    "The log of " + connector.place() + " holds a message that does not fit the heap."
                            + " It is read again, to find that table and stop it alone.",
                    null);
        }
    }

    @Override
    public boolean poll(Listener listener) {
        try {
            queue.deliver(listener, batchSize, PATIENCE);
            return streaming;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("Reading the log was interrupted", e);
        }
    }

    @Override
    public void acknowledge(String position) {
        acknowledged = PostgresDatabase.lsn(position);
    }

    @Override
    public void close() {
        closed = true;
        queue.close();
        try {
            reader.join(FAREWELL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Optional.ofNullable(source).ifPresent(PostgresConnection::abort);
        if (reader.isAlive()) {
            sql.abort();
        }
        sql.close();
    }
}
