package io.bactrian.sources.internal.relational;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.sources.internal.capture.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotStageTest {
    private static final Shape SHAPE = new Shape(
            "s",
            "t",
            List.of(
                    new Column("name", ColumnType.of(Kind.TEXT)),
                    new Column("id", ColumnType.of(Kind.BIGINT)),
                    new Column("v", ColumnType.of(Kind.BIGINT))),
            List.of("name", "id"));
    private static final Transaction SNAPSHOT = new Transaction("snapshot", "", 0, true);
    private static final Transaction LOGGED = new Transaction("1", "", 0, false);

    /** The smallest heap makes a run of each change, and so merges on two levels. */
    @ParameterizedTest
    @ValueSource(longs = {1, 20_000, Long.MAX_VALUE})
    void rowsReadAtAnyMomentEndAsTheLogLeftThem(long memory) {
        Random random = new Random(memory);
        TreeMap<Long, Row> table = new TreeMap<>();
        for (long id = 0; id < 400; id += 2) {
            table.put(id, row(id, 0));
        }
        List<Change> log = new ArrayList<>();
        try (SnapshotStage stage = new SnapshotStage(List.of(SHAPE), memory)) {
            List<Long> unread = new ArrayList<>(table.keySet());
            for (int step = 1; step <= 2_500; step++) {
                long id = random.nextInt(400);
                long other = random.nextInt(400);
                Row before = step % 7 == 0 ? null : table.remove(id);
                if (before == null && !table.containsKey(id)) {
                    table.put(id, row(id, step));
                    log.add(Change.insert(table.get(id), LOGGED));
                } else if (before != null && step % 3 == 0) {
                    log.add(Change.delete(before, LOGGED));
                } else if (before != null) {
                    long now = table.containsKey(other) ? id : other;
                    table.put(now, row(now, step));
                    log.add(Change.update(before, table.get(now), LOGGED));
                }
                // The snapshot reads each row at some moment, and some of them twice.
                Row read = table.get(unread.isEmpty() ? other : unread.remove(random.nextInt(unread.size())));
                if (read != null) {
                    stage.add(Change.insert(read, SNAPSHOT));
                }
            }
            log.forEach(stage::add);

            List<Row> expected = List.copyOf(table.values());
            Snapshot.Rows rows = stage.read("s.t", "");
            for (Row row : expected.subList(0, 50)) {
                assertThat(rows.next()).isEqualTo(row);
            }
            assertThat(SnapshotStage.precede(expected.subList(48, 52), rows.cursor()))
                    .containsExactly(true, true, false, false);
            Snapshot.Rows rest = stage.read("s.t", rows.cursor());
            for (Row row : expected.subList(50, expected.size())) {
                assertThat(rest.next()).isEqualTo(row);
            }
            assertThat(rest.next()).isNull();
        }
    }

    private static Row row(long id, long value) {
        return Row.of(SHAPE, "a&b=é+ %", id, value);
    }
}
