package io.bactrian.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** An installed MariaDB or MySQL, in a temporary folder. It stops with the JVM. */
final class LocalMySql {
    private LocalMySql() {}

    static Server start(ServerVersion version) throws IOException {
        Product product = version.product;
        String daemon = daemon(version).toString();
        Path folder = Files.createTempDirectory("bactrian-" + product.name().toLowerCase(Locale.ROOT));
        Path log = folder.resolve("log");
        List<String> common = List.of(
                "--no-defaults",
                "--tmpdir=" + folder,
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"));
        Process install = product == Product.MYSQL
                ? run(log, daemon, common, List.of("--initialize-insecure", "--innodb-doublewrite=0"))
                : run(log, program(version, "mariadb-install-db").toString(), common, List.of("--skip-test-db"));
        if (install.onExit().join().exitValue() != 0) {
            throw new IOException(Files.readString(log));
        }

        int port = freePort();
        List<String> options = new ArrayList<>(Settings.mysql(product));
        options.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--init-file=" + Files.writeString(folder.resolve("init.sql"), Settings.mysqlUser())));
        Process process = run(log, daemon, common, options);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process, folder)));

        Server server = new Server(product, "127.0.0.1", port);
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() ->
                        !process.isAlive() || !server.system().rows("select 1").isEmpty());
        if (!process.isAlive()) {
            throw new IOException(Files.readString(log));
        }
        return server;
    }

    private static Path daemon(ServerVersion version) {
        // The mysqld on the PATH may well be MariaDB's.
        return version.product == Product.MARIADB
                ? program(version, "mariadbd")
                : version.home().map(home -> home.resolve("bin/mysqld")).orElseThrow(version::missing);
    }

    private static Path program(ServerVersion version, String name) {
        return Requirement.program(
                        name, version.home().map(home -> home + "/bin").orElse("/usr/sbin"))
                .orElseThrow(() -> Requirement.missing("MariaDB needs Docker, or " + name + " on the PATH"));
    }

    private static Process run(Path log, String program, List<String> common, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(common);
        command.addAll(options);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static void stop(Process process, Path folder) {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
