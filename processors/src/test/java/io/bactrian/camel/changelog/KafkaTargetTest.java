package io.bactrian.camel.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.KafkaBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

class KafkaTargetTest extends ChangeLogContract {
    private final KafkaBroker kafka = KafkaBroker.shared();

    @Override
    String endpoint() {
        return "bactrian:kafka:" + id + "?brokers=" + kafka.address() + "&topicPartitions=1";
    }

    @Override
    List<String> log(String entity) {
        return kafka.read(id + "." + entity).stream()
                .map(ConsumerRecord::value)
                .filter(value -> value != null)
                .toList();
    }

    private List<String> messages(String topic) {
        return kafka.read(topic).stream()
                .map(record -> (record.key() == null ? "no key" : payload(record.key())) + " "
                        + (record.value() == null
                                ? "tombstone"
                                : payload(record.value()).get("op").asText()))
                .toList();
    }

    @Test
    void messagesAreKeyedAsDebeziumsAndKafkaConnectReadsThem() {
        databases(
                "create table orders (id int primary key, price numeric(8,2), day date, at timestamptz, raw bytea, ratio float8)",
                "create table events (note text)",
                "alter table events replica identity full",
                "create table absent (id int primary key)");
        startLog("&transacted=true&entity.public.events.table=" + id
                + "-events&entity.public.absent.createTables=false&additionalProperties.client.id=x");
        expectPhase(Phase.STREAMING);
        source.execute(
                "insert into orders values (1, 12.50, '2025-03-30', '2025-03-30 02:30+02', '\\x00ff', 0.1)",
                "update orders set id = 2",
                "delete from orders",
                "insert into absent values (1)",
                "insert into events values ('a')");

        eventually().untilAsserted(() -> assertThat(messages(id + "-events")).containsExactly("no key c"));
        assertThat(messages(id + ".public.orders"))
                .containsExactly(
                        "{\"id\":1} c",
                        "{\"id\":1} d",
                        "{\"id\":1} tombstone",
                        "{\"id\":2} c",
                        "{\"id\":2} d",
                        "{\"id\":2} tombstone");
        expectStop("absent", id + ".public.absent does not exist", "createTables");
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            List<Struct> values = log("public.orders").stream()
                    .map(text -> (Struct)
                            converter.toConnectData("t", text.getBytes(UTF_8)).value())
                    .toList();
            Struct row = values.get(0).getStruct("after");
            assertThat(List.of("price", "day", "at", "ratio"))
                    .map(row::get)
                    .containsExactly("12.50", "2025-03-30Z", "2025-03-30T00:30:00Z", 0.1);
            assertThat(row.getBytes("raw")).containsExactly(0, -1);
            assertThat(values.get(1).getStruct("before").get("id")).isEqualTo(1);
        }
    }

    /** Compression hides the size from the check before sending, so it is the broker that refuses. */
    @Test
    void nothingPassesAMessageThatTheBrokerRefuses() throws Exception {
        String topic = id + ".public.orders";
        kafka.createTopic(topic, 1, Map.of("max.message.bytes", "20000"));
        databases("create table orders (id int primary key, body text)");
        startLog("&compressionCodec=gzip&includeSchemas=false");
        expectPhase(Phase.STREAMING);
        source.execute(
                "insert into orders select n, case when n = 2 then (select string_agg(md5(m::text), '') from generate_series(1, 3000) m) end from generate_series(1, 500) n");

        expectStop("orders", "{id=2}", "RecordTooLargeException");
        assertThat(messages(topic)).isSubsetOf("{\"id\":1} c");

        kafka.admin()
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic),
                        List.of(new AlterConfigOp(
                                new ConfigEntry("max.message.bytes", "1000000"), AlterConfigOp.OpType.SET))))
                .all()
                .get();
        eventually().untilAsserted(() -> {
            resume("orders", null);
            assertThat(log("public.orders").stream()
                            .map(text -> json(text).at("/after/id").asInt())
                            .distinct())
                    .hasSize(500)
                    .isSorted();
        });
    }

    @Test
    void mistakesAreRefusedAtStart() {
        databases();
        assertThat(refusal(() -> startLog("&requestRequiredAcks=0"))).contains("requestRequiredAcks");
        assertThat(refusal(() -> startLog("&includeSchemas=yes"))).contains("includeSchemas", "true or false");
        assertThat(refusal(() -> route(sourceUri(""), route -> route.to("bactrian:kafka:shop"))))
                .contains("brokers");
    }
}
