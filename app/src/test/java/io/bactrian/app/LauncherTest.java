package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The script in a tree of its own, with stand-ins for Maven and Java that tell how they were called. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    @TempDir
    Path folder;

    private Path root;
    private Path source;

    @BeforeEach
    void lay() throws IOException {
        root = Files.createDirectory(folder.resolve("my checkout"));
        Files.copy(Path.of("..", "bactrian"), root.resolve("bactrian"), StandardCopyOption.COPY_ATTRIBUTES);
        String bin = "app/src/main/dist/bin";
        Files.copy(
                Path.of("..", bin, "bactrian"),
                Files.createDirectories(root.resolve(bin)).resolve("bactrian"));
        source = Files.writeString(
                Files.createDirectories(root.resolve("src/main")).resolve("A.java"), "one");
        program("mvn", """
                echo built >>builds; echo noise
                mkdir -p app/target; cat src/main/A.java >app/target/bactrian-app.jar; printf %s "$PWD/bactrian" >app/target/classpath.txt
                """);
        program("java", """
                [ "$1" = -version ] && exit
                printf '<%s>' "$@"; echo; read -r wait; cat "${CLASSPATH%%:*}"
                """);
    }

    private void program(String name, String script) throws IOException {
        Path file =
                Files.writeString(Files.createDirectories(folder.resolve("bin")).resolve(name), "#!/bin/sh\n" + script);
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private Process launch(Map<String, String> environment, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(root.resolve("bactrian").toString()), Stream.of(arguments))
                        .toList());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        folder.toString(),
                        "JAVA_OPTS",
                        "",
                        "PATH",
                        folder.resolve("bin") + ":" + System.getenv("PATH")));
        builder.environment().putAll(environment);
        return builder.directory(folder.toFile()).start();
    }

    private static Outcome finish(Process process) throws Exception {
        process.getOutputStream().close();
        String out = process.inputReader().lines().collect(Collectors.joining("\n"));
        return new Outcome(process.waitFor(), out, process.errorReader().lines().collect(Collectors.joining("\n")));
    }

    @Test
    void buildsOnceWhenSeveralStartAndPassesItsArgumentsOn() throws Exception {
        Process first = launch(Map.of("JAVA_OPTS", "-Xmx256m -XX:+UseG1GC"), "run", "a b.yaml");
        Process second = launch(Map.of());

        assertThat(finish(first).exits(0).out())
                .contains("<-Xmx256m><-XX:+UseG1GC><io.bactrian.app.Main><run><a b.yaml>")
                .doesNotContain("noise", "Parallel");
        assertThat(finish(second).exits(0).out()).endsWith("one");
        assertThat(finish(launch(Map.of())).exits(0).err()).isEmpty();
        assertThat(root.resolve("builds")).content().hasLineCount(1);
    }

    @Test
    void aRebuildLeavesARunningProcessItsJars() throws Exception {
        Process old = launch(Map.of());
        assertThat(old.inputReader().readLine()).contains("Main");
        Files.writeString(source, "two");

        assertThat(finish(launch(Map.of())).exits(0).out()).endsWith("two");
        assertThat(finish(old).exits(0).out()).isEqualTo("one");

        Files.writeString(source, "three");
        finish(launch(Map.of())).exits(0);
        assertThat(root.resolve("target/launcher").toFile().list()).hasSize(1);
    }

    @Test
    void saysWhatIsMissingOrBroken() throws Exception {
        assertThat(finish(launch(Map.of("JAVA_HOME", root.toString()))).exits(2).err())
                .contains("Install a JDK");
        program("mvn", "exit 1");
        assertThat(finish(launch(Map.of())).exits(1).err()).contains("the build failed");
        program("java", "echo 'openjdk version \"11.0.2\"' >&2");
        assertThat(finish(launch(Map.of())).exits(2).err()).contains("too old");
    }
}
