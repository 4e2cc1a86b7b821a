package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

/** What is read from topics, both Bactrian's and Kafka Connect's. */
class KafkaSourceTest extends WorkerTestSupport {
    @Test
    void tablesAndValuesAreTheSourcesThroughKeyChangesTruncatesAndAReload() {
        databases();
        source.execute(
                """
                create table orders (id int primary key, price numeric(12,3), any_number numeric, code char(4), name varchar(9), day date,
                  clock time, stamp timestamp(3), at timestamptz, raw bytea, r real, d float8, flag boolean, u uuid, j jsonb, bits varbit(8),
                  list int[], span interval, body text)""",
                "alter table orders alter body set storage external",
                """
                insert into orders values
                  (1, 1.500, 1e-40, 'a', 'één 🐫', '1582-10-10', '02:30', '2025-03-30 02:30:00.125', '2025-03-30 02:30+02', '\\x00ff', 1.1, '-0',
                   true, gen_random_uuid(), '{"a": [1.0]}', '0010', '{{1},{null}}', '1 mon 2 sec', repeat('toast', 5000)),
                  (2, null, 'NaN', null, '', 'infinity', '24:00', '-infinity', '0044-03-15 BC', '', 'NaN', '-Infinity', false, null, 'null', '', '{}', null, null)""",
                "create table items (id int primary key, note text)",
                "insert into items values (0, null)",
                "create table events (note text)",
                "alter table events replica identity full");
        kafka.createTopic(id + ".public.items", 3, Map.of());
        kafka.createTopic(orders, 1, Map.of());
        publish("");
        Pipeline first = worker(FAIL);
        Pipeline second = worker(FAIL);
        awaitMembers(2);

        source.execute(
                "update orders set flag = false where id = 1",
                "update orders set id = 3 where id = 1",
                "insert into events values ('a'), ('a'), ('b')",
                "delete from events where note = 'b'");
        for (int round = 0; round < 3; round++) {
            source.execute(
                    "truncate items",
                    "insert into items select n, '" + round + "' from generate_series(1, 60 - 10 * " + round + ") n",
                    "update items set id = -id where id < 9");
        }
        String columns =
                "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'orders'::regclass and attnum > 0 order by attnum";
        List<String> queries = List.of(
                "select md5(t::text) from orders t order by id",
                "select * from items order by id",
                "select * from events",
                columns);
        queries.forEach(query -> expectRows(first, query, source.rows(query)));
        eventually()
                .untilAsserted(
                        () -> assertThat(second.entity("public.items").counts()).containsEntry(Count.TRUNCATED, 3L));

        target.execute("update items set note = 'drifted'");
        assertThatThrownBy(() -> first.reload("public.items"))
                .isInstanceOf(ForbiddenException.class)
                .hasMessageContaining("pipeline that writes them");
        pipeline().reload("public.items");
        expectRows(first, queries.get(1), source.rows(queries.get(1)));
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
    }

    @Test
    void whatThePublisherSendsAgainIsNoConflict() {
        databases("create table orders (id int primary key, note text)");
        source.execute("insert into orders select n, 'copied' from generate_series(1, 30) n");
        publish("&includeSchemas=false");
        for (int partition = 0; partition < 3; partition++) {
            int own = partition;
            kafka.read(orders).stream()
                    .filter(record -> record.partition() == own)
                    .forEach(kafka::sendAgain);
        }
        source.execute("update orders set note = 'changed'");
        Pipeline worker = worker(FAIL);
        expectRows(
                worker,
                "select note, count(*) from orders group by 1",
                source.rows("select note, count(*) from orders group by 1"));
        assertThat(kafka.read(orders)).hasSize(90);
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
    }

    @Test
    void anOutageOfKafkaIsWaitedOutAtBothEnds() throws Exception {
        databases("create table orders (id int primary key, note text)");
        kafka.createTopic(orders, 2, Map.of());
        Proxy proxy = kafka.proxy();
        closing(proxy::restore);
        String brokers = "?brokers=" + proxy.host() + ":" + proxy.port();
        String uri = "bactrian:kafka:" + id + brokers
                + "&requestTimeoutMs=1000&deliveryTimeoutMs=1100&maxBlockMs=1000&stateStore=file:" + folder;
        route(sourceUri(""), route -> route.to(uri));
        Pipeline worker = workerBetween(
                "bactrian:kafka:" + orders + brokers
                        + "&consumerRequestTimeoutMs=2000&sessionTimeoutMs=1500&heartbeatIntervalMs=100",
                targetUri(FAIL),
                exchange -> {});
        source.execute("insert into orders select n, 'before' from generate_series(1, 20) n");
        expectRows(worker, "select count(*) from orders", List.of("20"));

        proxy.refuse();
        source.execute("update orders set note = 'during'", "insert into orders values (21, 'during')");
        expectPhase(Phase.WAITING);
        eventually().until(() -> worker.status().phase() == Phase.WAITING);
        assertThat(pipeline().status().error()).contains("Kafka at " + proxy.host());
        proxy.restore();
        expectRows(worker, "select count(*) from orders where note = 'during'", List.of("21"));
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
    }

