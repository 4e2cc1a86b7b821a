package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.KafkaBroker;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.io.TempDir;

/** Each worker is a Camel context of its own, which shares nothing with another but Kafka and the target. */
abstract class WorkerTestSupport extends PipelineTestSupport {

    final KafkaBroker kafka = KafkaBroker.shared();
    final String orders = id + ".public.orders";

    @TempDir
    Path folder;

    String topics(String options) {
        return "bactrian:kafka:" + id + ".*?brokers=" + kafka.address()
                + "&heartbeatIntervalMs=100&metadataMaxAgeMs=200&fetchWaitMaxMs=50" + options;
    }

    Pipeline worker(String sourceOptions, String targetOptions, Processor step) {
        return workerBetween(topics(sourceOptions), targetUri(targetOptions), step);
    }

    Pipeline workerBetween(String from, String to, Processor step) {
        CamelContext own = new DefaultCamelContext();
        own.getRegistry().bind("warehouse", DataSource.class, target.dataSource());
        closing(own::stop);
        try {
            RouteBuilder.addRoutes(
                    own, routes -> routes.from(from).routeId(id).process(step).to(to));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        own.start();
        return Pipelines.of(own).running().get(0);
    }

    Pipeline worker(String targetOptions) {
        return worker("", targetOptions, exchange -> {});
    }

    void awaitMembers(int count) {
        eventually().until(() -> kafka.workingMembers("bactrian_" + id) == count);
    }

    void publish(String options) {
        route(
                sourceUri(""),
                route -> route.to("bactrian:kafka:" + id + "?brokers=" + kafka.address() + "&stateStore=file:" + folder
                        + options));
        expectPhase(Phase.STREAMING);
    }

    /** As Kafka Connect writes it without schemas. */
    void insert(String table, int partition, int key, String note) {
        kafka.send(id + ".public." + table, partition, "{\"id\":" + key + "}", """
                {"before":null,"after":{"id":%d,"note":"%s"},"op":"c","ts_ms":1,
                 "source":{"connector":"postgresql","schema":"public","table":"%s","txId":%d,"ts_ms":1700000000000}}""".formatted(key, note, table, key));
    }

    static void expectState(Pipeline worker, String table, State state) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(worker.entity("public." + table).state())
                        .as("%s", worker.status())
                        .isEqualTo(state));
    }

    void expectRows(Pipeline worker, String query, List<String> rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(target.rows(query))
                        .as(() -> worker.status() + " " + worker.entities())
                        .isEqualTo(rows));
    }
}
