package io.bactrian.internal.options;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Typed access to options that were given as text. It remembers which names were asked for, to tell the unknown. */
final class OptionReader {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6}|\\d{1,18}(?=\\s*B?$))\\s*([KMGT]?)I?B?");
    private static final Pattern TIME = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|d)?\\s*");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private final Map<String, String> values;
    private final String prefix;
    private final Set<String> names = new LinkedHashSet<>();
    private final Set<String> families = new LinkedHashSet<>();

    /** {@code prefix} is what stood before each name in the route, for messages. */
    OptionReader(Map<String, String> values, String prefix) {
        this.values = values;
        this.prefix = prefix;
    }

    Optional<String> text(String name) {
        names.add(name);
        Optional<String> value = Optional.ofNullable(values.get(name)).map(String::strip);
        if (value.filter(String::isEmpty).isPresent()) {
            throw new ConfigurationException(
                    "The option " + prefix + name + " is empty. Give it a value, or leave it out.");
        }
        return value;
    }

    <E extends Enum<E>> E choice(String name, E otherwise) {
        return text(name)
                .map(value -> Spelling.choice(prefix + name, value, otherwise.getDeclaringClass()))
                .orElse(otherwise);
    }

    boolean flag(String name, boolean otherwise) {
        return text(name)
                .map(value -> Boolean.valueOf(Spelling.choice(prefix + name, value, List.of("true", "false"))))
                .orElse(otherwise);
    }

    int count(String name, int most) {
        String value = text(name).orElse("1");
        int count = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
        if (count < 1 || count > most) {
            throw bad(name, value, "a whole number from 1 to " + most);
        }
        return count;
    }

    long size(String name, String otherwise) {
        String value = text(name).orElse(otherwise);
        Matcher size = SIZE.matcher(value.toUpperCase(Locale.ROOT));
        if (!size.matches() || Long.parseLong(size.group(1)) == 0) {
            throw bad(name, value, "a size such as 500MB or 10GB");
        }
        return Long.parseLong(size.group(1))
                << (size.group(2).isEmpty() ? 0 : 10 * (1 + "KMGT".indexOf(size.group(2))));
    }

    /** A duration as Camel writes them, such as {@code 1h30m}, or in ISO 8601; nothing for {@code none}. */
    Optional<Duration> duration(String name, String otherwise) {
        String value = text(name).orElse(otherwise).toLowerCase(Locale.ROOT);
        if (value.equals("none")) {
            return Optional.empty();
        } else if (value.matches("p(?=.)(\\d{1,6}d)?(t(?=.)(\\d{1,6}h)?(\\d{1,6}m)?(\\d{1,9}s)?)?")) {
            return Optional.of(Duration.parse(value));
        }
        Duration total = Duration.ZERO;
        Matcher part = TIME.matcher(value);
        for (int at = 0; at < value.length(); at = part.end()) {
            if (!part.region(at, value.length()).lookingAt()) {
                throw bad(name, value, "a duration such as 30s, 10m or 1h30m, or none");
            }
            total = total.plusMillis(
                    Long.parseLong(part.group(1)) * MILLIS.getOrDefault(String.valueOf(part.group(2)), 1L));
        }
        return Optional.of(total);
    }

    /** The options named {@code family.<column>}, by column. Their values are kept as they are. */
    Map<String, String> family(String family) {
        families.add(family + ".");
        Map<String, String> members = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(family + ".") && name.length() > family.length() + 1) {
                members.put(name.substring(family.length() + 1), value);
            }
        });
        return members;
    }

    /** Refuses each option that nobody has asked for. */
    void refuseUnknown() {
        for (String name : values.keySet()) {
            if (!names.contains(name)
                    && families.stream().noneMatch(family -> name.startsWith(family) && !name.equals(family))) {
                String column = name.contains(".") ? name.substring(name.indexOf('.') + 1) : "<column>";
                List<String> known = Stream.concat(
                                names.stream(), families.stream().map(family -> family + column))
                        .map(each -> prefix + each)
                        .toList();
                throw new ConfigurationException(
                        "Unknown option " + prefix + name + "." + Spelling.suggestion(prefix + name, known)
                                + (values.getOrDefault(name, "").isEmpty()
                                        ? " If it is the rest of a value that holds &, write that value as RAW(...)."
                                        : ""));
            }
        }
    }

    private ConfigurationException bad(String name, String value, String expected) {
        return new ConfigurationException(
                "Cannot read \"" + Values.oneLine(value) + "\" for " + prefix + name + ". It takes " + expected + ".");
    }
}
