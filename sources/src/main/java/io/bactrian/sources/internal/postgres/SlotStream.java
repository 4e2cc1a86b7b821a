package io.bactrian.sources.internal.postgres;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.SourceSql;
import io.bactrian.spi.OutageException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.postgresql.copy.CopyDual;

/**
 * A slot's stream, in PostgreSQL's replication protocol. The driver's own stream hides the server's keepalives, and those
 * are all that tells an idle source from a dead connection. Here no read waits unless the server owes a message.
 */
final class SlotStream {
    /** The protocol counts microseconds from the year 2000. */
    static final long EPOCH_MILLIS = 946_684_800_000L;

    /** A server that is busy with a long transaction of other tables answers after half its {@code wal_sender_timeout}. */
    private static final Duration SILENCE = Duration.ofSeconds(45);

    private static final Duration STATUS = Duration.ofSeconds(1);
    private static final Duration NAP = Duration.ofMillis(5);
    private static final int NAPS = 20;

    /** The type, two positions and a time. */
    private static final int HEADER = 25;

    private final PostgresConnection connection;
    private final CopyDual copy;
    private final LongSupplier acknowledged;
    private long received;
    private long lastStatus = System.nanoTime();
    private boolean asked;

    /** The keepalives that have come since the last other message. */
    private int keepalives;

    /** {@code acknowledged} tells up to where the server may release its log. */
    SlotStream(PostgresConnector connector, PostgresConnection connection, long position, LongSupplier acknowledged) {
        this.connection = connection;
        this.acknowledged = acknowledged;
        this.received = position;
        connection.timeOutAfter(SILENCE);
        connection.execute("set wal_sender_timeout = '60s'");
        String parameters = connector.pluginOptions(connection.version()).entrySet().stream()
                .map(option -> PostgresConnection.quote(option.getKey()) + " '"
                        + option.getValue().replace("'", "''") + "'")
                .collect(Collectors.joining(", "));
        connection.execute("set client_encoding = '" + connection.text().encoding() + "'");
        this.copy = connection.copyBoth("START_REPLICATION SLOT " + PostgresConnection.quote(connector.slot)
                + " LOGICAL " + PostgresDatabase.position(position) + " (" + parameters + ")");
    }

    /** Gives the decoder the next message, if one has come. Returns whether one had. */
    boolean poll(LogDecoder decoder) throws SQLException {
        if (System.nanoTime() - lastStatus > STATUS.toNanos()) {
            report();
        }
        byte[] message = copy.readFromCopy(false);
        if (message != null) {
            hear(ByteBuffer.wrap(message), decoder);
        }
        return message != null;
    }

    /** Gives the decoder the next message, and asks for a keepalive so that there is one. */
    void await(LogDecoder decoder) throws SQLException, InterruptedException {
        for (int naps = 0; keepalives > 1 && naps < NAPS; naps++) {
            Thread.sleep(NAP.toMillis());
            if (poll(decoder)) {
                return;
            }
        }
        if (!asked) {
            send(acknowledged.getAsLong(), true);
            asked = true;
        }
        byte[] message = copy.readFromCopy(true);
        if (message == null) {
            throw new SQLException("The server has ended the stream", "08006");
        }
        hear(ByteBuffer.wrap(message), decoder);
    }

    private void hear(ByteBuffer message, LogDecoder decoder) throws SQLException {
        if (message.get(0) == 'w') {
            keepalives = 0;
            decoder.hear(message.position(HEADER), message.limit());
            return;
        }
        keepalives = Math.min(keepalives + 1, 2);
        asked = false;
        received = Math.max(received, message.getLong(1));
        if (message.get(17) != 0) {
            // A server that shuts down waits until all is confirmed, or all is received by a client that confirms
            // nothing.
            send(0, false);
        }
        decoder.passed(message.getLong(1));
    }

    /** Tells the server what the target has committed, which also keeps the connection alive. */
    void report() {
        try {
            send(acknowledged.getAsLong(), false);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void send(long confirmed, boolean answer) throws SQLException {
        byte[] status = ByteBuffer.allocate(34)
                .put((byte) 'r')
                .putLong(Math.max(received, confirmed))
                .putLong(confirmed)
                .putLong(confirmed)
                .putLong((System.currentTimeMillis() - EPOCH_MILLIS) * 1000)
                .put((byte) (answer ? 1 : 0))
                .array();
        copy.writeToCopy(status, 0, status.length);
        copy.flushCopy();
        lastStatus = System.nanoTime();
    }

    RuntimeException failure(SQLException failure) {
        if ("42704".equals(failure.getSQLState()) && SourceSql.words(failure).contains("publication")) {
            return new ConfigurationException(
                    connection.place() + " answered: " + SourceSql.words(failure)
                            + ". The slot holds changes that are older"
                            + " than the publication. Remove the pipeline (bactrian remove), and start it anew.",
                    failure);
        }
        return failure.getCause() instanceof SocketTimeoutException
                ? new OutageException(
                        "The replication connection to " + connection.place() + " has been silent for "
                                + SILENCE.toSeconds() + " s.",
                        failure)
                : connection.failure(failure);
    }
}
