package io.bactrian.routes;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A YAML or Java block of the manual. */
record Snippet(Path page, long line, String language, String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(yaml|yml|java)\\n(.*?)^ *```");

    static List<Path> pages() {
        return Stream.concat(Stream.of(Path.of("../README.md")), Resources.in("../docs", ".md").stream())
                .toList();
    }

    static List<Snippet> all() {
        return pages().stream().flatMap(Snippet::of).toList();
    }

    private static Stream<Snippet> of(Path page) {
        String text = Resources.text(page);
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Snippet(
                        page, text.substring(0, block.start(2)).lines().count(), block.group(1), block.group(2)));
    }

    /** Whether its lines stand together in a file that the tests run, however deeply indented. */
    boolean isExcerpt() {
        return Stream.of("examples", "kamelets", "camel-k", "runtimes", "src/main")
                .flatMap(folder -> Resources.in(folder, "." + language).stream())
                .anyMatch(file -> flat(Resources.text(file)).contains(flat(text)));
    }

    private static String flat(String lines) {
        return lines.lines().map(String::strip).collect(Collectors.joining("\n", "\n", "\n"));
    }

    /** The text, with a value for each placeholder that is valid as a name and as a number. */
    String filled() {
        return text.replaceAll("\\{\\{[^{}]+}}", "1");
    }

    @Override
    public String toString() {
        return page.getFileName() + ":" + line;
    }
}
