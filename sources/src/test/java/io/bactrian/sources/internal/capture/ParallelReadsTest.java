package io.bactrian.sources.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.sources.internal.capture.ParallelReads.Request;
import io.bactrian.spi.OutageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** However ranges are cut and timed, the rows and cursors are those of one reader. */
@Timeout(120)
class ParallelReadsTest {
    /** Each table has the keys from 1 to its size. */
    private final Map<String, Long> sizes = new TreeMap<>();

    private String text = "";
    private volatile LongConsumer onRow = id -> {};

    private static Shape shape(String entity) {
        return new Shape(
                "",
                entity,
                List.of(new Column("id", ColumnType.of(Kind.BIGINT)), new Column("v", ColumnType.of(Kind.TEXT))),
                List.of("id"));
    }

    private static String cursor(long id) {
        return KeyCursor.of(List.of(Long.toString(id)));
    }

    private static long id(String cursor, long otherwise) {
        return cursor.isEmpty()
                ? otherwise
                : Long.parseLong(KeyCursor.texts(cursor, shape("t")).get(0));
    }

    private final class Reader implements RangeReader {
        private final AtomicBoolean busy = new AtomicBoolean();

        @Override
        public String skip(String entity, String cursor, int rows) {
            assertThat(busy).isFalse();
            long end = id(cursor, 0) + rows;
            return end > sizes.get(entity) ? "" : cursor(end);
        }

        @Override
        public KeyCursor.Rows read(String entity, String cursor, String through) {
            assertThat(busy.getAndSet(true)).as("a reader in use").isFalse();
            Shape shape = shape(entity);
            AtomicLong at = new AtomicLong(id(cursor, 0));
            return new KeyCursor.Rows(
                    shape,
                    () -> {
                        if (at.incrementAndGet() > id(through, sizes.get(entity))) {
                            busy.set(false);
                            return null;
                        }
                        onRow.accept(at.get());
                        return Row.of(shape, at.get(), text);
                    },
                    String::valueOf);
        }
    }

    private ParallelReads reads(int readers, int rows) {
        return new ParallelReads(
                Stream.<RangeReader>generate(Reader::new).limit(readers).toList(), rows);
    }

    private static List<Long> drain(Snapshot.Rows rows, List<Long> ids) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            ids.add((Long) row.get("id"));
            assertThat(rows.cursor()).isEqualTo(cursor((Long) row.get("id")));
        }
        return ids;
    }

    @Test
    void everyRowComesOnceAndInOrder() {
        onRow = id -> Thread.yield();
        for (long seed = 0; seed < 200; seed++) {
            Random dice = new Random(seed);
            text = "x".repeat(List.of(0, 20_000, 1_000_000).get(dice.nextInt(3)));
            List<Request> requests = new ArrayList<>();
            for (int table = dice.nextInt(6); table >= 0; table--) {
                sizes.put("t" + table, (long) dice.nextInt(3) * dice.nextInt(40));
                requests.add(new Request("t" + table, dice.nextBoolean() ? "" : cursor(dice.nextInt(20))));
            }
            try (ParallelReads reads = reads(2 + dice.nextInt(6), 1 + dice.nextInt(25))) {
                for (int i = 0; i < requests.size(); i++) {
                    Request request = requests.get(i);
                    List<Request> known = requests.subList(i + 1, i + 1 + dice.nextInt(requests.size() - i));
                    Snapshot.Rows rows = reads.open(request, () -> known);
                    assertThat(rows.shape().entity()).isEqualTo(request.entity());
                    assertThat(drain(rows, new ArrayList<>()))
                            .as("seed %d", seed)
                            .isEqualTo(LongStream.rangeClosed(id(request.cursor(), 0) + 1, sizes.get(request.entity()))
                                    .boxed()
                                    .toList());
                }
            }
        }
    }

    @Test
    void rangesAndTablesAreReadAtOnce() {
        sizes.putAll(Map.of("a", 25L, "b", 5L));
        AtomicInteger reading = new AtomicInteger();
        onRow = id -> {
            if (id % 10 == 2) {
                reading.incrementAndGet();
                await().until(() -> reading.get() == 4);
            }
        };
        try (ParallelReads reads = reads(4, 10)) {
            assertThat(drain(reads.open(new Request("a", ""), () -> List.of(new Request("b", ""))), new ArrayList<>()))
                    .hasSize(25);
        }
    }

    @Test
    void hugeRowsAreNotReadAheadByEveryReader() {
        sizes.put("a", 1000L);
        text = "x".repeat(8 << 20);
        AtomicInteger read = new AtomicInteger();
        onRow = id -> read.incrementAndGet();
        try (ParallelReads reads = reads(8, 10)) {
            reads.open(new Request("a", ""), List::of);
            await().during(Duration.ofMillis(300)).until(() -> read.get() == 1 || read.get() == 2);
        }
    }

    @Test
    void aFailureComesAfterTheRangesBeforeIt() {
        sizes.put("a", 100L);
        onRow = id -> {
            if (id == 31) {
                throw new OutageException("cut", null);
            }
        };
        List<Long> ids = new ArrayList<>();
        try (ParallelReads reads = reads(4, 10)) {
            assertThatThrownBy(() -> drain(reads.open(new Request("a", ""), List::of), ids))
                    .hasMessage("cut");
        }
        assertThat(ids).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
    }

    @Test
    void aTableThatWasNotExpectedAsksForANewSnapshot() {
        sizes.putAll(Map.of("a", 0L, "b", 5L));
        try (ParallelReads reads = reads(2, 10)) {
            drain(reads.open(new Request("a", ""), () -> List.of(new Request("b", cursor(3)))), new ArrayList<>());
            assertThatThrownBy(() -> reads.open(new Request("b", ""), List::of))
                    .isInstanceOf(Snapshot.ExpiredException.class);
        }
    }
}
