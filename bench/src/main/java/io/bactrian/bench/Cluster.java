package io.bactrian.bench;

import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Requirement;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An installed PostgreSQL in a temporary folder, which can be crashed. It commits durably, as a real one would. */
final class Cluster implements AutoCloseable {
    static final String USER = "postgres";
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    final int port = freePort();
    private final Path programs = programs();
    private final Path folder;

    Cluster() throws IOException {
        folder = Files.createTempDirectory("bactrian-cluster");
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
        }
        run("initdb", "-A", "trust", "-U", USER, "-E", "UTF8", "--locale=C", "-N");
        Files.writeString(folder.resolve("data/postgresql.conf"), """
                port = %d
                listen_addresses = '127.0.0.1'
                unix_socket_directories = ''
                wal_level = logical
                shared_buffers = 512MB
                max_wal_size = 8GB
                min_wal_size = 4GB
                max_prepared_transactions = 32
                wal_sender_timeout = 0
                wal_retrieve_retry_interval = 50ms
                timezone = 'UTC'
                """.formatted(port), StandardOpenOption.APPEND);
        start();
    }

    private static Path programs() {
        String[] debian = IntStream.iterate(20, version -> version >= 13, version -> version - 1)
                .mapToObj(version -> "/usr/lib/postgresql/" + version + "/bin")
                .toArray(String[]::new);
        return Requirement.program("pg_ctl", debian)
                .map(Path::getParent)
                .orElseThrow(() -> Requirement.missing("This needs an installed PostgreSQL, with pg_ctl on the PATH"));
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** PostgreSQL does not run as root. */
    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(
                ROOT
                        ? List.of(
                                Requirement.program("runuser", "/usr/sbin")
                                        .orElseThrow()
                                        .toString(),
                                "-u",
                                USER,
                                "--")
                        : List.of());
        command.addAll(List.of(
                programs.resolve(program).toString(),
                "-D",
                folder.resolve("data").toString()));
        command.addAll(List.of(arguments));
        Child.call(folder, command);
    }

    void start() {
        try {
            run("pg_ctl", "-l", folder.resolve("log").toString(), "-w", "-t", "300", "start");
        } catch (IllegalStateException e) {
            throw new IllegalStateException("PostgreSQL did not start. Its log ends:\n" + logTail(), e);
        }
    }

    private String logTail() {
        try {
            String log = Files.readString(folder.resolve("log"));
            return log.substring(Math.max(0, log.length() - 2000));
        } catch (IOException e) {
            return e.toString();
        }
    }

    /** Stops it with no checkpoint and no goodbye, so that the next start recovers from the log. */
    void crash() {
        run("pg_ctl", "-m", "immediate", "-w", "stop");
    }

    /** Runs pgbench on the database {@code db}, without waiting for the disk. */
    void pgbench(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(programs.resolve("pgbench").toString()));
        command.addAll(List.of(arguments));
        command.add("host=127.0.0.1 port=" + port + " user=" + USER + " dbname=db options=-csynchronous_commit=off");
        Child.call(folder, command);
    }

    ProcessHandle process() {
        try {
            String id =
                    Files.readAllLines(folder.resolve("data/postmaster.pid")).get(0);
            return ProcessHandle.of(Long.parseLong(id)).orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void crashAndRecover() {
        crash();
        start();
    }

    static String url(int port, String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    UrlDataSource database(String name) {
        return new UrlDataSource(url(port, name), USER, "unused");
    }

    /** A proxy in front of it that holds each answer back for 5 ms. */
    Proxy atADistance() {
        Proxy proxy = new Proxy("127.0.0.1", port);
        proxy.delay(Duration.ofMillis(5));
        return proxy;
    }

    /** An empty database of this name, in place of any earlier one. */
    UrlDataSource fresh(String name) {
        Sql system = new Sql(database("postgres"));
        String slots = " from pg_replication_slots where database = '" + name + "'";
        Waiting.until(
                "the slots are free",
                Duration.ofMillis(50),
                () -> system.rows("select pg_terminate_backend(active_pid)" + slots + " and active")
                        .isEmpty(),
                () -> "");
        system.rows("select pg_drop_replication_slot(slot_name)" + slots);
        system.execute("drop database if exists " + name + " with (force)", "create database " + name);
        return database(name);
    }

    @Override
    public void close() {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            crash();
        }
        Stage.remove(folder);
    }
}
