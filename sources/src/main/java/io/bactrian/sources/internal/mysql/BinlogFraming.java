package io.bactrian.sources.internal.mysql;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** Cuts a stream into events, checks their sums and unpacks compressed transactions, all in bounded memory. */
final class BinlogFraming {
    /** What is kept of an event that is too large: enough to tell its table, or how its statement begins. */
    private static final int HEAD_BYTES = 1 << 16;

    /** Takes the events. */
    @FunctionalInterface
    interface Receiver {
        void accept(BinlogEvent event) throws IOException, InterruptedException;
    }

    /** Reading the same bytes again would fail again. */
    static final class DamagedException extends IOException {
        private static final long serialVersionUID = 1L;

        DamagedException(String message) {
            super(message);
        }
    }

    private final long limit;
    private final Receiver receiver;
    private boolean checksums;

    /** {@code limit} is the size of the largest event that is read whole. */
    BinlogFraming(long limit, Receiver receiver) {
        this.limit = limit;
        this.receiver = receiver;
    }

    /** For the event that comes before the format's description. */
    void expectChecksums(boolean expected) {
        checksums = expected;
    }

    /** Reads one event. A compressed transaction's commit is handed on only once its sum is known to be right. */
    void read(InputStream stream) throws IOException, InterruptedException {
        CheckedInputStream checked = new CheckedInputStream(stream, new CRC32());
        ByteArrayInputStream in = new ByteArrayInputStream(checked);
        byte[] header = in.read(BinlogEvent.HEADER_BYTES);
        BinlogEvent.Type type = BinlogEvent.typeOf(header);
        boolean format = type == BinlogEvent.Type.FORMAT;
        int size = BinlogEvent.bodyBytes(header) - (checksums || format ? 4 : 0);
        long next = BinlogEvent.nextOffset(header);
        BinlogEvent event = type == BinlogEvent.Type.PAYLOAD ? unpack(in, size, next) : event(header, next, in, size);
        long sum = checked.getChecksum().getValue();
        if (format) {
            new ByteArrayInputStream(stream).read(4);
            checksums = event.body[event.body.length - 1] == 1;
        } else if (checksums && new ByteArrayInputStream(stream).readLong(4) != sum) {
            throw new DamagedException("the event before the offset " + next + " has a wrong checksum");
        }
        receiver.accept(event);
    }

    private BinlogEvent event(byte[] header, long next, ByteArrayInputStream in, int size) throws IOException {
        if (size < 0) {
            throw new DamagedException("an event has an impossible size");
        }
        byte[] body = in.read(size > limit ? Math.min(size, HEAD_BYTES) : size);
        in.skipNBytes(size - body.length);
        return new BinlogEvent(header, next, body, size, limit);
    }

    /**
     * Hands on a compressed transaction's events, and returns the last. It begins with fields of a type, a length and a
     * value, up to the type 0. Field 2 is 0 for zstd.
     */
    private BinlogEvent unpack(ByteArrayInputStream in, int size, long next) throws IOException, InterruptedException {
        in.enterBlock(size);
        boolean zstd = false;
        for (int field = in.readPackedInteger(); field != 0; field = in.readPackedInteger()) {
            byte[] value = in.read(in.readPackedInteger());
            zstd |= field == 2 && value[0] == 0;
        }
        // Closing it frees the decompressor. The packets' stream stays open.
        try (InputStream inflated = new BufferedInputStream(zstd ? new ZstdInputStream(in) : in)) {
            ByteArrayInputStream events = new ByteArrayInputStream(inflated);
            byte[] header = events.read(BinlogEvent.HEADER_BYTES);
            while (true) {
                BinlogEvent event = event(header, next, events, BinlogEvent.bodyBytes(header));
                header = inflated.readNBytes(BinlogEvent.HEADER_BYTES);
                if (header.length == 0) {
                    in.transferTo(OutputStream.nullOutputStream());
                    return event;
                }
                receiver.accept(event);
            }
        }
    }
}
