package io.bactrian.bench;

import static java.util.Objects.requireNonNull;

import io.bactrian.bench.Race.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The benchmark's table. Each line sets a figure against a baseline from the same run, since only ratios mean anything
 * on a shared machine. Both are measured once in each round, one after the other, and the medians are printed.
 */
final class Comparisons {
    /** One thing to measure. Lines that name the same one share its measurements. */
    private record Figure(String name, DoubleSupplier measure) {}

    private record Line(Figure figure, Figure baseline) {}

    private final Stage stage;
    private final int rows;
    private final int rounds;

    Comparisons(Stage stage, int rows, int rounds) {
        this.stage = stage;
        this.rows = Math.max(1, rows / 20_000) * 20_000;
        this.rounds = rounds;
    }

    static List<String> names() {
        return List.of(
                "inserts",
                "mixed",
                "snapshot",
                "upsert",
                "skip",
                "skip-all",
                "latency",
                "backlog",
                "tenfold",
                "tables",
                "mariadb",
                "mongodb",
                "bulk",
                "batch-optimized",
                "threads");
    }

    private Line line(String name) {
        Workload inserts = Workload.inserts(rows);
        Figure plain = ours("inserts", inserts, Place.POSTGRESQL);
        return switch (name) {
            case "inserts" -> againstSink("inserts", inserts, Place.POSTGRESQL);
            case "mixed" -> againstSink("small mixed transactions", Workload.mixed(rows), Place.POSTGRESQL);
            case "snapshot" -> againstSink("snapshot", inserts.asSnapshot(), Place.POSTGRESQL);
            case "upsert" -> againstSink("inserts, 10% colliding", inserts.colliding(10), Place.POSTGRESQL);
            case "skip" ->
                new Line(
                        ours(
                                "inserts, 10% colliding",
                                inserts.colliding(10), Place.POSTGRESQL, "insertConflictStrategy=SKIP"),
                        plain);
            case "skip-all" ->
                new Line(
                        ours(
                                "inserts, all colliding",
                                inserts.colliding(1),
                                Place.POSTGRESQL,
                                "insertConflictStrategy=SKIP"),
                        plain);
            case "latency" ->
                new Line(
                        new Figure("p99 latency in ms", () -> Race.latency(stage, Contender.bactrian())),
                        new Figure("p99 latency in ms, JDBC sink", () -> Race.latency(stage, Contender.sink())));
            case "backlog" ->
                new Line(new Figure("inserts from the backlog", () -> Race.drainRate(stage, inserts)), plain);
            case "tenfold" ->
                new Line(ours("ten times the inserts", Workload.inserts(10L * rows), Place.POSTGRESQL), plain);
            case "tables" ->
                new Line(ours("inserts into 500 tables", Workload.insertsInto(rows, 500), Place.POSTGRESQL), plain);
            case "mariadb" -> againstSink("inserts into MariaDB", inserts, Place.MARIADB);
            case "mongodb" -> new Line(new Figure("inserts into MongoDB", () -> MongoRace.rate(stage, inserts)), plain);
            case "bulk" ->
                againstDefault("snapshot into MariaDB", inserts.asSnapshot(), Place.MARIADB, "applyMode=BULK");
            case "batch-optimized" ->
                againstDefault(
                        "updates of 20 rows", Workload.hot(rows / 5), Place.POSTGRESQL, "applyMode=BATCH_OPTIMIZED");
            case "threads" ->
                againstDefault(
                        "small transactions on 50 tables, 5 ms away",
                        Workload.spread(rows / 5, 50),
                        Place.DISTANT,
                        "applyThreads=8");
            default -> throw new IllegalArgumentException(name);
        };
    }

    private Figure ours(String name, Workload workload, Place place, String... options) {
        boolean skips = List.of(options).contains("insertConflictStrategy=SKIP");
        return new Figure(
                String.join(
                        ", ", Stream.concat(Stream.of(name), Stream.of(options)).toList()),
                () -> Race.rate(stage, workload, place, Contender.bactrian(options), skips));
    }

    private Line againstSink(String name, Workload workload, Place place) {
        return new Line(
                ours(name, workload, place),
                new Figure(name + ", JDBC sink", () -> Race.rate(stage, workload, place, Contender.sink(), false)));
    }

    private Line againstDefault(String name, Workload workload, Place place, String option) {
        return new Line(ours(name, workload, place, option), ours(name, workload, place));
    }

    void print(List<String> names) {
        List<Line> lines = names.stream().map(this::line).toList();
        Map<String, Figure> figures = new LinkedHashMap<>();
        lines.forEach(line ->
                Stream.of(line.figure, line.baseline).forEach(figure -> figures.putIfAbsent(figure.name, figure)));
        Map<String, List<Double>> results = new HashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Figure figure : figures.values()) {
                double result = figure.measure.getAsDouble();
                results.computeIfAbsent(figure.name, unused -> new ArrayList<>())
                        .add(result);
                System.err.printf(Locale.ROOT, "round %d: %s: %,.0f%n", round, figure.name, result);
            }
        }
        Function<Figure, Double> median = figure -> requireNonNull(results.get(figure.name)).stream()
                .sorted()
                .toList()
                .get(rounds / 2);
        System.out.printf(
                Locale.ROOT,
                "Changes a second, medians of %d, with --rows %d on %d cores.%n%n",
                rounds,
                rows,
                Runtime.getRuntime().availableProcessors());
        System.out.println("| Bactrian | | Against | | Ratio |\n|---|--:|---|--:|--:|");
        for (Line line : lines) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %s | %,.0f | %.2f |%n",
                    line.figure.name,
                    median.apply(line.figure),
                    line.baseline.name.replace(line.figure.name + ", ", ""),
                    median.apply(line.baseline),
                    median.apply(line.figure) / median.apply(line.baseline));
        }
    }
}
