package io.bactrian.bench;

import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program that replicates the source's database {@code db}. */
@FunctionalInterface
interface Contender {
    /** Starts it. Without {@code snapshot}, it returns once no later change can be missed. */
    Replicator start(Stage stage, UrlDataSource target, boolean snapshot);

    /** Bactrian with these target options, each as {@code name=value}, and all else as it comes. */
    static Contender bactrian(String... options) {
        return (stage, target, snapshot) -> {
            Bactrian bactrian = new Bactrian(
                    stage,
                    "bench",
                    target,
                    Stream.of(options)
                            .map(option -> option.split("=", 2))
                            .collect(Collectors.toMap(option -> option[0], option -> option[1])),
                    snapshot ? Map.of() : Map.of("snapshotMode", "no_data"));
            return (snapshot ? bactrian : bactrian.awaitPhase("STREAMING")).process;
        };
    }

    /** Camel's own endpoints, with one insert for each change. It takes no snapshot, and nothing but inserts. */
    static Contender stockRoute() {
        return (stage, target, snapshot) -> {
            Path route =
                    stage.write(".yaml", """
                    - beans:
                        - name: target
                          type: com.zaxxer.hikari.HikariDataSource
                          properties: {jdbcUrl: "%s", username: "%s"}
                    - from:
                        uri: debezium-postgres:peer
                        parameters:
                          databaseHostname: 127.0.0.1
                          databasePort: %d
                          databaseUser: %s
                          databasePassword: unused
                          databaseDbname: db
                          topicPrefix: peer
                          pluginName: pgoutput
                          snapshotMode: no_data
                          pollIntervalMs: 15
                          offsetStorage: org.apache.kafka.connect.storage.MemoryOffsetBackingStore
                        steps:
                          - convertBodyTo: java.util.Map
                          - to: "sql:insert into t0 values (:#id, :#customer, :#status, :#total, :#quantity,
                              cast(:#created as timestamptz), :#paid, :#note)?dataSource=#target"
                    """.formatted(target.url(), target.user(), stage.source.port, Cluster.USER));
            return streaming(stage, Bactrian.launch(stage, route, Cluster.freePort()));
        };
    }

    /** Debezium's JDBC sink, with its fast paths on, Bactrian's batch sizes and four times its heap. */
    static Contender sink() {
        return (stage, target, snapshot) -> {
            Child process = launchSink(stage, target, snapshot, """
                    connector.class=io.debezium.connector.postgresql.PostgresConnector
                    plugin.name=pgoutput
                    database.port=%d
                    database.user=%s
                    database.password=unused
                    database.dbname=db
                    """.formatted(stage.source.port, Cluster.USER));
            return snapshot ? process : streaming(stage, process);
        };
    }

    /** {@code connector} has the properties that depend on the source. */
    static Child launchSink(Stage stage, UrlDataSource target, boolean snapshot, String connector) {
        Path settings = stage.write(
                ".properties",
                connector
                        + """
                name=peer
                offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
                topic.prefix=peer
                database.hostname=127.0.0.1
                snapshot.mode=%s
                tombstones.on.delete=false
                extended.headers.enabled=false
                max.batch.size=4096
                max.queue.size=16384
                poll.interval.ms=15
                sink.name=peer
                sink.connection.url=%s
                sink.connection.username=%s
                sink.connection.password=%s
                sink.insert.mode=upsert
                sink.delete.enabled=true
                sink.primary.key.mode=record_key
                sink.collection.name.format=${source.table}
                sink.batch.size=4096
                sink.use.reduction.buffer=true
                sink.dialect.postgres.unnest.insert.enabled=true
                """.formatted(
                                snapshot ? "initial" : "no_data", target.url(), target.user(), target.password()));
        return stage.launch(
                "bench/sink",
                "bactrian-bench-sink.jar",
                "1g",
                "-Duser.timezone=UTC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "io.bactrian.bench.sink.JdbcSink",
                settings.toString());
    }

    private static Child streaming(Stage stage, Child peer) {
        Sql source = new Sql(stage.source.database("db"));
        peer.await(
                "the peer streams",
                Duration.ofMillis(100),
                () -> !source.rows("select 1 from pg_stat_replication where state = 'streaming'")
                        .isEmpty());
        return peer;
    }
}
