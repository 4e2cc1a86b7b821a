package io.bactrian.app.internal.demo;

import io.bactrian.ConfigurationException;
import io.bactrian.app.internal.Scratch;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Two PostgreSQL servers on loopback. Their programs and their data lie in one temporary folder, which goes with them. */
public final class DemoServers implements AutoCloseable {
    private final Scratch scratch;
    private final List<EmbeddedPostgres> servers = new ArrayList<>();

    private DemoServers(Scratch scratch) {
        this.scratch = scratch;
    }

    public static DemoServers start() throws IOException {
        DemoServers demo = new DemoServers(Scratch.create("bactrian-demo"));
        // The library unpacks PostgreSQL there. Its builder's own setting would still leave an empty folder behind.
        System.setProperty("ot.epg.working-dir", demo.folder().toString());
        try {
            demo.add("source");
            demo.add("target");
            return demo;
        } catch (IOException | RuntimeException e) {
            demo.close();
            throw new ConfigurationException(
                    "Cannot start the embedded PostgreSQL: " + e.getMessage()
                            + "\nIt needs an x86-64 machine (or Rosetta), and a temporary folder that may hold programs"
                            + " (JAVA_OPTS=-Djava.io.tmpdir=...). As root it needs \"unshare -U\" to work; or run it as another user.",
                    e);
        }
    }

    private void add(String name) throws IOException {
        servers.add(EmbeddedPostgres.builder()
                .setDataDirectory(folder().resolve(name))
                .setRegisterShutdownHook(false)
                .setPGStartupWait(Duration.ofMinutes(2))
                .setLocaleConfig("locale", "C")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "")
                .setServerConfig("wal_level", "logical")
                .setServerConfig("synchronous_commit", "on")
                .start());
    }

    Path folder() {
        return scratch.folder();
    }

    DemoDatabase source() {
        return new DemoDatabase(servers.get(0));
    }

    DemoDatabase target() {
        return new DemoDatabase(servers.get(1));
    }

    @Override
    public void close() throws IOException {
        for (EmbeddedPostgres server : servers) {
            server.close();
        }
        scratch.close();
    }
}
