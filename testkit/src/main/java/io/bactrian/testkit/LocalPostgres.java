package io.bactrian.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.awaitility.Awaitility;

/** An installed PostgreSQL, or else the binaries on the class path. It stops with the JVM. */
final class LocalPostgres {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private LocalPostgres() {}

    static Server start(ServerVersion version) throws IOException {
        Optional<Path> home = version.home();
        if (home.isEmpty() && version != ServerVersion.POSTGRESQL) {
            throw version.missing();
        }
        int port = home.isPresent() ? installed(home.get().resolve("bin")) : embedded();
        Sql sql = superuser(port);
        sql.execute("create role " + Server.USER + " superuser replication login password '" + Server.PASSWORD + "'");
        Files.writeString(Path.of(sql.rows("show hba_file").get(0)), """
                host all postgres 127.0.0.1/32 trust
                host all all 127.0.0.1/32 md5
                host replication all 127.0.0.1/32 md5
                """);
        sql.execute("select pg_reload_conf()");
        return new Server(Product.POSTGRESQL, Daemons.HOST, port);
    }

    private static int embedded() throws IOException {
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setPGStartupWait(PATIENCE)
                .setLocaleConfig("locale", "C")
                .setServerConfig("log_min_messages", "fatal")
                .setServerConfig("listen_addresses", Daemons.HOST);
        Settings.POSTGRESQL.forEach(builder::setServerConfig);
        return builder.start().getPort();
    }

    private static int installed(Path bin) throws IOException {
        Path folder = Files.createTempDirectory("bactrian-postgresql");
        Path log = folder.resolve("log");
        String data = "--pgdata=" + folder.resolve("data");
        List<String> initdb = List.of(data, "--auth=trust", "--username=postgres", "-EUTF8", "--locale=C", "--no-sync");
        if (run(bin.resolve("initdb"), initdb, log).onExit().join().exitValue() != 0) {
            throw new IOException(Files.readString(log));
        }

        int port = LocalMySql.freePort();
        List<String> options = new ArrayList<>(List.of(
                "-D" + folder.resolve("data"),
                "--port=" + port,
                "--listen_addresses=" + Daemons.HOST,
                "--unix_socket_directories=",
                "--timezone=UTC"));
        Settings.POSTGRESQL.forEach((name, value) -> options.add("--" + name + "=" + value));
        Process process = run(bin.resolve("postgres"), options, log);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                // A killed server would leave its shared memory behind.
                run(bin.resolve("pg_ctl"), List.of(data, "--mode=immediate", "stop"), log)
                        .onExit()
                        .join();
            } catch (IOException e) {
                throw new IllegalStateException("Cannot stop PostgreSQL: " + e.getMessage(), e);
            } finally {
                LocalMySql.stop(process, folder);
            }
        }));
        Awaitility.await()
                .atMost(PATIENCE)
                .ignoreExceptions()
                .until(() ->
                        !process.isAlive() || !superuser(port).rows("select 1").isEmpty());
        if (!process.isAlive()) {
            throw new IOException(Files.readString(log));
        }
        return port;
    }

    private static Process run(Path program, List<String> options, Path log) throws IOException {
        // PostgreSQL refuses to run as root, so root starts it in a user namespace, as the embedded server does.
        List<String> command = new ArrayList<>(
                System.getProperty("user.name").equals("root") ? List.of("unshare", "--user") : List.of());
        command.add(program.toString());
        command.addAll(options);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
    }

    private static Sql superuser(int port) {
        return new Sql(new UrlDataSource(Product.POSTGRESQL.jdbcUrl(Daemons.HOST, port, "postgres"), "postgres", ""));
    }
}
