package io.bactrian.testkit;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.bson.Document;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * A MongoDB that all tests of a JVM share: in a container where Docker runs, and otherwise the {@code mongod} of {@code
 * MONGODB_HOME} or the {@code PATH}. It asks for no login, and takes test commands such as {@code configureFailPoint}.
 */
public final class MongoServer {
    private static final int PORT = 27017;
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Map<Boolean, MongoServer> RUNNING = new ConcurrentHashMap<>();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final String host;
    private final int port;
    private final MongoClient client;

    private MongoServer(String host, int port) {
        this.host = host;
        this.port = port;
        this.client = MongoClients.create(uri());
    }

    /** A replica set of one node, which has transactions and change streams. */
    public static MongoServer replicaSet() {
        return RUNNING.computeIfAbsent(true, MongoServer::start);
    }

    /** A server that has neither. */
    public static MongoServer standalone() {
        return RUNNING.computeIfAbsent(false, MongoServer::start);
    }

    private static MongoServer start(boolean replicated) {
        List<String> options = new ArrayList<>(List.of(
                "--wiredTigerCacheSizeGB=0.25",
                "--setParameter=enableTestCommands=1",
                "--setParameter=diagnosticDataCollectionEnabled=false"));
        if (replicated) {
            options.addAll(List.of("--replSet=bactrian", "--oplogSize=256"));
        }
        try {
            boolean docker = Requirement.docker();
            MongoServer server = docker ? container(options) : local(options);
            if (replicated) {
                server.initiate(docker ? PORT : server.port);
            }
            return server;
        } catch (IOException e) {
            throw new IllegalStateException("Cannot start MongoDB: " + e.getMessage(), e);
        }
    }

    private static MongoServer container(List<String> options) {
        GenericContainer<?> container = new GenericContainer<>("mongo:8.0");
        container
                .withCommand(options.toArray(String[]::new))
                .withExposedPorts(PORT)
                .waitingFor(Wait.forLogMessage(".*Waiting for connections.*\\s", 1))
                .withStartupTimeout(PATIENCE)
                .start();
        return new MongoServer(container.getHost(), container.getMappedPort(PORT));
    }

    private static MongoServer local(List<String> options) throws IOException {
        String[] folders = Optional.ofNullable(System.getenv("MONGODB_HOME")).stream()
                .map(home -> Path.of(home, "bin").toString())
                .toArray(String[]::new);
        Path daemon = Requirement.program("mongod", folders)
                .orElseThrow(() -> Requirement.missing("MongoDB needs Docker, MONGODB_HOME, or mongod on the PATH"));
        Path folder = Files.createTempDirectory("bactrian-mongodb");
        Path log = folder.resolve("log");
        int port = LocalMySql.freePort();
        List<String> command = new ArrayList<>(List.of(
                daemon.toString(),
                "--dbpath=" + Files.createDirectory(folder.resolve("data")),
                "--bind_ip=127.0.0.1",
                "--port=" + port,
                "--nounixsocket"));
        command.addAll(options);
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LocalMySql.stop(process, folder)));
        Awaitility.await()
                .atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> !process.isAlive() || Files.readString(log).contains("Waiting for connections"));
        if (!process.isAlive()) {
            throw new IOException(Files.readString(log));
        }
        return new MongoServer("127.0.0.1", port);
    }

    private void initiate(int ownPort) {
        MongoDatabase admin = client.getDatabase("admin");
        Document member = new Document("_id", 0).append("host", "127.0.0.1:" + ownPort);
        admin.runCommand(
                new Document("replSetInitiate", new Document("_id", "bactrian").append("members", List.of(member))));
        Awaitility.await()
                .atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> admin.runCommand(new Document("hello", 1)).getBoolean("isWritablePrimary", false));
    }

    /** A database with a name of its own, which exists once something is written to it. */
    public MongoDatabase newDatabase() {
        return client.getDatabase("test_" + DATABASES.incrementAndGet());
    }

    /** The client that all tests share, and none closes. */
    public MongoClient client() {
        return client;
    }

    /** A connection string that names no database. */
    public String uri() {
        return uri(host, port);
    }

    /** A connection string that leads through a proxy, and nowhere else. */
    public String uri(Proxy through) {
        return uri(through.host(), through.port());
    }

    private static String uri(String host, int port) {
        return "mongodb://" + host + ":" + port + "/?directConnection=true";
    }

    /** A new proxy in front of the server, which the caller closes. */
    public Proxy newProxy() {
        return new Proxy(host, port);
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }
}
