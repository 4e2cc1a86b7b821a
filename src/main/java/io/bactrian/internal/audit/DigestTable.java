package io.bactrian.internal.audit;

import io.bactrian.spi.OutageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** A number for each digest, 0 at first. It is a hash table in a mapped temporary file, so it takes no heap. */
final class DigestTable implements AutoCloseable {
    private static final int SLOT = 3;
    private static final long PAGE_SLOTS = 1 << 20;

    private Slots slots = new Slots(1 << 10);
    private long used;

    long get(Digest digest) {
        return slots.word(slots.find(digest), 2);
    }

    /** Combines the digest's number with another, and returns the number that it had. */
    long merge(Digest digest, long operand, LongBinaryOperator function) {
        long slot = slots.find(digest);
        long old = slots.word(slot, 2);
        used += slots.word(slot, 0) == 0 ? 1 : 0;
        slots.put(slot, digest, function.applyAsLong(old, operand));
        if (3 * used > 2 * slots.capacity) {
            grow();
        }
        return old;
    }

    private void grow() {
        Slots old = slots;
        slots = new Slots(2 * old.capacity);
        for (long slot = 0; slot < old.capacity; slot++) {
            if (old.word(slot, 0) != 0) {
                Digest digest = new Digest(old.word(slot, 0), old.word(slot, 1));
                slots.put(slots.find(digest), digest, old.word(slot, 2));
            }
        }
        old.close();
    }

    @Override
    public void close() {
        slots.close();
    }

    private static OutageException failure(IOException cause) {
        return new OutageException(
                "Cannot keep the keys that are compared in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". Make room there, or set java.io.tmpdir.",
                cause);
    }

    private static final class Slots {
        final long capacity;
        private final FileChannel file;
        private final List<LongBuffer> pages = new ArrayList<>();

        Slots(long capacity) {
            this.capacity = capacity;
            long pageBytes = Math.min(capacity, PAGE_SLOTS) * SLOT * Long.BYTES;
            try {
                file = FileChannel.open(
                        Files.createTempFile("bactrian-", ".keys"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                for (long slot = 0; slot < capacity; slot += PAGE_SLOTS) {
                    // Zeros are written out, since a full disk under a sparse mapping would crash the JVM.
                    long start = pages.size() * pageBytes;
                    ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
                    while (file.position() < start + pageBytes) {
                        file.write(zeros.clear());
                    }
                    pages.add(file.map(FileChannel.MapMode.READ_WRITE, start, pageBytes)
                            .order(ByteOrder.nativeOrder())
                            .asLongBuffer());
                }
            } catch (IOException e) {
                throw failure(e);
            }
        }

        /** The slot that has this digest, or else the free one where it belongs. */
        long find(Digest digest) {
            long slot = digest.low() & (capacity - 1);
            while (word(slot, 0) != 0 && (word(slot, 0) != digest.high() || word(slot, 1) != digest.low())) {
                slot = (slot + 1) & (capacity - 1);
            }
            return slot;
        }

        long word(long slot, int index) {
            return pages.get((int) (slot / PAGE_SLOTS)).get((int) (slot % PAGE_SLOTS) * SLOT + index);
        }

        void put(long slot, Digest digest, long value) {
            int at = (int) (slot % PAGE_SLOTS) * SLOT;
            pages.get((int) (slot / PAGE_SLOTS))
                    .put(at, digest.high())
                    .put(at + 1, digest.low())
                    .put(at + 2, value);
        }

        void close() {
            try {
                file.close();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }
}
