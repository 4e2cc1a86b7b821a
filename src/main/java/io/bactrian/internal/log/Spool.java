package io.bactrian.internal.log;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pieces of one write, which can be read any number of times. What exceeds its memory goes to a temporary file
 * that no crash leaves behind; nothing in it is needed after a crash, since the source still has it.
 */
public final class Spool implements Iterable<Piece>, AutoCloseable {
    private final long memory;
    private final PieceCodec codec = new PieceCodec();
    private final List<Piece> held = new ArrayList<>();
    private final Map<Shape, Long> shapes = new LinkedHashMap<>();
    private final Set<String> copied = new HashSet<>();
    private long weight;
    private long changes;
    private @Nullable FileChannel file;
    private long fileSize;

    /** {@code memory} is roughly the bytes of heap that it may fill. */
    public Spool(long memory) {
        this.memory = memory;
    }

    public void add(Piece piece) {
        Shape last = null;
        for (Change change : piece.changes()) {
            if (!change.shape().equals(last)) {
                last = change.shape();
                shapes.putIfAbsent(last, piece.sequence());
                if (piece.transaction().snapshot()) {
                    copied.add(change.entity());
                }
            }
            weight += Piece.weight(change);
        }
        changes += piece.changes().size();
        held.add(piece);
        if (weight > memory) {
            held.forEach(this::spill);
            held.clear();
        }
    }

    /** Each shape with the first transaction that has it, in that order. */
    public Map<Shape, Long> shapes() {
        return shapes;
    }

    /** The entities of which it has rows of a snapshot. */
    public Set<String> copied() {
        return copied;
    }

    public long changes() {
        return changes;
    }

    /** Roughly the bytes of heap that all its changes would take. */
    public long weight() {
        return weight;
    }

    public boolean spilled() {
        return file != null;
    }

    private void spill(Piece piece) {
        byte[] bytes = codec.encode(piece);
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("bactrian-", ".spool"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            ByteBuffer entry = ByteBuffer.allocate(Integer.BYTES + bytes.length)
                    .putInt(bytes.length)
                    .put(bytes)
                    .flip();
            while (entry.hasRemaining()) {
                fileSize += file.write(entry, fileSize);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public Iterator<Piece> iterator() {
        FileChannel channel = file;
        return channel == null
                ? held.iterator()
                : new Iterator<>() {
                    private long position;

                    @Override
                    public boolean hasNext() {
                        return position < fileSize;
                    }

                    @Override
                    public Piece next() {
                        return codec.decode(read(read(Integer.BYTES).getInt(0)).array());
                    }

                    private ByteBuffer read(int length) {
                        ByteBuffer buffer = ByteBuffer.allocate(length);
                        try {
                            while (buffer.hasRemaining()) {
                                if (channel.read(buffer, position + buffer.position()) < 0) {
                                    throw new NoSuchElementException();
                                }
                            }
                        } catch (IOException e) {
                            throw failure(e);
                        }
                        position += length;
                        return buffer;
                    }
                };
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static OutageException failure(IOException cause) {
        return new OutageException(
                "Cannot keep a large transaction in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". Make room there, or set java.io.tmpdir.",
                cause);
    }
}
