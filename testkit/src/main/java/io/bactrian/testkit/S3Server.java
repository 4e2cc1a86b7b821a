package io.bactrian.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A server of S3's API that all tests of a JVM share: the SeaweedFS of {@code SEAWEEDFS_HOME} or the {@code PATH}. */
public final class S3Server {
    public static final String ACCESS_KEY = Server.USER;
    public static final String SECRET_KEY = Server.PASSWORD;

    private static @Nullable String url;

    private S3Server() {}

    /** Starts the server unless it runs. Buckets are named in the path. */
    public static synchronized String url() {
        if (url == null) {
            try {
                url = "http://127.0.0.1:" + start();
            } catch (IOException e) {
                throw new IllegalStateException("Cannot start SeaweedFS: " + e.getMessage(), e);
            }
        }
        return url;
    }

    private static int start() throws IOException {
        String[] folders = Optional.ofNullable(System.getenv("SEAWEEDFS_HOME")).stream()
                .map(home -> Path.of(home, "bin").toString())
                .toArray(String[]::new);
        Path weed = Requirement.program("weed", folders)
                .orElseThrow(() -> Requirement.missing("S3 needs SEAWEEDFS_HOME, or weed on the PATH"));
        Path folder = Files.createTempDirectory("bactrian-s3");
        Path log = folder.resolve("log");
        Path users = Files.writeString(folder.resolve("users.json"), """
                {"identities": [{"name": "test", "actions": ["Admin", "Read", "List", "Write"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        int port = LocalMySql.freePort();
        List<String> command = new ArrayList<>(List.of(
                weed.toString(),
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.electionTimeout=200ms",
                "-master.heartbeatInterval=50ms",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=100",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + folder.resolve("filer"),
                "-s3.localSocket=" + folder.resolve("s3"),
                "-s3",
                "-s3.config=" + users,
                "-s3.port=" + port,
                "-s3.port.iceberg=0"));
        for (String option : List.of(
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc",
                "s3.port.grpc")) {
            command.add("-" + option + "=" + LocalMySql.freePort());
        }
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LocalMySql.stop(process, folder)));
        Awaitility.await().atMost(Duration.ofMinutes(3)).ignoreExceptions().until(() -> {
            if (process.isAlive()) {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
            }
            return true;
        });
        if (!process.isAlive()) {
            throw new IOException(Files.readString(log));
        }
        return port;
    }
}
