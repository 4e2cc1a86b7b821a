package io.bactrian.sources.internal.relational;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyChangesTest {
    private static final Shape SHAPE = new Shape(
            "s",
            "t",
            List.of(new Column("id", ColumnType.of(Kind.BIGINT)), new Column("v", ColumnType.of(Kind.BIGINT))),
            List.of("id"));
    private static final Transaction TRANSACTION = new Transaction("1", "", 0, false);

    /** Each statement moves some rows to keys that are free once it has ended. Many rows are equal but for their key. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void statementsThatMoveKeysBecomeUpdatesThatNeverCollide(boolean deletesFirst) {
        for (int seed = 0; seed < 5_000; seed++) {
            Random random = new Random(seed);
            Map<Long, Long> source = new HashMap<>();
            LongStream.range(0, 4).forEach(id -> source.put(id, (long) random.nextInt(3)));
            Map<Long, Long> target = new HashMap<>(source);
            String trial = "seed " + seed;
            KeyChanges changes = new KeyChanges(change -> {
                assertThat(change.operation()).as(trial).isEqualTo(Operation.UPDATE);
                assertThat(target.remove((Long) change.before().get("id")))
                        .as(trial)
                        .isNotNull();
                assertThat(target.put((Long) change.after().get("id"), (Long)
                                change.after().get("v")))
                        .as(trial)
                        .isNull();
            });
            for (int statement = 0; statement < 3; statement++) {
                move(source, random, changes, statement, deletesFirst);
            }
            changes.flush();
            assertThat(target).as(trial).isEqualTo(source);
        }
    }

    private static void move(
            Map<Long, Long> source, Random random, KeyChanges changes, int statement, boolean deletesFirst) {
        List<Long> moving = new ArrayList<>(source.keySet());
        Collections.shuffle(moving, random);
        List<Row> rows = moving.stream()
                .limit(1 + random.nextInt(4))
                .map(id -> Row.of(SHAPE, id, source.remove(id)))
                .toList();
        List<Long> free = new ArrayList<>(LongStream.range(0, 6)
                .boxed()
                .filter(id -> !source.containsKey(id))
                .toList());
        Collections.shuffle(free, random);
        List<Runnable> inserts = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            KeyChanges.Pair pair = new KeyChanges.Pair(statement + "." + i, deletesFirst);
            Row after = rows.get(i).with("id", free.get(i));
            source.put(free.get(i), (Long) after.get("v"));
            changes.add(Change.delete(rows.get(i), TRANSACTION), pair);
            inserts.add(() -> changes.add(Change.insert(after, TRANSACTION), pair));
            if (!deletesFirst) {
                inserts.remove(0).run();
            }
        }
        inserts.forEach(Runnable::run);
    }
}