    @Test
    void aTombstoneWhoseDeleteWasCompactedAwayDeletesTheRow() throws Exception {
        databases("create table orders (id int primary key, note text)");
        kafka.createTopic(
                orders, 1, Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        source.execute("insert into orders values (1, 'a'), (2, 'b')");
        publish("");
        Pipeline first = worker("");
        expectRows(first, "select count(*) from orders", List.of("2"));
        first.stop();

        source.execute("delete from orders where id = 1");
        eventually().pollInterval(Duration.ofMillis(200)).until(() -> {
            source.execute("update orders set note = note where id = 2");
            return kafka.read(orders).stream()
                    .filter(record -> record.key().contains("{\"id\":1}"))
                    .allMatch(record -> record.value() == null);
        });
        expectRows(worker(FAIL), "select id from orders", List.of("2"));

        source.execute("truncate orders");
        expectStop("orders", "compacted", "onTruncate=SKIP");
    }

    @Test
    void anUnreadableMessageStopsItsEntityAndIsKept() {
        databases();
        kafka.createTopic(orders, 2, Map.of());
        kafka.createTopic(id + ".public.notes", 1, Map.of());
        kafka.send(orders, 1, null, "{\"ts_ms\":1}");
        kafka.send(orders, 1, null, "not json");
        insert("orders", 1, 1, "after");
        kafka.send(
                id + ".public.notes",
                0,
                null,
                "{\"op\":\"t\",\"source\":{\"schema\":\"public\",\"table\":\"bactrian_pipelines\"}}");
        insert("notes", 0, 1, "goes on");
        Pipeline worker = worker("");

        expectState(worker, "orders", State.STOPPED);
        assertThat(worker.entity("public.orders").error())
                .contains("topic " + orders + ", partition 1, offset 1", "not JSON", "DISCARD");
        expectRows(worker, "select note from notes", List.of("goes on"));
        worker.resume("public.orders", null);
        expectRows(worker, "select count(*) from bactrian_exceptions where resolution = 'STOPPED'", List.of("2"));
        worker.resume("public.orders", Rules.Once.DISCARD);
        expectRows(worker, "select note from orders", List.of("after"));
        assertThat(target.rows("select incoming_row from bactrian_exceptions where resolution = 'DISCARDED'"))
                .singleElement()
                .asString()
                .contains("not json");

        // Kafka Connect sends a truncate to one partition, where nothing orders it against the others.
        kafka.send(orders, 0, null, "{\"op\":\"t\",\"source\":{\"schema\":\"public\",\"table\":\"orders\"}}");
        kafka.send(
                id + ".public.notes", 0, null, "{\"op\":\"t\",\"source\":{\"schema\":\"public\",\"table\":\"notes\"}}");
        expectState(worker, "orders", State.STOPPED);
        expectRows(worker, "select note from notes", List.of());
        assertThat(target.rows("select note from orders")).containsExactly("after");
    }

    @Test
    void kafkaConnectsSchemasAreReadAndAnOffsetThatExpiredIsAFailure() throws Exception {
        databases();
        kafka.createTopic(orders, 1, Map.of());
        Schema key = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
        Schema row = SchemaBuilder.struct()
                .optional()
                .field("id", Schema.INT32_SCHEMA)
                .field("price", Decimal.schema(2))
                .field(
                        "day",
                        SchemaBuilder.int32().name("io.debezium.time.Date").build())
                .build();
        Schema origin = SchemaBuilder.struct()
                .field("db", Schema.STRING_SCHEMA)
                .field("table", Schema.STRING_SCHEMA)
                .build();
        Schema envelope = SchemaBuilder.struct()
                .field("before", row)
                .field("after", row)
                .field("source", origin)
                .field("op", Schema.STRING_SCHEMA)
                .build();
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            Struct event = new Struct(envelope)
                    .put("op", "r")
                    .put("source", new Struct(origin).put("db", "shop").put("table", "orders"))
                    .put(
                            "after",
                            new Struct(row)
                                    .put("id", 7)
                                    .put("price", new BigDecimal("12.50"))
                                    .put("day", 20000));
            kafka.send(
                    orders,
                    0,
                    new String(
                            converter.fromConnectData(orders, key, new Struct(key).put("id", 7)),
                            StandardCharsets.UTF_8),
                    new String(converter.fromConnectData(orders, envelope, event), StandardCharsets.UTF_8));
        }
        route(topics(""), route -> route.to(targetUri("entity.shop.orders.insertConflictStrategy=FAIL")));
        expect("select id || ' ' || price || ' ' || day from orders", "7 12.50 2024-10-04");
        eventually()
                .until(() -> !Pipelines.of(context)
                        .wirings()
                        .get(0)
                        .origin()
                        .traces()
                        .isEmpty());

        context.getRouteController().stopRoute(id);
        insert("orders", 0, 8, "expires");
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(orders, 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        Pipeline worker = worker("");
        eventually().until(() -> worker.status().phase() == Phase.FAILED);
        assertThat(worker.status().error()).contains(orders, "offset 1", "may have been lost");

        target = closing(Server.postgres().newDatabase());
        Pipeline stranger = worker("");
        eventually().until(() -> stranger.status().phase() == Phase.FAILED);
        assertThat(stranger.status().error()).contains("bactrian_" + id, "another groupId");
    }

    @Test
    void mistakesAreRefusedAtStart() {
        databases();
        kafka.createTopic(orders, 1, Map.of());
        assertThat(refusal(() -> worker("entity.public.order.insertConflictStrategy=FAIL")))
                .contains("public.orders");
        assertThat(refusal(() -> worker("applyThreads=2"))).contains("more processes");
        assertThat(refusal(() -> worker("&autoOffsetReset=latest", "", exchange -> {})))
                .contains("autoOffsetReset");
        assertThat(refusal(() -> worker("&insertConflictStrategy=FAIL", "", exchange -> {})))
                .contains("Move it to the route's target");
    }
}
