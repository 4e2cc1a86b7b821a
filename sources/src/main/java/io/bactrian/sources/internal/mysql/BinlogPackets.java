package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * The events that a server sends, without the protocol's packets around them. The binlog client would first join the
 * packets of a large event in memory, and so run out of it before anyone could tell whose event that is.
 */
final class BinlogPackets extends InputStream {
    private static final int FULL = 0xFFFFFF;
    private static final int ERROR = 0xFF;

    private final ByteArrayInputStream socket;
    private final Runnable heard;
    private int left;
    private boolean continued;

    /** {@code heard} runs whenever bytes have come. */
    BinlogPackets(ByteArrayInputStream socket, Runnable heard) {
        this.socket = socket;
        this.heard = heard;
    }

    /** Waits for the next event. The last one must have been read to its end. */
    void nextEvent() throws IOException {
        if (continued) {
            header(); // an empty packet ends an event that has just filled its last one
        }
        header();
        int marker = read();
        if (marker == ERROR) {
            ErrorPacket error = new ErrorPacket(socket.read(left));
            throw new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
        } else if (marker != 0) {
            throw new EOFException("the server has ended the connection");
        }
    }

    private void header() throws IOException {
        left = socket.readInteger(4) & FULL;
        continued = left == FULL;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        } else if (left == 0 && continued) {
            header();
        }
        if (left == 0) {
            return -1;
        }
        int count = socket.read(bytes, offset, Math.min(length, left));
        if (count < 0) {
            throw new EOFException("the connection has ended");
        }
        left -= count;
        heard.run();
        return count;
    }
}
