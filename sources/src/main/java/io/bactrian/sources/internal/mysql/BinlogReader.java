package io.bactrian.sources.internal.mysql;

import com.github.luben.zstd.ZstdIOException;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.spi.OutageException;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The binlog's events, which Debezium's binlog client fetches ahead on a thread of its own. */
final class BinlogReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogReader.class);
    private static final int AHEAD_BYTES = 8 << 20;

    /** An idle server sends a heartbeat each second. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** An update holds its row twice. */
    private static final long LARGEST_EVENT = 2 * SizeLimit.bytes() + (1 << 20);

    private static final Set<Integer> DENIALS = Set.of(1045, 1227);

    /** The server's error 1236 also stands for what passes, or for a gap that the next connection finds. */
    private static final Pattern DAMAGE = Pattern.compile("bogus data|exceeded max_allowed_packet|crc check");

    /** The client writes six lines to standard error for each connection, and its failures are reported here. */
    private static final java.util.logging.Logger CLIENT_LOG =
            java.util.logging.Logger.getLogger("com.github.shyiko.mysql.binlog");

    static {
        if (CLIENT_LOG.getLevel() == null) {
            CLIENT_LOG.setLevel(Level.SEVERE);
        }
    }

    private final String place;
    private final BinaryLogClient client;
    private final Socket socket = new Socket();
    private final Thread thread;
    private final BlockingQueue<BinlogEvent> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(AHEAD_BYTES);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile long lastSign = System.nanoTime();

    /** The server drops a reader when another comes with the same id, so only the pipeline's own takes the route's. */
    BinlogReader(MySqlConnector connector, String file, long offset, boolean own) {
        this.place = connector.place();
        this.client = new BinaryLogClient(
                connector.host(),
                connector.port(),
                connector.user(),
                connector.config().getString("database.password"));
        client.setServerId(connector
                .options()
                .given("database.server.id")
                .filter(unused -> own)
                .map(Long::parseLong)
                .orElseGet(() -> ThreadLocalRandom.current().nextLong(1L << 24, 1L << 31)));
        client.setSocketFactory(() -> socket);
        client.setSSLMode(SSLMode.valueOf(connector.sslMode()));
        client.setSslSocketFactory(new BinlogTls(connector));
        client.setConnectTimeout(connector.config().getLong("connect.timeout.ms", 30_000));
        client.setBinlogFilename(file);
        client.setBinlogPosition(offset);
        // Its own reconnection would go on in the middle of a transaction.
        client.setKeepAlive(false);
        client.setHeartbeatInterval(1000);
        client.setEventDeserializer(new Intake());
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient unused, Exception cause) {
                failure.compareAndSet(null, cause);
            }
        });
        this.thread = new Thread(this::connect, Thread.currentThread().getName() + "-binlog");
        thread.setDaemon(true);
        thread.start();
    }

    private void connect() {
        try {
            client.connect();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            failure.compareAndSet(null, e);
        } finally {
            failure.compareAndSet(null, new IOException("the connection has ended"));
        }
    }

    /**
     * Takes the connection over at its first event, which is a small one, and reads on until it ends. The client would go
     * on after an event that it cannot read, unless the stream seems to end.
     */
    private final class Intake extends EventDeserializer {
        private final BinlogFraming framing = new BinlogFraming(LARGEST_EVENT, event -> {
            room.acquire(Math.min(AHEAD_BYTES, event.weight()));
            lastSign = System.nanoTime();
            queue.add(event);
        });

        @Override
        @SuppressWarnings("deprecation") // the client calls it
        public void setChecksumType(ChecksumType type) {
            framing.expectChecksums(type == ChecksumType.CRC32);
        }

        @Override
        public Event nextEvent(ByteArrayInputStream in) throws EOFException {
            BinlogPackets packets = new BinlogPackets(in, () -> lastSign = System.nanoTime());
            try {
                framing.read(in);
                while (failure.get() == null) {
                    packets.nextEvent();
                    framing.read(packets);
                }
            } catch (InterruptedException | IOException | RuntimeException e) {
                failure.compareAndSet(null, e);
            }
            throw new EOFException();
        }
    }

    /**
     * The next event; null if none comes within some milliseconds.
     *
     * @throws IOException if the binlog is damaged
     */
    @Nullable
    BinlogEvent next(long millis) throws IOException {
        Throwable failed = failure.get();
        BinlogEvent event;
        try {
            event = queue.poll(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("Reading the binlog was interrupted.", e);
        }
        if (event != null) {
            lastSign = System.nanoTime();
            room.release(Math.min(AHEAD_BYTES, event.weight()));
        } else if (failed != null) {
            fail(failed);
        } else if (System.nanoTime() - lastSign > SILENCE.toNanos()) {
            throw new OutageException(
                    "Cannot read the binlog of " + place + ": the server has been silent for " + SILENCE.toSeconds()
                            + " s.",
                    null);
        }
        return event;
    }

    private void fail(Throwable cause) throws IOException {
        String words = Values.oneLine(String.valueOf(cause.getMessage()));
        String message = "Cannot read the binlog of " + place + ": " + words;
        if (cause instanceof BinlogFraming.DamagedException
                || cause instanceof ZstdIOException
                || (cause instanceof ServerException && DAMAGE.matcher(words).find())) {
            throw new IOException(words, cause);
        } else if (cause instanceof ServerException refusal && DENIALS.contains(refusal.getErrorCode())) {
            throw new ConfigurationException(
                    message + ". Check databaseUser and databasePassword, and grant the user REPLICATION SLAVE.",
                    cause);
        } else if (cause instanceof IOException) {
            throw new OutageException(message, cause);
        }
        throw new IllegalStateException(message, cause);
    }

    /** The next event, however long that takes. */
    BinlogEvent take() throws IOException {
        BinlogEvent event = null;
        while (event == null) {
            event = next(1000);
        }
        return event;
    }

    @Override
    public void close() {
        failure.compareAndSet(null, new IOException("the reader is closed"));
        thread.interrupt();
        try {
            // Closing the TLS above it would wait for a server that may be silent.
            socket.close();
            client.disconnect();
        } catch (IOException e) {
            LOG.debug("The binlog client did not close cleanly", e);
        }
    }
}
