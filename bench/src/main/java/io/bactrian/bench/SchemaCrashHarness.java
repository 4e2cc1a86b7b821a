package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.testkit.Product;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Injects faults into a pipeline between any two products, under a load that also alters its tables. Every strategy is
 * FAIL, so a change that comes twice stops its entity. The target must end with the source's rows, and with no warning.
 */
final class SchemaCrashHarness {
    private final Stage stage;
    private final CrashEnd.Kind from;
    private final CrashEnd.Kind to;
    private final long seed;
    private final Random dice;

    SchemaCrashHarness(Stage stage, CrashEnd.Kind from, CrashEnd.Kind to, long seed) {
        this.stage = stage;
        this.from = from;
        this.to = to;
        this.seed = seed;
        this.dice = new Random(seed);
    }

    /** Returns a summary, or throws if the target differs. */
    String run(List<Fault> faults) {
        try (CrashEnd.Relational source = CrashEnd.Relational.open(Product.valueOf(from.name()), stage.source);
                CrashEnd target = CrashEnd.open(to, stage.target)) {
            SchemaCrashLoad.create(source);
            FaultInjector injector = new FaultInjector(
                    () -> target.replicateInto(stage, source.asSource(), options()),
                    source::interrupt,
                    target::interrupt,
                    target.proxy(),
                    target.commit());
            Bactrian bactrian = injector.start().get().awaitPhase("STREAMING");
            SchemaCrashLoad load = new SchemaCrashLoad(source, seed);
            try {
                try (load) {
                    for (int i = 0; i < faults.size(); i++) {
                        Waiting.pause(Duration.ofMillis(dice.nextInt(1500)));
                        System.err.println("fault " + (i + 1) + " of " + faults.size() + ": " + faults.get(i));
                        bactrian = injector.inject(faults.get(i), bactrian);
                        awaitProgress(bactrian, target, load);
                    }
                }
                long rows = awaitEqual(bactrian, source, target);
                return faults.size() + " faults "
                        + faults.stream()
                                .collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting()))
                        + " and " + load.alterations() + " DDL events from " + from + " to " + to + " with seed " + seed
                        + " left all " + rows + " rows equal.";
            } finally {
                bactrian.close();
            }
        }
    }

    /** Each process has another mode and thread count. */
    private Map<String, String> options() {
        Map<String, String> options = new HashMap<>(Map.of(
                "insertConflictStrategy", "FAIL", "updateMissingStrategy", "FAIL", "deleteMissingStrategy", "FAIL"));
        options.put("applyMode", List.of("TRANSACTIONAL", "BATCH_OPTIMIZED").get(dice.nextInt(2)));
        options.put("applyThreads", List.of("1", "2", "4").get(dice.nextInt(3)));
        return options;
    }

    private static void awaitProgress(Bactrian bactrian, CrashEnd target, SchemaCrashLoad load) {
        String before = target.newest("ledger");
        bactrian.process.await("rows arrive again", Duration.ofMillis(100), () -> {
            load.check();
            bactrian.refuseStops();
            String newest = target.newest("ledger");
            load.arrived(Integer.parseInt(newest));
            return !newest.equals(before);
        });
    }

    /** Returns how many rows there are. */
    private long awaitEqual(Bactrian bactrian, CrashEnd.Relational source, CrashEnd target) {
        Map<String, List<String>> tables = source.tables();
        String[] obstacle = {""};
        Waiting.until(
                "the target equals the source, with seed " + seed,
                Duration.ofSeconds(1),
                () -> {
                    bactrian.refuseStops();
                    obstacle[0] = warning(bactrian)
                            .or(() -> tables.entrySet().stream()
                                    .flatMap(table ->
                                            difference(source, target, table.getKey(), table.getValue()).stream())
                                    .findFirst())
                            .orElse("");
                    return obstacle[0].isEmpty();
                },
                () -> obstacle[0] + "\n" + bactrian.process.logTail());
        return tables.keySet().stream()
                .mapToLong(table -> source.rows(table, List.of("id")).size())
                .sum();
    }

    private static Optional<String> warning(Bactrian bactrian) {
        JsonNode entities = bactrian.call("GET", "/entities");
        for (JsonNode entity : entities) {
            if (entity.hasNonNull("warning")) {
                return Optional.of(entity.toString());
            }
        }
        return entities.isArray() ? Optional.empty() : Optional.of("The process does not answer.");
    }

    private static Optional<String> difference(CrashEnd source, CrashEnd target, String table, List<String> columns) {
        List<String> expected = source.rows(table, columns);
        try {
            List<String> found = target.rows(table, columns);
            return found.equals(expected)
                    ? Optional.empty()
                    : Optional.of(table + " differs: it has " + found.size() + " rows, and the source "
                            + expected.size() + ".");
        } catch (IllegalStateException lacksTableOrColumn) {
            return Optional.of(String.valueOf(lacksTableOrColumn.getMessage()));
        }
    }
}
