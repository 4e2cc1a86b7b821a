package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.Notification;
import io.bactrian.testkit.Product;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What holds among several workers. */
class KafkaGroupTest extends WorkerTestSupport {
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
}
