package io.bactrian.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.internal.source.TableBehaviour.CascadeLog;
import io.bactrian.spi.EntityRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * A target with the source's own foreign keys and triggers ends with the source's rows, from a snapshot on, with every
 * strategy at FAIL. Without the right to switch them off it may stop instead, but never differs while it runs.
 */
class SameSchemaPropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 200);

    @Test
    void aPrivilegedUserNeverStops() throws Exception {
        for (long seed = 0; seed < SEEDS; seed++) {
            assertThat(stops(seed, true, true)).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void anOrdinaryUserEndsEqualOrStops() throws Exception {
        int equal = 0;
        for (long seed = 0; seed < SEEDS; seed++) {
            equal += stops(seed, false, seed % 2 == 0).isEmpty() ? 1 : 0;
        }
        assertThat(equal).as("runs that ended equal").isBetween(SEEDS / 3, SEEDS - SEEDS / 10);
    }

    /** Fails if nothing has stopped and the rows differ. */
    private static List<String> stops(long seed, boolean privileged, boolean wholeStatements) throws Exception {
        Random dice = new Random(seed);
        History history = new History(dice, 4 + dice.nextInt(12), dice.nextInt(4) > 0, false)
                .with("parent", "twin", "note", "node", "node", "word", privileged ? "stamped" : "plain");
        CascadeLog cascadeLog = dice.nextInt(3) == 0 ? CascadeLog.NOWHERE : CascadeLog.AFTER_PARENT;
        if (cascadeLog == CascadeLog.NOWHERE) {
            history.withoutLoggedCascades();
        }
        if (wholeStatements) {
            history.withWholeStatements();
        }
        history.transactions(privileged ? dice.nextInt(40) : 0);
        Db snapshot = history.source.copy();
        List<List<Change>> log = history.transactions(60);
        Map<String, String> options = new HashMap<>(OneAtATimePropertyTest.everyStrategy("FAIL"));
        options.putAll(OneAtATimePropertyTest.threads(dice));
        SimTarget target = new SimTarget(new Db(snapshot.cascades), dice.nextBoolean(), seed);
        target.privileged = privileged;
        SimSource source = new SimSource(log, 1 + dice.nextInt(20), seed)
                .like(snapshot, cascadeLog)
                .after(snapshot);
        Store store;
        try (Run run = new Run(log, target, Run.options(options), source, Run.limits(dice))) {
            target.allowFaults(dice.nextInt(4));
            store = run.settle();
        }
        List<String> stops = store.entities.values().stream()
                .filter(entity -> entity.state() == EntityRecord.State.STOPPED)
                .map(EntityRecord::error)
                .toList();
        if (stops.isEmpty()) {
            assertThat(replicated(store.db))
                    .as("rows, seed %d", seed)
                    .containsExactlyElementsOf(replicated(history.source));
            assertThat(store.entities.values().stream().flatMap(entity -> entity.details().keySet().stream()))
                    .as("foreign keys that were never checked, seed %d", seed)
                    .noneMatch(name -> name.contains("unchecked"));
        }
        assertThat(target.races).as("races, seed %d", seed).isEmpty();
        return stops;
    }

    private static List<String> replicated(Db db) {
        return db.dump().stream()
                .map(row -> row.replaceFirst("own=\\d+", ""))
                .sorted()
                .toList();
    }
}
