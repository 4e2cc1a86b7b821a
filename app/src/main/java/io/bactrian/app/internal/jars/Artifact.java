package io.bactrian.app.internal.jars;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A jar by its Maven coordinates. */
public record Artifact(String group, String name, String version) {
    private static final Pattern COORDINATES = Pattern.compile("(\\w[\\w.-]*):(\\w[\\w.-]*):(\\w[\\w.+-]*)");

    static Optional<Artifact> parse(String text) {
        Matcher parts = COORDINATES.matcher(text);
        return parts.matches()
                ? Optional.of(new Artifact(parts.group(1), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return group + ":" + name + ":" + version;
    }
}
