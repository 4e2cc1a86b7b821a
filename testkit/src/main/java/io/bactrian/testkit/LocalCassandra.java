package io.bactrian.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One node of Cassandra, in a JVM of its own. */
final class LocalCassandra {
    private static final String SETTINGS = """
            cluster_name: tests
            partitioner: org.apache.cassandra.dht.Murmur3Partitioner
            endpoint_snitch: SimpleSnitch
            num_tokens: 1
            commitlog_sync: periodic
            commitlog_sync_period: 10s
            auto_snapshot: false
            write_request_timeout: 30s
            read_request_timeout: 30s
            listen_address: 127.0.0.1
            rpc_address: 127.0.0.1
            native_transport_port: %1$d
            storage_port: %2$d
            seed_provider:
              - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                parameters: [{seeds: "127.0.0.1:%2$d"}]
            """;

    private LocalCassandra() {}

    static List<String> command(Path folder, int port) throws IOException {
        Path lib = Daemons.installed("CASSANDRA_HOME", "lib");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-javaagent:" + Daemons.installed("CASSANDRA_HOME", "lib/jamm-0.4.0.jar"),
                "-Dcassandra-foreground=true",
                "-Dcassandra.config="
                        + Files.writeString(
                                        folder.resolve("cassandra.yaml"),
                                        SETTINGS.formatted(port, LocalMySql.freePort()))
                                .toUri(),
                "-Dlogback.configurationFile=" + Files.writeString(folder.resolve("logback.xml"), """
                        <configuration><appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                        <encoder><pattern>%m%n</pattern></encoder></appender>
                        <root level="WARN"><appender-ref ref="out"/></root></configuration>"""),
                "-Dcassandra.storagedir=" + folder,
                "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                "-Dcassandra.test.flush_local_schema_changes=false",
                "-Dcassandra.unsafesystem=true"));
        for (String name : List.of(
                "java.io",
                "java.lang",
                "java.lang.reflect",
                "java.nio",
                "java.util",
                "java.util.concurrent",
                "java.util.concurrent.atomic",
                "jdk.internal.misc",
                "jdk.internal.ref",
                "sun.nio.ch")) {
            command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
        }
        command.addAll(List.of(
                "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED",
                "--add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED",
                "--add-exports=java.management.rmi/com.sun.jmx.remote.internal.rmi=ALL-UNNAMED",
                "-cp",
                lib.resolve("*").toString(),
                "org.apache.cassandra.service.CassandraDaemon"));
        return command;
    }
}
