package io.bactrian.bench;

import static java.util.Objects.requireNonNull;

import io.bactrian.bench.Race.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes each run once in each round, one after the other, and sets the medians in a table. */
final class Report {
    /** One thing to measure. Lines that name the same one share its measurements. */
    record Run(String name, Supplier<Outcome> measure) {}

    /** @param heap whether it compares the memory that the runs left in use, in place of their figures */
    record Line(Run run, Run baseline, boolean heap) {}

    private final List<Line> lines;
    private final Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();

    Report(List<Line> lines, int rounds) {
        this.lines = lines;
        Map<String, Run> runs = new LinkedHashMap<>();
        lines.forEach(line -> Stream.of(line.run, line.baseline).forEach(run -> runs.putIfAbsent(run.name, run)));
        for (int round = 1; round <= rounds; round++) {
            for (Run run : runs.values()) {
                Outcome outcome = run.measure.get();
                outcomes.computeIfAbsent(run.name, unused -> new ArrayList<>()).add(outcome);
                System.err.printf(Locale.ROOT, "round %d: %s: %,.0f%n", round, run.name, outcome.figure());
            }
        }
    }

    String table() {
        return "| Bactrian | | Against | | Ratio | In each round |\n|---|--:|---|--:|--:|---|\n"
                + lines.stream().map(this::row).collect(Collectors.joining("\n"));
    }

    /** The medians of the processor time in each run that has it. */
    String cpuTable() {
        return "| CPU seconds | Source | Target | Own process |\n|---|--:|--:|--:|\n"
                + outcomes.entrySet().stream()
                        .filter(run -> !run.getValue().get(0).cpu().equals(CpuSeconds.UNKNOWN))
                        .map(run -> String.format(
                                Locale.ROOT,
                                "| %s | %.1f | %.1f | %.1f |",
                                run.getKey(),
                                median(run.getValue(), CpuSeconds::source),
                                median(run.getValue(), CpuSeconds::target),
                                median(run.getValue(), CpuSeconds::contender)))
                        .collect(Collectors.joining("\n"));
    }

    private String row(Line line) {
        double[] ours = figures(line.run, line.heap);
        double[] theirs = figures(line.baseline, line.heap);
        return String.format(
                Locale.ROOT,
                "| %s | %,.0f | %s | %,.0f | %.2f | %s |",
                (line.heap ? "MB of heap in use after " : "") + line.run.name,
                median(ours),
                line.baseline.name.replace(line.run.name + ", ", ""),
                median(theirs),
                median(ours) / median(theirs),
                IntStream.range(0, ours.length)
                        .mapToObj(round -> String.format(Locale.ROOT, "%.2f", ours[round] / theirs[round]))
                        .collect(Collectors.joining(", ")));
    }

    private double[] figures(Run run, boolean heap) {
        return requireNonNull(outcomes.get(run.name)).stream()
                .mapToDouble(outcome -> heap ? outcome.heap() : outcome.figure())
                .toArray();
    }

    private static double median(List<Outcome> rounds, ToDoubleFunction<CpuSeconds> part) {
        return median(rounds.stream().map(Outcome::cpu).mapToDouble(part).toArray());
    }

    private static double median(double[] figures) {
        double[] sorted = Arrays.stream(figures).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
