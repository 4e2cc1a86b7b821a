package io.bactrian.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.Transaction;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Conflicts are ordinary work: the statements of a write do not grow with its rows, or with how many of them collide. */
class RoundTripsTest {
    private static final int ROWS = 600;

    private static int statements(Db start, List<List<Change>> log, String strategy) throws Exception {
        return statements(start, log, Map.of("insertConflictStrategy", strategy), false);
    }

    private static int statements(Db start, List<List<Change>> log, Map<String, String> options, boolean suspended)
            throws Exception {
        SimTarget target = new SimTarget(start, true, 1);
        target.privileged = suspended;
        List<List<Change>> oneWrite = List.of(log.stream().flatMap(List::stream).toList());
        try (Run run = new Run(
                oneWrite,
                target,
                Run.options(options),
                suspended
                        ? new SimSource(oneWrite, 1, 1).like(start, CascadeLog.AFTER_PARENT)
                        : new SimSource(oneWrite, 1, 1),
                Limits.DEFAULT)) {
            assertThat(run.settle().backlog).isEmpty();
        }
        return target.statements.get();
    }

    private static List<List<Change>> transactions(BiFunction<Long, Transaction, List<Change>> changes) {
        return IntStream.range(0, ROWS)
                .mapToObj(i -> changes.apply((long) i, new Transaction("t" + i, "", i, false)))
                .toList();
    }

    private static Row parent(long id, long code, long v) {
        return History.row("parent", Map.of("id", id, "code", code, "v", v));
    }

    @ParameterizedTest
    @CsvSource({"UPSERT, 10", "UPSERT, 1", "SKIP, 10", "SKIP, 1"})
    void duplicateKeys(String strategy, int every) throws Exception {
        Db start = new Db(false);
        IntStream.range(0, ROWS / every).forEach(i -> start.insert("plain", Map.of("id", (long) i * every)));
        assertThat(statements(
                        start,
                        transactions((id, transaction) ->
                                List.of(Change.insert(History.row("plain", Map.of("id", id, "v", 1L)), transaction))),
                        strategy))
                .isBetween(2, 4);
    }

    /** Each row comes twice: right after itself, or after all the others. */
    @ParameterizedTest
    @CsvSource({
        "insertConflictStrategy, SKIP, true",
        "insertConflictStrategy, SKIP, false",
        "recordOverwrites, true, true",
        "recordOverwrites, true, false",
        "entity.plain.versionColumn, v, true"
    })
    void keysThatRepeatWithinTheBatch(String option, String value, boolean adjacent) throws Exception {
        List<List<Change>> log = transactions((i, transaction) -> List.of(Change.insert(
                History.row("plain", Map.of("id", adjacent ? i / 2 : i % (ROWS / 2), "v", i % 3)), transaction)));
        assertThat(statements(new Db(false), log, Map.of(option, value), false)).isBetween(3, 6);
    }

    @Test
    void foreignKeysThatAreCheckedAfterwards() throws Exception {
        List<List<Change>> log = transactions((id, transaction) -> List.of(
                Change.insert(History.row("child", Map.of("id", id, "parent", id, "v", 0L)), transaction),
                Change.insert(parent(id, id, 0), transaction)));
        assertThat(statements(new Db(false), log, Map.of(), true)).isBetween(3, 5);
    }

    @Test
    void duplicatesOnAnotherIndex() throws Exception {
        Db start = new Db(false);
        IntStream.range(0, ROWS / 2).forEach(i -> start.insert("parent", Map.of("id", -1L - i, "code", 2L * i)));
        assertThat(statements(
                        start,
                        transactions((id, transaction) -> List.of(Change.insert(parent(id, id, 1), transaction))),
                        "SKIP"))
                .isBetween(2, 4);
    }

    @Test
    void smallMixedTransactionsOverAUniqueIndexAndAForeignKey() throws Exception {
        assertThat(statements(
                        new Db(false),
                        transactions((id, transaction) -> List.of(
                                Change.insert(parent(id, id, 0), transaction),
                                Change.insert(
                                        History.row("child", Map.of("id", id, "parent", id, "v", 0L)), transaction),
                                Change.update(null, parent(id, id, 1), transaction),
                                Change.update(null, parent(id / 2, id / 2, 2), transaction))),
                        "UPSERT"))
                .isBetween(3, 8);
    }
}
