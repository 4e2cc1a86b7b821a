package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a snapshot's tables in batches that are bounded in rows and bytes. The next ones are read while some are handled. */
final class BatchReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BatchReader.class);
    private static final long BATCH_BYTES = 8 << 20;

    /** The batches that are written at once, and one more, have to stay on the heap. */
    private static final long GROUP_BYTES = 20 << 20;

    /**
     * @param cursor where the next batch starts; empty after the last, and for a table without a key
     * @param fullness about 1 for a batch that has reached a bound, and more if a row took it past that
     */
    record Batch(List<Change> changes, String cursor, boolean last, double fullness) {}

    private final int size;
    private final int group;
    private final long bytes;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread reader = new Thread(work, Thread.currentThread().getName() + "-snapshot");
        reader.setDaemon(true);
        return reader;
    });

    /** {@code group}: how many batches are handled together. */
    BatchReader(int size, int group) {
        this.size = size;
        this.group = group;
        this.bytes = Math.min(BATCH_BYTES, GROUP_BYTES / group);
    }

    /** See {@link Snapshot#read}. */
    static Snapshot.Rows open(Snapshot snapshot, String entity, String cursor) {
        return blaming(entity, () -> snapshot.read(entity, cursor));
    }

    /** Hands over each batch, as inserts, for as long as more are wanted. */
    void read(Snapshot.Rows rows, Transaction transaction, BooleanSupplier wanted, Consumer<Batch> batches) {
        Callable<List<Batch>> read = () -> blaming(rows.shape().entity(), () -> nextGroup(rows, transaction));
        Future<List<Batch>> next = thread.submit(read);
        while (wanted.getAsBoolean()) {
            List<Batch> some = await(next);
            boolean last = some.get(some.size() - 1).last;
            if (!last) {
                next = thread.submit(read);
            }
            some.forEach(batches);
            if (last) {
                return;
            }
        }
    }

    private List<Batch> nextGroup(Snapshot.Rows rows, Transaction transaction) {
        List<Batch> some = new ArrayList<>();
        for (double filled = 0; filled < group; ) {
            Batch batch = next(rows, transaction);
            some.add(batch);
            filled += batch.last ? group : batch.fullness;
        }
        return some;
    }

    private Batch next(Snapshot.Rows rows, Transaction transaction) {
        List<Change> changes = new ArrayList<>();
        long weight = 0;
        while (changes.size() < size && weight < bytes) {
            Row row = rows.next();
            if (row == null) {
                return new Batch(changes, "", true, fullness(changes, weight));
            }
            Change change = Change.insert(row, transaction);
            int own = Piece.weight(change);
            if (own > SizeLimit.bytes()) {
                SizeLimit.check(change).ifPresent(refusal -> {
                    throw new UndecodableException(refusal, null);
                });
            }
            changes.add(change);
            weight += own;
        }
        return new Batch(changes, rows.shape().key().isEmpty() ? "" : rows.cursor(), false, fullness(changes, weight));
    }

    private double fullness(List<Change> changes, long weight) {
        return Math.max((double) changes.size() / size, (double) weight / bytes);
    }

    /** What goes wrong in reading one table, and will not pass by itself, is that entity's fault alone. */
    static <T> T blaming(String entity, Supplier<T> work) {
        try {
            return work.get();
        } catch (OutageException | UndecodableException e) {
            throw e;
        } catch (ConfigurationException e) {
            throw new UndecodableException("Cannot read " + entity + ". " + e.getMessage(), e);
        } catch (OutOfMemoryError e) {
            throw new UndecodableException(
                    "Cannot read " + entity + ": a row does not fit the heap, which carries at most "
                            + (SizeLimit.bytes() >> 20) + " MB. Raise -Xmx in JAVA_OPTS.",
                    e);
        } catch (RuntimeException e) {
            LOG.error("Cannot read {}", entity, e);
            throw new UndecodableException(
                    "Cannot read " + entity + ": " + e + ". Mend the value, or exclude its column.", e);
        }
    }

    private static List<Batch> await(Future<List<Batch>> batch) {
        try {
            return batch.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The snapshot was interrupted.", e);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
