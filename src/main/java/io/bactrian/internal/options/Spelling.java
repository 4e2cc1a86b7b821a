package io.bactrian.internal.options;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads names and choices strictly, and answers a typo with the nearest right word. */
public final class Spelling {
    /** What other tools call these choices. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "SKIP", "(insert)?ignore|(do)?nothing|keep|discard",
            "UPSERT", "overwrite|replace|merge|(do)?update",
            "FAIL", "error|abort|stop|reject");

    private Spelling() {}

    /** The constant that a value names, in any letter case. */
    public static <E extends Enum<E>> E choice(String option, String value, Class<E> type) {
        List<String> names =
                Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
        return Enum.valueOf(type, choice(option, value, names));
    }

    /** The choice that a value names, in any letter case. */
    public static String choice(String option, String value, List<String> choices) {
        return choices.stream()
                .filter(value.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("Unknown value \"" + Values.oneLine(value) + "\" for "
                        + option + "." + meant(value, choices) + " It takes " + String.join(", ", choices) + "."));
    }

    /** The nearest spelling may mean the opposite: IGNORE is nearer to UPSERT than to SKIP. So only a typo gets one. */
    private static String meant(String value, List<String> choices) {
        String word = value.strip().toLowerCase(Locale.ROOT);
        List<String> synonyms = choices.stream()
                .filter(choice -> word.replaceAll("[-_ ]", "").matches(SYNONYMS.getOrDefault(choice, "(?!)")))
                .toList();
        return suggestion(
                value,
                !synonyms.isEmpty()
                        ? synonyms
                        : choices.stream()
                                .filter(choice -> remoteness(word, choice.toLowerCase(Locale.ROOT)) <= 2)
                                .toList());
    }

    /** A sentence that offers the nearest candidate, with a space in front; empty if there is no candidate. */
    public static String suggestion(String word, Collection<String> candidates) {
        String wanted = word.strip().toLowerCase(Locale.ROOT);
        return candidates.stream()
                .min(Comparator.comparingInt(candidate -> remoteness(wanted, candidate.toLowerCase(Locale.ROOT))))
                .map(nearest -> " Did you mean " + nearest + "?")
                .orElse("");
    }

    /** A name that lacks only its qualifier, or its end, is as near as a name with one wrong letter. */
    private static int remoteness(String word, String candidate) {
        if (word.length() > 3 && candidate.startsWith(word)) {
            return candidate.equals(word) ? 0 : 1;
        }
        return Math.min(
                distance(word, candidate), 1 + distance(word, candidate.substring(candidate.lastIndexOf('.') + 1)));
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
