package io.bactrian.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Commits a thousand inserts a second, four to a transaction, and watches them appear in the target. */
final class Latency {
    private static final int ROWS = 4;
    private static final int TRANSACTIONS = 250 * 25;
    private static final int WARM_UP = 250 * 10;
    private static final long PACE_NANOS = 4_000_000;

    private Latency() {}

    /** The 99th percentile, in milliseconds. */
    static double measure(Replicator process, DataSource source, DataSource target) {
        long[] committed = new long[TRANSACTIONS];
        long[] seen = new long[TRANSACTIONS];
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(source, committed));
        AtomicInteger arrived = new AtomicInteger();
        try (Gauge gauge = new Gauge(target)) {
            process.await("every row has arrived", Duration.ofMillis(2), () -> {
                int now = (int) (gauge.highestId() / ROWS);
                Arrays.fill(seen, arrived.getAndSet(now), now, System.nanoTime());
                return now == TRANSACTIONS || writer.isCompletedExceptionally();
            });
        }
        writer.join();
        if (Checksum.of(source, 1, "true") != Checksum.of(target, 1, "true")) {
            throw new IllegalStateException("The target does not equal the source.");
        }
        long[] delays = IntStream.range(WARM_UP, TRANSACTIONS)
                .mapToLong(i -> seen[i] - committed[i])
                .sorted()
                .toArray();
        return delays[delays.length * 99 / 100] / 1e6;
    }

    private static void write(DataSource source, long[] committed) {
        try (Connection connection = source.getConnection();
                PreparedStatement insert = connection.prepareStatement(Workload.insertRange())) {
            long start = System.nanoTime();
            for (int i = 0; i < committed.length; i++) {
                Waiting.pause(Duration.ofNanos(start + i * PACE_NANOS - System.nanoTime()));
                insert.setInt(1, i * ROWS + 1);
                insert.setInt(2, i * ROWS + ROWS);
                insert.execute();
                committed[i] = System.nanoTime();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
