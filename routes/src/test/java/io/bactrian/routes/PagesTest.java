package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's links lead somewhere, and the messages that it quotes exist. */
class PagesTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)");

    @Test
    void everyLinkHasItsFileAndItsHeading() {
        List<String> broken = Snippet.pages().stream()
                .flatMap(page -> LINK.matcher(Resources.text(page))
                        .results()
                        .filter(link -> !exists(
                                link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)), link.group(2)))
                        .map(link -> page + ": " + link.group()))
                .toList();
        assertThat(broken).isEmpty();
    }

    private static boolean exists(Path file, String anchor) {
        return Files.exists(file)
                && (anchor == null
                        || Resources.text(file)
                                .lines()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.toLowerCase(Locale.ROOT)
                                        .replaceAll("^#+ |[^\\w -]", "")
                                        .replace(' ', '-'))
                                .anyMatch(anchor::equals));
    }

    @Test
    void theReadmeListsEveryPage() {
        assertThat(Resources.text(Path.of("../README.md")))
                .contains(Resources.in("../docs", ".md").stream()
                        .map(page -> "(docs/" + page.getFileName() + ")")
                        .toList());
    }

    @Test
    void troubleshootingQuotesRealMessages() {
        String code = Stream.of("src", "catalog/src", "sources/src", "processors/src", "app/src")
                .flatMap(module -> Resources.in("../" + module + "/main", ".java").stream())
                .map(Resources::text)
                .collect(Collectors.joining())
                .replaceAll("\"\\s*\\+\\s*\"", "");
        List<String> quoted = Resources.text(Path.of("../docs/troubleshooting.md"))
                .lines()
                .filter(line -> line.startsWith("| `"))
                .flatMap(
                        line -> Stream.of(line.substring(3, line.indexOf("` |")).split("`, `")))
                .toList();
        assertThat(quoted)
                .hasSizeGreaterThan(30)
                .filteredOn(words -> !code.contains(words))
                .isEmpty();
    }
}
