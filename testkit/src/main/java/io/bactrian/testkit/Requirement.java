package io.bactrian.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;
import org.testcontainers.DockerClientFactory;

/** What a test needs of the machine. */
public final class Requirement {
    private Requirement() {}

    /** Whether containers can be started. */
    public static boolean docker() {
        Path home = Path.of(System.getProperty("user.home"));
        boolean configured = System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                Path.of("/var/run/docker.sock"),
                                home.resolve(".docker"),
                                home.resolve(".testcontainers.properties"))
                        .anyMatch(Files::exists);
        return configured && DockerClientFactory.instance().isDockerAvailable();
    }

    /** What skips the test, or with {@code CI=true} fails it: there, a server that can be installed must be. */
    public static RuntimeException missing(String reason) {
        return Boolean.parseBoolean(System.getenv("CI"))
                ? new IllegalStateException(reason)
                : new TestAbortedException(reason);
    }

    /** The first executable of this name in these folders, or else on the {@code PATH}. */
    public static Optional<Path> program(String name, String... folders) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(
                        Stream.of(folders),
                        Pattern.compile(java.io.File.pathSeparator).splitAsStream(path))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
