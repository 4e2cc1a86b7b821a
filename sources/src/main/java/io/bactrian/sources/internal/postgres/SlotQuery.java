package io.bactrian.sources.internal.postgres;

import io.bactrian.internal.source.SizeLimit;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a slot by SQL, without moving it. That is slower than a stream, but needs no replication connection, and can leave
 * the bulk of a message at the server.
 */
final class SlotQuery {
    /** Hears a message. {@code length} is more than the buffer holds if only the type and the table's oid were fetched. */
    interface Listener {
        /** Returns whether to go on. */
        boolean hear(ByteBuffer message, long length);
    }

    private static final int LENGTH_DIGITS = 8;

    private SlotQuery() {}

    /**
     * Reads what the slot has, up to the present, and leaves the connection in the log's encoding.
     *
     * @param messages about how many to read, in whole transactions; 0 for all
     */
    static void read(
            PostgresConnector connector, PostgresConnection sql, String slot, int messages, Listener listener) {
        sql.timeOutAfter(Duration.ZERO); // a long log takes long to decode
        String options = connector.pluginOptions(sql.version()).entrySet().stream()
                .flatMap(option -> Stream.of(option.getKey(), option.getValue()))
                .map(PostgresConnection::literal)
                .collect(Collectors.joining(", "));
        sql.execute("set client_encoding = '" + sql.text().encoding() + "'");
        Supplier<byte @Nullable []> lines =
                sql.copy("copy (select encode(int4send(length(data)) || case when length(data) > "
                        + 2 * SizeLimit.bytes()
                        + " then substr(data, 1, 5) else data end, 'hex') from pg_logical_slot_peek_binary_changes("
                        + PostgresConnection.literal(slot) + ", null, " + messages + ", " + options + ")) to stdout");
        for (byte[] line = lines.get(); line != null; line = lines.get()) {
            String hex = new String(line, 0, line.length - 1, StandardCharsets.US_ASCII);
            ByteBuffer message = ByteBuffer.wrap(HexFormat.of().parseHex(hex, LENGTH_DIGITS, hex.length()));
            if (!listener.hear(message, HexFormat.fromHexDigits(hex, 0, LENGTH_DIGITS))) {
                return;
            }
        }
    }
}
