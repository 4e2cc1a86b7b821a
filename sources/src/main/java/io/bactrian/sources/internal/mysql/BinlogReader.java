package io.bactrian.sources.internal.mysql;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The binlog's events, which Debezium's binlog client fetches ahead on a thread of its own. */
final class BinlogReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogReader.class);
    private static final int AHEAD_BYTES = 8 << 20;
    private static final Duration SILENCE = Duration.ofSeconds(60);

    /** The client writes six lines to standard error for each connection, and its failures are reported here. */
    private static final java.util.logging.Logger CLIENT_LOG =
            java.util.logging.Logger.getLogger("com.github.shyiko.mysql.binlog");

    static {
        if (CLIENT_LOG.getLevel() == null) {
            CLIENT_LOG.setLevel(Level.WARNING);
        }
    }

    private final String place;
    private final BinaryLogClient client;
    private final Thread thread;
    private final BlockingQueue<BinlogEvent> queue = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(AHEAD_BYTES);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private long lastSign = System.nanoTime();

    /** The rest of a compressed transaction. */
    private @Nullable InputStream payload;

    private long payloadEnd;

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

    /** Takes each event as bytes. The client would go on after one that it cannot read, unless the stream seems to end. */
    private final class Intake extends EventDeserializer {
        private final EventHeaderV4 nothing = new EventHeaderV4();
        private boolean checksums;

        Intake() {
            nothing.setEventType(EventType.UNKNOWN);
        }

        @Override
        @SuppressWarnings(
                "deprecation") // the client calls it, for the event that comes before the format's description
        public void setChecksumType(ChecksumType type) {
            checksums = type == ChecksumType.CRC32;
        }

        @Override
        public Event nextEvent(ByteArrayInputStream in) throws EOFException {
            try {
                BinlogEvent event = read(in);
                room.acquire(Math.min(AHEAD_BYTES, event.weight()));
                if (failure.get() == null) {
                    queue.add(event);
                    return new Event(nothing, null);
                }
            } catch (InterruptedException | IOException | RuntimeException e) {
                failure.compareAndSet(null, e);
            }
            throw new EOFException();
        }

        private BinlogEvent read(ByteArrayInputStream in) throws IOException {
            byte[] header = in.read(BinlogEvent.HEADER_BYTES);
            boolean format = header[4] == 15;
            byte[] body = in.read(BinlogEvent.bodyBytes(header) - (checksums || format ? 4 : 0));
            BinlogEvent event = new BinlogEvent(header, BinlogEvent.nextOffset(header), body);
            if (format) {
                in.read(4);
                checksums = body[body.length - 1] == 1;
            } else if (checksums) {
                CRC32 sum = new CRC32();
                sum.update(header);
                sum.update(body);
                if (in.readLong(4) != sum.getValue()) {
                    throw new IOException("the event before the offset " + event.next + " has a wrong checksum");
                }
            }
            return event;
        }
    }

    /** The next event; null if none comes within some milliseconds. */
    @Nullable
    BinlogEvent next(long millis) throws IOException {
        BinlogEvent event = inflated();
        if (event != null) {
            return event;
        }
        Throwable failed = failure.get();
        try {
            event = queue.poll(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("Reading the binlog was interrupted.", e);
        }
        if (event == null) {
            if (failed != null || System.nanoTime() - lastSign > SILENCE.toNanos()) {
                throw new OutageException(
                        "Cannot read the binlog of " + place + ": "
                                + (failed == null
                                        ? "the server has gone silent"
                                        : Values.oneLine(String.valueOf(failed.getMessage()))),
                        failed);
            }
            return null;
        }
        lastSign = System.nanoTime();
        room.release(Math.min(AHEAD_BYTES, event.weight()));
        if (event.type == BinlogEvent.Type.PAYLOAD) {
            payload = open(event.body);
            payloadEnd = event.next;
            return inflated();
        }
        return event;
    }

    /** The next event, however long that takes. */
    BinlogEvent take() throws IOException {
        BinlogEvent event = null;
        while (event == null) {
            event = next(1000);
        }
        return event;
    }

    /** A payload begins with fields of a type, a length and a value, up to the type 0. Field 2 is 0 for zstd. */
    private static InputStream open(byte[] body) throws IOException {
        java.io.ByteArrayInputStream bytes = new java.io.ByteArrayInputStream(body);
        ByteArrayInputStream in = new ByteArrayInputStream(bytes);
        boolean zstd = false;
        for (int field = in.readPackedInteger(); field != 0; field = in.readPackedInteger()) {
            byte[] value = in.read(in.readPackedInteger());
            zstd |= field == 2 && value[0] == 0;
        }
        return zstd ? new BufferedInputStream(new ZstdInputStream(bytes)) : bytes;
    }

    private @Nullable BinlogEvent inflated() throws IOException {
        InputStream in = payload;
        if (in == null) {
            return null;
        }
        byte[] header = in.readNBytes(BinlogEvent.HEADER_BYTES);
        if (header.length == 0) {
            in.close();
            payload = null;
            return null;
        }
        return new BinlogEvent(header, payloadEnd, in.readNBytes(BinlogEvent.bodyBytes(header)));
    }

    @Override
    public void close() {
        failure.compareAndSet(null, new IOException("the reader is closed"));
        thread.interrupt();
        try {
            if (payload != null) {
                payload.close();
            }
            client.disconnect();
        } catch (IOException e) {
            LOG.debug("The binlog client did not close cleanly", e);
        }
    }
}
