package io.bactrian.routes;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** The versions that the parent POM sets. */
final class Versions {
    static final String PROJECT = first("<version>(.+)</version>");
    static final String CAMEL = first("<camel.version>(.+)</camel.version>");

    private Versions() {}

    private static String first(String pattern) {
        return Pattern.compile(pattern)
                .matcher(Resources.text(Path.of("../pom.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
