package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked in an empty folder and run by a Java that has no compiler and no other tool. */
@DisabledOnOs(OS.WINDOWS)
class DistributionIT {
    private static final String JRE_MODULES =
            "java\\..*|jdk\\.(charsets|crypto\\..*|httpserver|management|naming\\.dns|net|security\\..*|unsupported|zipfs)";

    @TempDir
    static Path root;

    private static Path home;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws Exception {
        home = Files.createDirectory(root.resolve("my tools"));
        ProcessBuilder tar = new ProcessBuilder("tar", "-xzf", System.getProperty("archive"), "--strip-components=1");
        try (Jvm unpacking = new Jvm(root, tar.directory(home.toFile()))) {
            unpacking.end().exits(0);
        }
        Files.createSymbolicLink(root.resolve("bactrian"), Path.of("my tools", "bin", "bactrian"));
        String modules = ModuleFinder.ofSystem().findAll().stream()
                .map(module -> module.descriptor().name())
                .filter(name -> name.matches(JRE_MODULES))
                .collect(Collectors.joining(","));
        String[] link = {
            "--add-modules", modules, "--output", root.resolve("jre").toString()
        };
        assertThat(ToolProvider.findFirst("jlink").orElseThrow().run(System.out, System.err, link))
                .isZero();
    }

    private Jvm bactrian(String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(root.resolve("bactrian").toString()), Stream.of(arguments))
                        .toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("BACTRIAN_"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        root.resolve("jre").toString(),
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1",
                        "MAVEN_OPTS",
                        "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + System.getProperty("repository")
                                // A linked runtime lacks the certificates that this machine has added.
                                + " -Djavax.net.ssl.trustStore="
                                + Path.of(System.getProperty("java.home"), "lib", "security", "cacerts")));
        return new Jvm(root, builder.directory(folder.toFile()));
    }

    private Outcome finish(String... arguments) throws Exception {
        try (Jvm command = bactrian(arguments)) {
            return command.end();
        }
    }

    @Test
    void runsTheDemoInAnEmptyFolder() throws Exception {
        assertThat(finish("demo").exits(0).out())
                .containsSubsequence("UPSERT: RUNNING", "SKIP: RUNNING", "FAIL: STOPPED", "FAIL: RUNNING");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void namesAMissingDataFormatFetchesItAndRunsTheRoute() throws Exception {
        try (Shop shop = new Shop(folder).both("create table t(id int primary key)")) {
            shop.source.execute("insert into t values (1)");
            String route = shop.file(
                    "route.yaml",
                    shop.yaml() + "- from:\n    uri: direct:csv\n    steps:\n      - unmarshal: {csv: {}}\n");

            assertThat(finish("run", route, "--port", "0").exits(2).err())
                    .contains(
                            "org.apache.camel:camel-csv:4.",
                            home.toRealPath().resolve("ext").toString());
            finish("add", "csv").exits(0);

            List<String> added = List.of(home.resolve("ext").toFile().list());
            assertThat(added)
                    .anyMatch(name -> name.contains("commons-csv"))
                    .noneMatch(name -> name.contains("camel-api"));
            try (Jvm run = bactrian("run", route, "--port", "0")) {
                assertThat(new Rest(run.url(), shop.name)
                                .streaming()
                                .send("GET", "/", "")
                                .body())
                        .contains("<title>Bactrian");
                shop.expect("select id from t", "1");
                run.terminate().exits(0);
            }
        }
    }

    @Test
    void saysThatAJavaRouteNeedsAJdk() throws Exception {
        Files.writeString(folder.resolve("Route.java"), "public class Route {}");

        assertThat(finish("run", "Route.java").exits(2).err()).contains("no compiler", "JDK");
    }
}
