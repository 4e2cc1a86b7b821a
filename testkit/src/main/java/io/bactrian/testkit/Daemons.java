package io.bactrian.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.Awaitility;
import org.testcontainers.containers.GenericContainer;

/** Servers that listen on one port of the loopback address. All tests of a JVM share each, and it stops with the JVM. */
public final class Daemons {
    public static final String HOST = "127.0.0.1";

    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Map<String, Integer> PORTS = new ConcurrentHashMap<>();

    private interface Command {
        List<String> in(Path folder, int port) throws IOException;
    }

    private Daemons() {}

    /** The port of Redis: in a container where Docker runs, and otherwise the {@code redis-server} on the {@code PATH}. */
    public static int redis() {
        return PORTS.computeIfAbsent(
                "Redis",
                name -> Requirement.docker()
                        ? container("redis:7", 6379, Map.of())
                        : local(
                                name,
                                (folder, port) -> List.of(
                                        program("redis-server"),
                                        "--bind",
                                        HOST,
                                        "--port",
                                        Integer.toString(port),
                                        "--save",
                                        "")));
    }

    /** The port of Cassandra: in a container where Docker runs, and otherwise from the jars in {@code CASSANDRA_HOME/lib}. */
    public static int cassandra() {
        return PORTS.computeIfAbsent(
                "Cassandra",
                name -> Requirement.docker()
                        ? container("cassandra:5.0", 9042, Map.of("MAX_HEAP_SIZE", "512M", "HEAP_NEWSIZE", "128M"))
                        : local(name, LocalCassandra::command));
    }

    /** The port of dynalite, an emulator of DynamoDB that takes any credentials. */
    public static int dynamoDb() {
        return node("dynalite", "server({createTableMs: 0})");
    }

    /** The port of an emulator of Cosmos DB, which takes any key. It has no TLS, and no direct mode. */
    public static int cosmosDb() {
        System.setProperty("COSMOS.DISABLE_IMDS_ACCESS", "true");
        System.setProperty("COSMOS.HTTP_CONNECTION_WITHOUT_TLS_ALLOWED", "true");
        return node("@vercel/cosmosdb-server", "server.createHttpServer({keepAlive: true})");
    }

    private static int node(String module, String server) {
        return PORTS.computeIfAbsent(
                module,
                name -> local(
                        name,
                        (folder, port) -> List.of(
                                program("node"),
                                "-e",
                                "const server = require(process.argv[1]); const http = " + server
                                        + "; http.keepAliveTimeout = 0; http.listen(" + port + ", '" + HOST + "')",
                                installed("EMULATORS_HOME", "node_modules/" + module)
                                        .toString())));
    }

    /** A file or folder under the folder that an environment variable names. */
    static Path installed(String variable, String path) {
        return Optional.ofNullable(System.getenv(variable))
                .map(home -> Path.of(home, path).toAbsolutePath())
                .filter(Files::exists)
                .orElseThrow(() -> Requirement.missing(
                        "The test needs " + variable + " set to a folder with " + path + ", as .ci/run makes one"));
    }

    private static String program(String name) {
        return Requirement.program(name)
                .orElseThrow(() -> Requirement.missing("The test needs " + name + " on the PATH"))
                .toString();
    }

    private static int container(String image, int port, Map<String, String> environment) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container
                .withEnv(environment)
                .withExposedPorts(port)
                .withStartupTimeout(PATIENCE)
                .start();
        return container.getMappedPort(port);
    }

    private static int local(String name, Command command) {
        try {
            Path folder = Files.createTempDirectory("bactrian-server");
            Path log = folder.resolve("log");
            int port = LocalMySql.freePort();
            Process process = new ProcessBuilder(command.in(folder, port))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> LocalMySql.stop(process, folder)));
            Awaitility.await().atMost(PATIENCE).ignoreExceptions().until(() -> {
                if (process.isAlive()) {
                    new Socket(InetAddress.getLoopbackAddress(), port).close();
                }
                return true;
            });
            if (!process.isAlive()) {
                throw new IOException(Files.readString(log));
            }
            return port;
        } catch (IOException e) {
            throw new IllegalStateException("Cannot start " + name + ": " + e.getMessage(), e);
        }
    }
}
