package io.bactrian.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.bactrian.bench.Bactrian.Step;
import io.bactrian.testkit.KafkaBroker;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Workers that share a topic of eight partitions, and write to a PostgreSQL that is 5 ms away. */
final class KafkaRace {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final String TOTALS = "select count(*), sum(quantity) from t0";

    private final Stage stage;
    private final KafkaBroker broker = KafkaBroker.shared();
    private final String name = "bench" + UUID.randomUUID().toString().substring(0, 8);
    private final List<Child> workers = new ArrayList<>();
    private final Workload workload;
    private final UrlDataSource source;
    private final UrlDataSource target;

    KafkaRace(Stage stage, Workload workload) {
        this.stage = stage;
        this.workload = workload;
        this.source = stage.source.fresh("db");
        this.target = stage.target.fresh("db");
        List.of(source, target).forEach(side -> new Sql(side).execute(workload.create()));
    }

    /** Changes a second, when the workload comes for the second time, so that every worker's JVM is warm. */
    double rate(int count) {
        broker.createTopic(name + ".public.t0", 8, Map.of());
        try (Proxy proxy = stage.target.atADistance();
                Bactrian publisher = publisher().awaitPhase("STREAMING")) {
            UrlDataSource distant =
                    new UrlDataSource(Cluster.url(proxy.port(), "db"), target.user(), target.password());
            while (workers.size() < count) {
                workers.add(worker(distant).awaitPhase("STREAMING").process);
            }
            workers.get(0)
                    .await(
                            "each worker has partitions",
                            POLL,
                            () -> broker.workingMembers("bactrian_" + name) == count);
            pass(publisher);
            new Sql(source).execute("truncate t0");
            workers.get(0)
                    .await(
                            "the target is empty",
                            POLL,
                            () -> new Sql(target)
                                    .rows("select 1 from t0 limit 1")
                                    .isEmpty());
            return pass(publisher);
        } finally {
            workers.forEach(Child::close);
        }
    }

    /** The workers are frozen while the topic is filled. */
    private double pass(Bactrian publisher) {
        workers.forEach(Child::freeze);
        long all = published(publisher) + workload.changes();
        workload.loadInto(source);
        publisher.process.await("the topic is filled", POLL, () -> published(publisher) == all);
        List<String> totals = new Sql(source).rows(TOTALS);
        long checksum = Checksum.of(source, 1, "true");
        try (Gauge gauge = new Gauge(target)) {
            workers.forEach(Child::thaw);
            return new Stopwatch(stage, workers.get(0))
                    .time(
                            workload.changes(),
                            () -> gauge.highestId() == workload.lastId()
                                    && new Sql(target).rows(TOTALS).equals(totals),
                            () -> Checksum.of(target, 1, "true") == checksum)
                    .figure();
        }
    }

    private static long published(Bactrian publisher) {
        JsonNode counts = publisher.call("GET", "/entities/public.t0").path("counts");
        return counts.path("inserted").asLong() + counts.path("updated").asLong();
    }

    private Bactrian worker(UrlDataSource target) {
        return new Bactrian(
                stage,
                name,
                new Step(
                        "bactrian:kafka:" + name + ".*",
                        Map.of("brokers", broker.address(), "sessionTimeoutMs", 240_000)),
                new Step("bactrian:jdbc:target", Map.of()),
                List.of(Bactrian.pool(target)));
    }

    private Bactrian publisher() {
        Step topic = new Step(
                "bactrian:kafka:" + name,
                Map.of("brokers", broker.address(), "stateStore", "file:" + stage.folder.resolve(name)));
        return new Bactrian(stage, "publish", Bactrian.postgres(stage, Map.of()), topic, List.of());
    }
}
