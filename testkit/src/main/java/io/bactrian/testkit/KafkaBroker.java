package io.bactrian.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real Kafka broker of one node, inside the JVM, which all its tests share. A new topic has three partitions. */
public final class KafkaBroker {
    /** A way to the broker by TLS and SCRAM-SHA-512. The trust store is PKCS12, and has the user's password. */
    public record Secured(String address, Path trustStore, String user, String password) {}

    private static @Nullable KafkaBroker running;

    private final String address;
    private final Secured secured;
    private final Proxy proxy;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    private KafkaBroker(String address, Proxy proxy, Secured secured) {
        this.secured = secured;
        this.proxy = proxy;
        this.address = address;
        this.admin = Admin.create(Map.of("bootstrap.servers", address));
        this.producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "max.in.flight.requests.per.connection", 1, "linger.ms", 0),
                new StringSerializer(),
                new StringSerializer());
    }

    /** Starts the broker unless it runs. */
    public static synchronized KafkaBroker shared() {
        if (running == null) {
            try {
                int hidden = LocalMySql.freePort();
                Proxy proxy = new Proxy("127.0.0.1", hidden);
                Path folder = Files.createTempDirectory("bactrian-kafka");
                Secured secured = new Secured(
                        "127.0.0.1:" + LocalMySql.freePort(), certificate(folder), Server.USER, Server.PASSWORD);
                running = new KafkaBroker(start(folder, hidden, proxy, secured), proxy, secured);
                Runtime.getRuntime().addShutdownHook(new Thread(running::closeClients));
            } catch (IOException e) {
                throw new IllegalStateException("Cannot start Kafka: " + e.getMessage(), e);
            }
        }
        return running;
    }

    private static Path certificate(Path folder) throws IOException {
        Path store = folder.resolve("broker.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -dname CN=broker -ext SAN=ip:127.0.0.1 -storepass".split(" ")));
        command.add(Server.PASSWORD);
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException(said);
        }
        return store;
    }

    private static String start(Path folder, int hidden, Proxy proxy, Secured secured) throws IOException {
        String address = "127.0.0.1:" + LocalMySql.freePort();
        String controller = "127.0.0.1:" + LocalMySql.freePort();
        Properties settings = new Properties();
        settings.putAll(Map.ofEntries(
                Map.entry("process.roles", "broker,controller"),
                Map.entry("node.id", "1"),
                Map.entry(
                        "listeners",
                        "PLAINTEXT://" + address + ",CONTROLLER://" + controller + ",PROXIED://127.0.0.1:" + hidden
                                + ",SECURED://" + secured.address),
                Map.entry(
                        "advertised.listeners",
                        "PLAINTEXT://" + address + ",PROXIED://" + proxy.host() + ":" + proxy.port() + ",SECURED://"
                                + secured.address),
                Map.entry(
                        "listener.security.protocol.map",
                        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PROXIED:PLAINTEXT,SECURED:SASL_SSL"),
                Map.entry("listener.name.secured.sasl.enabled.mechanisms", "SCRAM-SHA-512"),
                Map.entry(
                        "listener.name.secured.scram-sha-512.sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required;"),
                Map.entry("listener.name.secured.ssl.keystore.location", secured.trustStore.toString()),
                Map.entry("listener.name.secured.ssl.keystore.password", secured.password),
                Map.entry("log.cleaner.backoff.ms", "300"),
                Map.entry("controller.listener.names", "CONTROLLER"),
                Map.entry("controller.quorum.voters", "1@" + controller),
                Map.entry("log.dirs", folder.resolve("data").toString()),
                Map.entry("num.partitions", "3"),
                Map.entry("auto.create.topics.enable", "false"),
                Map.entry("offsets.topic.replication.factor", "1"),
                Map.entry("offsets.topic.num.partitions", "1"),
                Map.entry("transaction.state.log.replication.factor", "1"),
                Map.entry("transaction.state.log.min.isr", "1"),
                Map.entry("transaction.state.log.num.partitions", "1"),
                Map.entry("group.initial.rebalance.delay.ms", "0"),
                Map.entry("group.min.session.timeout.ms", "1000"),
                Map.entry("broker.session.timeout.ms", "120000"),
                Map.entry("log.index.size.max.bytes", "65536"),
                Map.entry("log.cleaner.dedupe.buffer.size", "2097152")));
        Path file = folder.resolve("server.properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            settings.store(writer, null);
        }
        StorageTool.execute(
                new String[] {
                    "format",
                    "--cluster-id=" + Uuid.randomUuid(),
                    "--config=" + file,
                    "--add-scram=SCRAM-SHA-512=[name=" + secured.user + ",password=" + secured.password + "]"
                },
                new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.shutdown();
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(each -> each.toFile().delete());
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }));
        return address;
    }

    private void closeClients() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    /** As {@code host:port}. */
    public String address() {
        return address;
    }

    public Secured secured() {
        return secured;
    }

    /** A second way to the broker, for one test at a time, which restores it and does not close it. */
    public Proxy proxy() {
        return proxy;
    }

    /** Shared, so the caller does not close it. */
    public Admin admin() {
        return admin;
    }

    /** Creates a topic, and waits until each partition takes messages. */
    public void createTopic(String name, int partitions, Map<String, String> settings) {
        try {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                    .all()
                    .get();
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
        Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> admin.describeTopics(List.of(name)).allTopicNames().get() != null);
    }

    /** Sends a message, and waits until it is stored. */
    public void send(String topic, int partition, @Nullable String key, @Nullable String value) {
        send(new ProducerRecord<>(topic, partition, key, value));
    }

    /** Adds a copy of a message to its partition, headers and all. */
    public void sendAgain(ConsumerRecord<String, String> record) {
        send(new ProducerRecord<>(record.topic(), record.partition(), record.key(), record.value(), record.headers()));
    }

    private void send(ProducerRecord<String, String> record) {
        try {
            producer.send(record).get();
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** All the committed messages that a topic holds now, each partition's in order; none if there is no such topic. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", address, "isolation.level", "read_committed", "fetch.max.wait.ms", 10),
                new StringDeserializer(),
                new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList();
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            if (!partitions.isEmpty()) {
                consumer.assign(partitions);
                consumer.seekToBeginning(partitions);
                Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
                while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                    consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                }
            }
            return records;
        }
    }

    /** How many members of a consumer group have partitions. */
    public long workingMembers(String group) {
        try {
            return admin().describeConsumerGroups(List.of(group)).all().get().values().stream()
                    .flatMap(each -> each.members().stream())
                    .filter(member -> !member.assignment().topicPartitions().isEmpty())
                    .count();
        } catch (ExecutionException notYet) {
            return 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
