package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.PipelineTestSupport;
import io.bactrian.camel.internal.Pipelines;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.ForbiddenException;
import io.bactrian.internal.pipeline.Phase;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification;
import io.bactrian.testkit.KafkaBroker;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each worker is a Camel context of its own, which shares nothing with another but Kafka and the target. */
class KafkaSourceTest extends PipelineTestSupport {
    private final KafkaBroker kafka = KafkaBroker.shared();
    private final String orders = id + ".public.orders";

    @TempDir
    Path folder;

    private String topics(String options) {
        return "bactrian:kafka:" + id + ".*?brokers=" + kafka.address()
                + "&heartbeatIntervalMs=100&metadataMaxAgeMs=200&fetchWaitMaxMs=50" + options;
    }

    private Pipeline worker(String sourceOptions, String targetOptions, Processor step) {
        return workerBetween(topics(sourceOptions), targetUri(targetOptions), step);
    }

    private Pipeline workerBetween(String from, String to, Processor step) {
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

    private Pipeline worker(String targetOptions) {
        return worker("", targetOptions, exchange -> {});
    }

    private void awaitMembers(int count) {
        eventually()
                .ignoreExceptions()
                .until(() -> kafka
                                .admin()
                                .describeConsumerGroups(List.of("bactrian_" + id))
                                .all()
                                .get()
                                .get("bactrian_" + id)
                                .members()
                                .stream()
                                .filter(member ->
                                        !member.assignment().topicPartitions().isEmpty())
                                .count()
                        == count);
    }

    private void publish(String options) {
        route(
                sourceUri(""),
                route -> route.to("bactrian:kafka:" + id + "?brokers=" + kafka.address() + "&stateStore=file:" + folder
                        + options));
        expectPhase(Phase.STREAMING);
    }

    /** As Kafka Connect writes it without schemas. */
    private void insert(String table, int partition, int key, String note) {
        kafka.send(id + ".public." + table, partition, "{\"id\":" + key + "}", """
                {"before":null,"after":{"id":%d,"note":"%s"},"op":"c","ts_ms":1,
                 "source":{"connector":"postgresql","schema":"public","table":"%s","txId":%d,"ts_ms":1700000000000}}""".formatted(key, note, table, key));
    }

    private static void expectState(Pipeline worker, String table, State state) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(worker.entity("public." + table).state())
                        .as("%s", worker.status())
                        .isEqualTo(state));
    }

    private void expectRows(Pipeline worker, String query, List<String> rows) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(target.rows(query))
                        .as(() -> worker.status() + " " + worker.entities())
                        .isEqualTo(rows));
    }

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
    void aStopASettingAndAResumeHoldForEveryWorker() {
        databases(
                "create table orders (id int primary key, note text)",
                "create table notes (id int primary key, note text)");
        target.execute("insert into orders values (1, 'kept'), (20, 'kept'), (21, 'kept')");
        kafka.createTopic(orders, 2, Map.of());
        Pipeline first = worker("entity.public.orders.insertConflictStrategy=FAIL");
        Pipeline second = worker("entity.public.orders.insertConflictStrategy=FAIL");
        awaitMembers(2);

        insert("orders", 0, 1, "new");
        expectState(first, "orders", State.STOPPED);
        for (int key = 2; key <= 11; key++) {
            insert("orders", key % 2, key, "new");
        }
        kafka.createTopic(id + ".public.notes", 1, Map.of());
        insert("notes", 0, 1, "goes on");
        expectRows(first, "select note from notes", List.of("goes on"));
        for (Pipeline worker : List.of(first, second)) {
            eventually()
                    .untilAsserted(() ->
                            assertThat(worker.entity("public.orders").backlog()).isEqualTo(11));
            eventually()
                    .until(() -> worker.notifications().stream()
                            .anyMatch(said -> said.title().equals("Entity public.orders stopped")));
        }
        assertThat(target.rows("select count(*) from orders")).containsExactly("3");

        second.strategy("public.orders", InsertConflictStrategy.SKIP);
        first.resume("public.orders", null);
        insert("orders", 0, 20, "new");
        insert("orders", 1, 21, "new");
        expectRows(first, "select count(*) from bactrian_exceptions where resolution = 'SKIPPED'", List.of("3"));
        expectRows(first, "select count(*) from orders where note = 'new'", List.of("10"));
        eventually()
                .untilAsserted(() -> assertThat(second.entity("public.orders").counts())
                        .containsEntry(Count.INSERTED, 10L)
                        .containsEntry(Count.SKIPPED, 3L));
    }

    @Test
    void aWorkerThatWakesAfterLosingItsPartitionWritesNothing() {
        databases("create table orders (id int, note text)");
        kafka.createTopic(orders, 1, Map.of());
        CountDownLatch wake = new CountDownLatch(1);
        AtomicBoolean asleep = new AtomicBoolean();
        Pipeline sleeper = worker("&maxPollIntervalMs=1500", FAIL, exchange -> {
            asleep.set(true);
            wake.await();
        });
        closing(wake::countDown);
        insert("orders", 0, 1, "once");
        eventually().untilTrue(asleep);

        Pipeline successor = worker(FAIL);
        expectRows(successor, "select id from orders", List.of("1"));
        wake.countDown();
        eventually()
                .ignoreExceptions()
                .until(() -> sleeper.entity("public.orders").counts().get(Count.INSERTED) == 1);
        insert("orders", 0, 2, "once");
        expectRows(successor, "select id from orders order by id", List.of("1", "2"));
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
    }

    @Test
    void workersThatRaceForTablesColumnsAndTheBacklogLoseNothing() throws Exception {
        databases(Product.MARIADB);
        source.execute("create table orders (id int primary key, count int)");
        kafka.createTopic(orders, 4, Map.of());
        List<Pipeline> workers = List.of(worker(FAIL), worker(FAIL), worker(FAIL));
        awaitMembers(3);
        publish("");
        for (int round = 0; round < 12; round++) {
            source.execute("insert into orders select n, 0 from generate_series(" + round + " * 40, " + round
                    + " * 40 + 39) n");
            source.execute(
                    "alter table orders add column c" + round + " int",
                    "update orders set count = count + 1 where id % 3 = 0");
            source.execute("delete from orders where id % 40 = " + round);
            Pipeline any = workers.get(round % 3);
            if (round % 4 == 1) {
                eventually().ignoreExceptions().untilAsserted(() -> any.pause("public.orders"));
            } else if (round % 4 == 3) {
                eventually().until(() -> any.entity("public.orders").backlog() > 0);
                any.resume("public.orders", null);
            }
        }
        String query = "select id, count, c11 from orders order by id";
        expectRows(workers.get(0), query, source.rows(query));
        assertThat(target.rows("select error from bactrian_exceptions")).isEmpty();
        for (Pipeline worker : workers) {
            eventually()
                    .untilAsserted(() ->
                            assertThat(worker.entity("public.orders").counts()).containsEntry(Count.INSERTED, 480L));
            eventually()
                    .untilAsserted(
                            () -> assertThat(worker.entity("public.orders").backlogBytes())
                                    .isZero());
            assertThat(worker.notifications())
                    .map(Notification::title)
                    .noneMatch(title -> title.matches(".*(stopped|waiting)"));
        }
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
    void onATargetThatKeepsItsStateElsewhereOneWorkerReadsAndTheOtherStandsBy() throws Exception {
        databases();
        kafka.createTopic(orders, 2, Map.of());
        String files = "bactrian:file:" + folder + "?stateStore=warehouse";
        Pipeline first = workerBetween(topics(""), files, exchange -> {});
        insert("orders", 0, 1, "first");
        eventually()
                .ignoreExceptions()
                .until(() -> first.entity("public.orders").counts().get(Count.INSERTED) == 1);
        Pipeline second = workerBetween(topics(""), files, exchange -> {});
        eventually().until(() -> second.status().phase() == Phase.STANDBY);

        first.stop();
        insert("orders", 1, 2, "second");
        eventually()
                .untilAsserted(() -> assertThat(FileTargetTest.lines(folder.resolve("public.orders")))
                        .map(line ->
                                ChangeLogContract.json(line).at("/after/note").asText())
                        .containsExactly("first", "second"));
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
