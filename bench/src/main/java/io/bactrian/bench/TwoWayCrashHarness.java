package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Injects faults into two opposite pipelines, while both databases are written. They must end equal, and at rest. */
final class TwoWayCrashHarness {
    private static final List<String> COLUMNS = List.of("id", "v", "version");

    private final Stage stage;
    private final long seed;
    private final Random dice;
    private final AtomicBoolean writing = new AtomicBoolean(true);
    private final AtomicInteger keys = new AtomicInteger();

    /** The process that writes to each side. */
    private final List<Bactrian> processes = new ArrayList<>();

    TwoWayCrashHarness(Stage stage, long seed) {
        this.stage = stage;
        this.seed = seed;
        this.dice = new Random(seed);
    }

    /** Returns a summary, or throws if the sides differ or go on changing. */
    String run(Product first, Product second, List<Fault> faults) {
        try (CrashEnd.Relational east = CrashEnd.Relational.open(first, stage.source);
                CrashEnd.Relational west = CrashEnd.Relational.open(second, stage.target)) {
            List<CrashEnd.Relational> sides = List.of(east, west);
            sides.forEach(
                    side -> new Sql(side.direct()).execute("create table t(id int primary key, v int, version int)"));
            List<FaultInjector> injectors = List.of(injector(west, east, "EXISTING"), injector(east, west, "INCOMING"));
            try {
                injectors.forEach(
                        injector -> processes.add(injector.start().get().awaitPhase("STREAMING")));
                List<CompletableFuture<Void>> loads =
                        sides.stream().map(this::load).toList();
                for (int i = 0; i < faults.size(); i++) {
                    Waiting.pause(Duration.ofMillis(dice.nextInt(1500)));
                    System.err.println("fault " + (i + 1) + " of " + faults.size() + ": " + faults.get(i));
                    int side = dice.nextInt(2);
                    processes.set(side, injectors.get(side).inject(faults.get(i), processes.get(side)));
                    processes.forEach(process -> process.awaitPhase("STREAMING"));
                }
                writing.set(false);
                loads.forEach(CompletableFuture::join);
                awaitRest(east, west);
                return faults.size() + " faults between " + first + " and " + second + " with seed " + seed
                        + " left all " + east.rows("t", COLUMNS).size() + " rows equal, after " + lost(east, west)
                        + " changes had lost.";
            } finally {
                writing.set(false);
                processes.forEach(Bactrian::close);
            }
        }
    }

    private FaultInjector injector(CrashEnd.Relational from, CrashEnd.Relational to, String onEqualVersion) {
        return new FaultInjector(
                () -> to.replicateInto(
                        stage,
                        from.asSource(),
                        Map.of(
                                "versionColumn",
                                "version",
                                "onEqualVersion",
                                onEqualVersion,
                                "updateMissingStrategy",
                                "SKIP",
                                "applyThreads",
                                List.of("1", "3").get(dice.nextInt(2)))),
                from::interrupt,
                to::interrupt,
                to.proxy(),
                to.commit());
    }

    /** Both sides change the newest rows. No key is used twice. */
    private CompletableFuture<Void> load(CrashEnd.Relational side) {
        Random own = new Random(dice.nextLong());
        Sql sql = new Sql(side.direct());
        return CompletableFuture.runAsync(
                () -> {
                    while (writing.get()) {
                        String row = " where id = " + (keys.get() - own.nextInt(30));
                        try {
                            sql.execute(
                                    switch (own.nextInt(12)) {
                                        case 0 -> "delete from t" + row;
                                        case 1, 2 -> "insert into t values (" + keys.incrementAndGet() + ", 0, 1)";
                                        default ->
                                            "update t set v = " + own.nextInt(1000) + ", version = version + 1" + row;
                                    });
                            Waiting.pause(Duration.ofMillis(20));
                        } catch (IllegalStateException serverIsDown) {
                            Waiting.pause(Duration.ofMillis(200));
                        }
                    }
                },
                work -> new Thread(work, "load").start());
    }

    /** A change that went round would keep the entities' counts rising. */
    private void awaitRest(CrashEnd.Relational east, CrashEnd.Relational west) {
        AtomicReference<List<JsonNode>> last = new AtomicReference<>(List.of());
        Waiting.until(
                "both sides are equal and at rest, with seed " + seed,
                Duration.ofSeconds(2),
                () -> {
                    processes.forEach(Bactrian::refuseStops);
                    List<JsonNode> now = processes.stream()
                            .map(process -> process.call("GET", "/entities").path(0))
                            .toList();
                    return now.equals(last.getAndSet(now))
                            && now.stream().allMatch(entity -> entity.isObject() && !entity.hasNonNull("warning"))
                            && east.rows("t", COLUMNS).equals(west.rows("t", COLUMNS));
                },
                () -> String.valueOf(last.get()));
    }

    private static long lost(CrashEnd.Relational east, CrashEnd.Relational west) {
        return east.rows("bactrian_exceptions", List.of("id")).size()
                + (long) west.rows("bactrian_exceptions", List.of("id")).size();
    }
}
