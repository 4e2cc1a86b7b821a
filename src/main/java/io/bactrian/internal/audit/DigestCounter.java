package io.bactrian.internal.audit;

import io.bactrian.internal.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Enters scanned rows in a {@link DigestTable} on a second thread, while the scan waits for the server. An identity gets
 * the number of its rows, or for a single row with values their {@link Scope#content}. The table is the caller's again
 * once this is closed.
 */
final class DigestCounter implements AutoCloseable {
    private static final long CHUNK_BYTES = 1 << 20;

    private record Entry(Digest identity, List<@Nullable Object> values) {}

    private final DigestTable table;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread counter = new Thread(work, Thread.currentThread().getName() + "-digests");
        counter.setDaemon(true);
        return counter;
    });
    private CompletableFuture<?> entered = CompletableFuture.completedFuture(null);
    private List<Entry> chunk = new ArrayList<>();
    private long weight;

    DigestCounter(DigestTable table) {
        this.table = table;
    }

    /** {@code values} is empty for a row that its identity says all about. */
    void add(Digest identity, List<@Nullable Object> values) {
        chunk.add(new Entry(identity, values));
        weight += 100;
        for (Object value : values) {
            weight += Values.weight(value);
        }
        if (weight >= CHUNK_BYTES) {
            await();
            List<Entry> full = chunk;
            chunk = new ArrayList<>();
            weight = 0;
            entered = CompletableFuture.runAsync(() -> enter(full), thread);
        }
    }

    private void enter(List<Entry> entries) {
        for (Entry entry : entries) {
            table.merge(
                    entry.identity,
                    entry.values.isEmpty() ? 1 : Scope.content(entry.values),
                    (held, one) -> held == 0 ? one : Math.max(1, held) + 1);
        }
    }

    private void await() {
        try {
            entered.join();
        } catch (CompletionException e) {
            entered = CompletableFuture.completedFuture(null);
            chunk.clear();
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        await();
        enter(chunk);
    }
}
