package io.bactrian.bench;

import static java.util.Objects.requireNonNull;

import io.bactrian.testkit.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code bench/run} starts. */
public final class BenchMain {
    private BenchMain() {}

    public static void main(String[] words) throws IOException {
        Map<String, Integer> numbers =
                new HashMap<>(Map.of("--rows", 1_000_000, "--rounds", 3, "--faults", 200, "--seed", 1));
        List<String> names = new ArrayList<>();
        for (int i = 0; i < words.length; i++) {
            if (numbers.containsKey(words[i]) && i + 1 < words.length && words[i + 1].matches("[1-9]\\d{0,8}")) {
                numbers.put(words[i], Integer.valueOf(words[i + 1]));
                i++;
            } else {
                names.add(words[i]);
            }
        }
        Function<String, Integer> number = name -> requireNonNull(numbers.get(name));
        List<String> known = Comparisons.NAMES;
        Matcher pair = Pattern.compile("crashes (postgresql|mysql|mariadb) (postgresql|mysql|mariadb|mongodb)")
                .matcher(String.join(" ", names));
        Matcher twoWay = Pattern.compile("crashes two-way (postgresql|mysql|mariadb) (postgresql|mysql|mariadb)")
                .matcher(String.join(" ", names));
        if (!names.equals(List.of("crashes")) && !pair.matches() && !twoWay.matches() && !known.containsAll(names)) {
            System.err.println("Usage: bench/run [--rows N] [--rounds N] [" + String.join("|", known)
                    + "]...\n       bench/run crashes [[two-way] postgresql|mysql|mariadb postgresql|mysql|mariadb|mongodb]"
                    + " [--faults N] [--seed N]");
            System.exit(2);
        }
        try (Stage stage = new Stage(Path.of("").toAbsolutePath())) {
            if (pair.matches()) {
                System.out.println(
                        new SchemaCrashHarness(stage, kind(pair.group(1)), kind(pair.group(2)), number.apply("--seed"))
                                .run(Fault.draw(number.apply("--faults"), number.apply("--seed"))));
            } else if (twoWay.matches()) {
                System.out.println(new TwoWayCrashHarness(stage, number.apply("--seed"))
                        .run(
                                Product.valueOf(kind(twoWay.group(1)).name()),
                                Product.valueOf(kind(twoWay.group(2)).name()),
                                Fault.draw(number.apply("--faults"), number.apply("--seed"))));
            } else if (names.contains("crashes")) {
                System.out.println(new CrashHarness(stage, number.apply("--seed"))
                        .run(Fault.draw(number.apply("--faults"), number.apply("--seed"))));
            } else {
                int rows = Math.max(1, number.apply("--rows") / 20_000) * 20_000;
                int rounds = number.apply("--rounds");
                Comparisons comparisons = new Comparisons(stage, rows);
                Report report = new Report(
                        (names.isEmpty() ? known : names)
                                .stream()
                                        .flatMap(name -> comparisons.lines(name).stream())
                                        .toList(),
                        rounds);
                System.out.printf(
                        Locale.ROOT,
                        "Changes a second, medians of %d, with --rows %d on %d cores.%n%n%s%n%n%s%n",
                        rounds,
                        rows,
                        Runtime.getRuntime().availableProcessors(),
                        report.table(),
                        report.cpuTable());
            }
        }
        System.exit(0);
    }

    private static CrashEnd.Kind kind(String word) {
        return CrashEnd.Kind.valueOf(word.toUpperCase(Locale.ROOT));
    }
}
