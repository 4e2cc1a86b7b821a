package io.bactrian.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.spi.EntityRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/**
 * Whatever the history, the strategies, the apply mode, the threads, the batch sizes and the crashes, the target ends
 * with the rows and the exception records of {@link OneAtATime}. A failure names its seed; {@code -Dseeds=N} tries more.
 */
class OneAtATimePropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 300);
    private static final Map<String, Integer> SEEN = new ConcurrentHashMap<>();

    @Test
    void oneThreadGivesTheRowsRecordsStatesAndBacklogs() throws Exception {
        for (long seed = 0; seed < SEEDS; seed++) {
            Random dice = new Random(seed);
            boolean poisoned = dice.nextInt(4) == 0;
            History history = new History(dice, 4 + dice.nextInt(12), dice.nextBoolean(), poisoned);
            Db start = history.divergentTarget(dice.nextInt(25));
            compare(seed, dice, start, history.transactions(60), options(dice, dice.nextInt(3) == 0, poisoned));
        }
    }

    /** The target's foreign keys and mirrored trigger are off, and orphans are sought at the end of each transaction. */
    @Test
    void suspendedWritesGiveTheSameOnEveryKindOfTable() throws Exception {
        for (long seed = 0; seed < SEEDS; seed++) {
            Random dice = new Random(seed);
            History history = new History(dice, 4 + dice.nextInt(20), dice.nextBoolean(), false)
                    .with("twin", "note", "node", "word", "stamped");
            Db start = history.divergentTarget(dice.nextInt(20));
            Map<String, String> options = options(dice, dice.nextInt(4) == 0, false);
            if (dice.nextBoolean()) {
                options.put("entity.plain.onDelete.own", Long.toString(OneAtATime.DELETED));
                options.put("entity.plain.applyMode", "BULK");
            }
            for (String entity : List.of("plain", "child", "word")) {
                if (dice.nextInt(3) == 0) {
                    options.put("entity." + entity + ".versionColumn", "v");
                    options.put("entity." + entity + ".onEqualVersion", dice.nextBoolean() ? "INCOMING" : "EXISTING");
                    options.remove("entity." + entity + ".protectSkipped");
                }
            }
            compare(seed, dice, start, history.transactions(50), options, true);
        }
    }

    /** Few keys of tables that stand alone, so that most updates meet an earlier write, and many chunks are inserts alone. */
    @Test
    void mergedUpdatesAndUnplannedInsertsGiveTheSame() throws Exception {
        for (long seed = 0; seed < SEEDS; seed++) {
            Random dice = new Random(seed);
            boolean poisoned = dice.nextInt(3) == 0;
            History history = new History(dice, 2 + dice.nextInt(6), false, poisoned);
            Db start = history.divergentTarget(dice.nextInt(3) * dice.nextInt(8));
            List<List<Change>> log = history.transactions(150).stream()
                    .map(changes -> changes.stream()
                            .filter(change -> List.of("plain", "bag").contains(change.entity()))
                            .toList())
                    .filter(changes -> !changes.isEmpty())
                    .toList();
            Map<String, String> options = options(dice, dice.nextInt(3) == 0, true);
            options.put("entity.plain.protectSkipped", "false");
            compare(seed, dice, start, log, options);
        }
    }

    /** With threads, a stop leaves later independent transactions written, so only runs without one can be compared. */
    @Test
    void threadsGiveTheRowsAndRecords() throws Exception {
        int compared = 0;
        for (long seed = 0; compared < SEEDS; seed++) {
            Random dice = new Random(seed);
            History history = new History(dice, 6 + dice.nextInt(60), dice.nextBoolean(), false);
            Db start = history.divergentTarget(dice.nextInt(15));
            List<List<Change>> log = history.transactions(50);
            Map<String, String> options = options(dice, false, false);
            options.putAll(threads(dice));
            OneAtATime expected = new OneAtATime(start.copy(), Run.options(options));
            expected.apply(log);
            if (expected.states.values().stream().allMatch(EntityRecord.State.RUNNING::equals)) {
                compare(seed, dice, start, log, options);
                compared++;
            }
        }
    }

    /** Entities pause and resume at random, the process is replaced by one with other threads, and nothing conflicts. */
    @Test
    void backlogsAndRestartsLoseNothingAndInventNoConflict() throws Exception {
        for (long seed = 0; seed < SEEDS / 2; seed++) {
            Random dice = new Random(seed);
            boolean cascades = dice.nextBoolean();
            List<List<Change>> all = new History(dice, 4 + dice.nextInt(30), cascades, false).transactions(60);
            Map<String, String> options = new HashMap<>(everyStrategy("FAIL"));
            SimTarget target = new SimTarget(new Db(cascades), dice.nextBoolean(), seed);
            List<List<Change>> log = new CopyOnWriteArrayList<>();
            Store store = null;
            for (int round = 1; round <= 3; round++) {
                options.putAll(threads(dice));
                target.allowFaults(0);
                try (Run run = new Run(log, target, Run.options(options), dice)) {
                    target.allowFaults(3);
                    for (int step = 0; step < 4; step++) {
                        String entity =
                                List.of("parent", "child", "plain", "bag").get(dice.nextInt(4));
                        run.command(
                                dice.nextBoolean()
                                        ? pipeline -> pipeline.pause(entity)
                                        : pipeline -> pipeline.resume(entity, null));
                        log.addAll(all.subList(log.size(), log.size() + 5));
                    }
                    if (round == 3) {
                        SimSource.SHAPES
                                .keySet()
                                .forEach(entity -> run.command(pipeline -> pipeline.resume(entity, null)));
                        store = run.settle();
                    }
                }
            }
            OneAtATime expected = new OneAtATime(new Db(cascades), Run.options(options));
            expected.apply(all);
            assertThat(Run.records(store)).as("records, seed %d", seed).isEmpty();
            assertThat(store.db.dump()).as("rows, seed %d", seed).isEqualTo(expected.db.dump());
            assertThat(store.backlog).as("backlog, seed %d", seed).isEmpty();
            assertThat(target.races).as("races, seed %d", seed).isEmpty();
            store.notifications.stream()
                    .filter(notification -> notification.title().endsWith("held"))
                    .forEach(held -> SEEN.merge("drained a hold", 1, Integer::sum));
        }
    }

    /** Each stop is resumed with SKIP for its transaction alone, which has to end where SKIP throughout would. */
    @Test
    void resumingEveryStopWithSkipEndsAsSkipDoes() throws Exception {
        int compared = 0;
        for (long seed = 0; compared < SEEDS / 5; seed++) {
            Random dice = new Random(seed);
            History history = new History(dice, 6 + dice.nextInt(12), false, false);
            Db start = history.divergentTarget(dice.nextInt(15));
            List<List<Change>> log = history.transactions(40);
            OneAtATime expected = new OneAtATime(start.copy(), Run.options(everyStrategy("SKIP")));
            expected.apply(log);
            if (!expected.states.values().stream().allMatch(EntityRecord.State.RUNNING::equals)) {
                continue;
            }
            compared++;
            try (Run run = new Run(log, new SimTarget(start, true, seed), Run.options(everyStrategy("FAIL")), dice)) {
                Store store = run.settle();
                for (int round = 0; !store.backlog.isEmpty(); round++) {
                    assertThat(round).as("resumes, seed %d", seed).isLessThan(4 * log.size());
                    store.entities.values().stream()
                            .filter(entity -> entity.state() == EntityRecord.State.STOPPED)
                            .findFirst()
                            .ifPresent(
                                    entity -> run.command(pipeline -> pipeline.resume(entity.name(), Rules.Once.SKIP)));
                    store = run.settle();
                }
                assertThat(store.db.dump()).as("rows, seed %d", seed).isEqualTo(expected.db.dump());
                assertThat(Run.records(store).stream().filter(record -> record.contains("SKIPPED")))
                        .as("records, seed %d", seed)
                        .isEqualTo(expected.records());
            }
        }
    }

    static Map<String, String> everyStrategy(String strategy) {
        return Map.of(
                "insertConflictStrategy",
                strategy,
                "updateMissingStrategy",
                strategy,
                "deleteMissingStrategy",
                strategy);
    }

    private static void compare(long seed, Random dice, Db start, List<List<Change>> log, Map<String, String> options)
            throws Exception {
        compare(seed, dice, start, log, options, false);
    }

    private static void compare(
            long seed, Random dice, Db start, List<List<Change>> log, Map<String, String> options, boolean suspended)
            throws Exception {
        Db specified = start.copy();
        specified.suspended = suspended;
        OneAtATime expected = new OneAtATime(specified, Run.options(options));
        expected.apply(log);
        SimTarget target = new SimTarget(start, dice.nextInt(4) != 0, seed);
        target.privileged = suspended;
        target.watched = seed % 4 == 0;
        // An orphan that a later transaction of the same commit mends stops nothing, so each then has its own commit.
        SimSource source = new SimSource(log, expected.metOrphan ? 1 : 1 + dice.nextInt(30), dice.nextLong());
        SEEN.merge("an orphan", expected.metOrphan ? 1 : 0, Integer::sum);
        Store store;
        try (Run run = new Run(
                log,
                target,
                Run.options(options),
                suspended ? source.like(start, CascadeLog.AFTER_PARENT) : source,
                Run.limits(dice))) {
            target.allowFaults(dice.nextInt(5));
            store = run.settle();
        }
        String what = "seed " + seed + " with " + options;
        // BATCH_OPTIMIZED may give a row the target's defaults again, which is all that it may change.
        UnaryOperator<List<String>> comparable = lines -> lines.stream()
                .map(line -> options.entrySet().stream()
                                .anyMatch(option -> option.getValue().equals("BATCH_OPTIMIZED")
                                        && line.startsWith(option.getKey().split("\\.")[1]))
                        ? line.replace("own=7", "own=0")
                        : line)
                .sorted()
                .toList();
        assertThat(comparable.apply(Run.records(store)))
                .as("records, %s", what)
                .containsExactlyElementsOf(comparable.apply(expected.records()));
        assertThat(comparable.apply(store.db.dump()))
                .as("rows, %s", what)
                .containsExactlyElementsOf(comparable.apply(expected.db.dump()));
        assertThat(target.races).as("races, %s", what).isEmpty();
        store.entities.forEach((name, entity) -> {
            assertThat(entity.state()).as("state of %s, %s", name, what).isEqualTo(expected.states.get(name));
            assertThat(entity.backlog()).as("backlog of %s, %s", name, what).isEqualTo(expected.backlogs.get(name));
            SEEN.merge(entity.state().name(), 1, Integer::sum);
        });
        store.exceptions.forEach(record -> SEEN.merge(record.kind() + " " + record.resolution(), 1, Integer::sum));
        SEEN.merge("a passing value", target.passingValues.get(), Integer::sum);
        SEEN.merge("an unplanned insert", target.unplannedInserts.get(), Integer::sum);
        SEEN.merge("faults", target.faults.get(), Integer::sum);
        SEEN.merge("lanes " + options.get("commitScope"), target.laneCommits.get(), Integer::sum);
    }

    /** A net change may pass over a value that the target would refuse, so a poisoned history is not netted. */
    private static Map<String, String> options(Random dice, boolean mayFail, boolean poisoned) {
        Map<String, String> options = new TreeMap<>();
        for (String entity : SimSource.SHAPES.keySet()) {
            BiConsumer<String, List<String>> choose = (option, values) ->
                    options.put("entity." + entity + "." + option, values.get(dice.nextInt(values.size())));
            choose.accept(
                    "insertConflictStrategy", mayFail ? List.of("UPSERT", "SKIP", "FAIL") : List.of("UPSERT", "SKIP"));
            choose.accept(
                    "updateMissingStrategy", mayFail ? List.of("INSERT", "SKIP", "FAIL") : List.of("INSERT", "SKIP"));
            choose.accept(
                    "deleteMissingStrategy", mayFail ? List.of("IGNORE", "SKIP", "FAIL") : List.of("IGNORE", "SKIP"));
            choose.accept(
                    "applyMode",
                    List.of("parent", "node", "stamped").contains(entity) || poisoned
                            ? List.of("TRANSACTIONAL", "BULK")
                            : List.of("TRANSACTIONAL", "BULK", "BATCH_OPTIMIZED"));
            choose.accept("recordOverwrites", List.of("false", "true"));
            choose.accept("protectSkipped", List.of("false", "false", "true"));
        }
        return options;
    }

    static Map<String, String> threads(Random dice) {
        return Map.of(
                "applyThreads",
                Integer.toString(1 + dice.nextInt(4)),
                "subtasks",
                dice.nextInt(3) == 0 ? "2" : "1",
                "commitScope",
                List.of("THREAD", "SUBTASK", "GLOBAL").get(dice.nextInt(3)));
    }

    /** A generator that no longer reaches a case would let the properties pass for nothing. */
    @AfterAll
    static void theHistoriesReachedEveryCase() {
        if (System.getProperty("test", "").contains("#")) {
            return;
        }
        for (String reached : List.of(
                "STOPPED",
                "HELD",
                "drained a hold",
                "an orphan",
                "a passing value",
                "an unplanned insert",
                "faults",
                "lanes THREAD",
                "lanes SUBTASK",
                "lanes GLOBAL",
                "INSERT_EXISTS SKIPPED",
                "INSERT_EXISTS STOPPED",
                "INSERT_EXISTS OVERWRITTEN",
                "UPDATE_EXISTS SKIPPED",
                "UPDATE_EXISTS OVERWRITTEN",
                "UPDATE_EXISTS STOPPED",
                "UPDATE_MISSING SKIPPED",
                "UPDATE_MISSING STOPPED",
                "DELETE_MISSING SKIPPED",
                "DELETE_MISSING STOPPED",
                "ERROR STOPPED")) {
            assertThat(SEEN.getOrDefault(reached, 0)).as(reached).isGreaterThan(3);
        }
    }
}
