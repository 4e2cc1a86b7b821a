package io.bactrian.sources.internal.postgres;

import io.bactrian.Change;
import io.bactrian.internal.log.Piece;
import io.bactrian.sources.internal.capture.Log;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries the log from the reader's thread to the pipeline's, so that reading and writing overlap. It is bounded both in
 * changes and in bytes, and the two threads meet once for each parcel, not for each change.
 */
final class LogQueue implements Log.Listener {
    private static final int PARCEL_ITEMS = 256;
    private static final long PARCEL_BYTES = 256 << 10;

    /** Each item is a change, one that is {@link Undecodable}, or the position at which a transaction ends. */
    private record Parcel(List<Object> items, long bytes) {}

    private record Undecodable(String entity, String reason) {}

    private final int maxItems;
    private final long maxBytes;
    private final Deque<Parcel> parcels = new ArrayDeque<>();
    private int items;
    private long bytes;
    private boolean closed;
    private @Nullable RuntimeException failure;

    // Only the sender touches these two.
    private List<Object> packing = new ArrayList<>();
    private long packedBytes;

    /** With {@code maxBytes} 0, only the number of items is limited. */
    LogQueue(int maxItems, long maxBytes) {
        this.maxItems = maxItems;
        this.maxBytes = maxBytes > 0 ? maxBytes : Long.MAX_VALUE;
    }

    @Override
    public void change(Change change) {
        packing.add(change);
        packedBytes += Piece.weight(change);
    }

    @Override
    public void end(String position) {
        packing.add(position);
    }

    @Override
    public void undecodable(String entity, String reason) {
        packing.add(new Undecodable(entity, reason));
    }

    boolean parcelIsFull() {
        return packing.size() >= PARCEL_ITEMS || packedBytes >= PARCEL_BYTES;
    }

    /** Posts what was heard since the last call. While there is no room it waits, and runs {@code meanwhile} each second. */
    void post(Runnable meanwhile) {
        if (!packing.isEmpty()) {
            while (!put(new Parcel(packing, packedBytes))) {
                meanwhile.run();
            }
            packing = new ArrayList<>();
            packedBytes = 0;
        }
    }

    private synchronized boolean put(Parcel parcel) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        while (!closed && (items >= maxItems || bytes >= maxBytes)) {
            if (deadline - System.nanoTime() <= 0) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new OutageException("Reading the log was interrupted", e);
            }
        }
        if (!closed) {
            parcels.add(parcel);
            items += parcel.items.size();
            bytes += parcel.bytes;
            notifyAll();
        }
        return true;
    }

    /** Makes the receiver fail as the sender did, once it has taken what came before. */
    synchronized void fail(RuntimeException cause) {
        failure = cause;
        notifyAll();
    }

    /** Delivers about {@code most} items, after a wait if there is none. */
    void deliver(Log.Listener listener, int most, Duration patience) throws InterruptedException {
        List<Parcel> taken = take(most, patience);
        for (Parcel parcel : taken) {
            for (Object item : parcel.items) {
                if (item instanceof Change change) {
                    listener.change(change);
                } else if (item instanceof Undecodable lost) {
                    listener.undecodable(lost.entity, lost.reason);
                } else {
                    listener.end((String) item);
                }
            }
        }
    }

    private synchronized List<Parcel> take(int most, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (parcels.isEmpty() && failure == null && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (parcels.isEmpty() && failure != null) {
            throw failure;
        }
        List<Parcel> taken = new ArrayList<>();
        for (int count = 0; count < most && !parcels.isEmpty(); ) {
            Parcel parcel = parcels.remove();
            taken.add(parcel);
            count += parcel.items.size();
            items -= parcel.items.size();
            bytes -= parcel.bytes;
        }
        notifyAll();
        return taken;
    }

    /** Lets a waiting sender go. Nothing is carried afterwards. */
    synchronized void close() {
        closed = true;
        parcels.clear();
        notifyAll();
    }
}
