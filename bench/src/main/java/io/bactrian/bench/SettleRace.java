package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.Map;

/** Applies, with one call, the records that SKIP made of a workload whose rows all collide. It is checked by checksum. */
final class SettleRace {
    private SettleRace() {}

    /** Records a second. */
    static double rate(Stage stage, Workload colliding) {
        UrlDataSource source = stage.source.fresh("db");
        UrlDataSource target = stage.target.fresh("db");
        new Sql(source).execute(colliding.create());
        new Sql(target).execute(colliding.create());
        new Sql(target).execute(colliding.seed(), "vacuum analyze t0");
        Map<String, String> options = Map.of("insertConflictStrategy", "SKIP");
        try (Bactrian bactrian = new Bactrian(stage, "bench", target, options, Map.of()).awaitPhase("STREAMING");
                Gauge gauge = new Gauge(target)) {
            colliding.loadInto(source);
            bactrian.process.await(
                    "every row is skipped", Duration.ofMillis(100), () -> gauge.highestId() == colliding.lastId());
            long start = System.nanoTime();
            JsonNode outcome = bactrian.call("POST", "/exceptions/apply");
            long nanos = System.nanoTime() - start;
            long records = colliding.lastId() - 1;
            if (outcome.path("done").asLong() != records
                    || Checksum.of(source, 1, "true") != Checksum.of(target, 1, "true")) {
                throw new IllegalStateException(
                        "Expected " + records + " applied records and equal tables, but got " + outcome);
            }
            return records * 1e9 / nanos;
        }
    }
}
