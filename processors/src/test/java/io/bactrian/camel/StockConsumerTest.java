package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The processor behind a stock {@code debezium-postgres} consumer, and as the target of a {@code bactrian:} source. */
class StockConsumerTest extends PipelineTestSupport {
    private static final String PEOPLE = "create table people (id int primary key, name text not null, born date)";

    @TempDir
    Path folder;

    private final List<Message> handled = new CopyOnWriteArrayList<>();

    private String stock() {
        return "debezium-postgres:shop?databaseHostname=" + source.host() + "&databasePort=" + source.port()
                + "&databaseUser=" + source.user() + "&databasePassword=" + source.password() + "&databaseDbname="
                + source.name() + "&topicPrefix=" + id + "&pluginName=pgoutput&pollIntervalMs=20&slotName=stock_" + id
                + "&offsetStorageFileName=" + folder.resolve("offsets") + "&offsetFlushIntervalMs=1"
                + "&additionalProperties.lsn.flush.mode=manual&slotMaxRetries=100&slotRetryDelayMs=100";
    }

    private void awaitHandled(int count) {
        eventually().until(() -> handled.size() >= count);
    }

    private void record(Exchange exchange) {
        if (exchange.getIn().getHeader("CamelDebeziumOperation") != null) {
            handled.add(exchange.getIn().copy());
        }
    }

    @Test
    void failKeepsABacklogAndAReplayIsNoConflict() throws Exception {
        databases(PEOPLE);
        source.execute("create table notes (id int primary key)", "insert into people values (1, 'Ann', '1969-12-31')");
        target.execute("insert into people values (3, 'taken')");
        route(
                stock(),
                route -> route.process(DuplicateKeyProcessor.around("jdbc:warehouse")
                                .strategy("public.people", InsertConflictStrategy.FAIL)
                                .build())
                        .process(this::record));
        awaitHandled(1);
        assertThat(handled.get(0).getHeaders()).containsEntry("CamelBactrianInserted", 1);
        source.execute("insert into people values (2, 'Bo')");
        awaitHandled(2);
        Path early = folder.resolve("early");
        restart(() -> copy(folder.resolve("offsets"), early));

        source.execute(
                "insert into people values (3, 'Cy')",
                "insert into people values (4, 'Di'), (5, 'Ed')",
                "update people set id = 6 where id = 2",
                "insert into notes values (1)");
        expect("select * from notes", "1");
        expectStop("people", "key {id=3} exists");
        assertThat(entity("people").backlog()).isEqualTo(5);
        assertThat(handled.get(handled.size() - 2).getHeaders()).containsEntry("CamelBactrianBacklogged", 1);

        assertThatThrownBy(() -> pipeline().reload("public.people")).hasMessageContaining("cannot be reloaded");

        // As after a crash: the consumer's offset is older than what was written.
        int before = handled.size();
        restart(() -> copy(early, folder.resolve("offsets")));
        source.execute("insert into notes values (2)");
        expect("select * from notes order by 1", "1", "2");
        awaitHandled(before + 7);
        assertThat(entity("people").backlog()).isEqualTo(5);
        resume("people", Rules.Once.UPSERT);
        expectSame("select * from people order by id");
        expectState("people", State.RUNNING);

        // With no offset at all, the snapshot is taken again.
        before = handled.size();
        restart(() -> assertThat(folder.resolve("offsets").toFile().delete()).isTrue());
        awaitHandled(before + 7);
        source.execute("delete from people where id = 4", "insert into people values (7, 'Flo')");
        expectSame("select * from people order by id");
        assertThat(entity("people").state()).isEqualTo(State.RUNNING);
    }

    @Test
    @ResourceLock(value = MySqlSourceTest.BINLOG, mode = ResourceAccessMode.READ)
    void aReplayOfMySqlsLogIsNoConflict() throws Exception {
        databases(Product.MYSQL, Product.POSTGRESQL, PEOPLE);
        source.execute("insert into people values (1, 'Ann', '1969-12-31')");
        String stock = "debezium-mysql:shop?databaseHostname=" + source.host() + "&databasePort=" + source.port()
                + "&databaseUser=" + source.user() + "&databasePassword=" + source.password() + "&databaseIncludeList="
                + source.name() + "&topicPrefix=" + id
                + "&databaseServerId=7731&pollIntervalMs=20&snapshotLockingMode=none"
                + "&offsetStorageFileName=" + folder.resolve("offsets") + "&schemaHistoryInternalFileFilename="
                + folder.resolve("history") + "&schemaHistoryInternalStoreOnlyCapturedDatabasesDdl=true"
                + "&schemaHistoryInternal=io.debezium.storage.file.history.FileSchemaHistory";
        route(stock, route -> route.to(targetUri(FAIL)).process(this::record));
        awaitHandled(1);
        source.execute("insert into people values (2, 'Bo', null)");
        awaitHandled(2);
        Path early = folder.resolve("early");
        restart(() -> copy(folder.resolve("offsets"), early));
        source.execute("delete from people where id = 2", "insert into people values (3, 'Cy', null), (4, 'Di', null)");
        expectSame("select * from people order by id");

        int before = handled.size();
        restart(() -> copy(early, folder.resolve("offsets")));
        source.execute("insert into people values (5, 'Ed', null)");
        awaitHandled(before + 4);
        expectSame("select * from people order by id");
        assertThat(entity("people").state()).isEqualTo(State.RUNNING);
    }

    private static void copy(Path from, Path to) {
        try {
            Files.write(to, Files.readAllBytes(from));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void anOutageIsWaitedOutAndAStopDuringOneLosesNothing() throws Exception {
        databases(PEOPLE);
        source.execute("insert into people values (1, 'Ann')");
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(proxy));
        AtomicInteger arrived = new AtomicInteger();
        route(
                stock(),
                route -> route.onException(Exception.class)
                        .handled(true)
                        .end()
                        .process(exchange -> arrived.incrementAndGet())
                        .to(
                                "bactrian:sql:insert into people values (:#id, upper(:#name), :#born)?insertConflictStrategy=FAIL"));
        expect("select name from people", "ANN");

        proxy.loseAnswerTo("COMMIT");
        source.execute("insert into people values (2, 'Bo', '2000-02-29')");
        source.execute("update people set name = 'Al' where id = 1");
        expect("select name, born from people order by id", "AL|NULL", "BO|2000-02-29");

        proxy.refuse();
        proxy.cut();
        int before = arrived.get();
        source.execute("insert into people values (3, 'Cy'), (4, 'Di')");
        eventually().until(() -> arrived.get() > before);
        expectPhase(Phase.WAITING);
        restart(proxy::restore);
        expect("select name from people order by id", "AL", "BO", "CY", "DI");
        assertThat(entity("people").state()).isEqualTo(State.RUNNING);
    }

    @Test
    void anEventThatCannotBeReadStopsTheConsumerBeforeIt() throws Exception {
        databases(PEOPLE);
        source.execute("insert into people values (1, 'Ann', '2001-01-01')");
        AtomicBoolean spoil = new AtomicBoolean();
        route(
                stock(),
                route -> route.onException(Exception.class)
                        .handled(true)
                        .end()
                        .convertBodyTo(Map.class, false)
                        .filter(exchange -> spoil.get())
                        .setBody(exchange -> 7)
                        .end()
                        .to(targetUri(SKIP)));
        expectSame("select * from people");
        source.execute("insert into people values (2, 'Bo')");
        expectSame("select * from people order by id");
        spoil.set(true);
        source.execute("insert into people values (3, 'Cy'), (4, 'Di')");
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("java.lang.Integer");
        restart(() -> spoil.set(false));
        expectSame("select * from people order by id");
    }

    @Test
    void aMisspeltEntityIsRefusedAtTheStart() {
        databases(PEOPLE);
        assertThat(refusal(() -> route(
                        stock(), route -> route.to(targetUri("entity.public.peeple.insertConflictStrategy=FAIL")))))
                .contains("public.peeple");
    }

    @Test
    void itIsTheTargetOfAPipelineAroundAStatement() {
        databases();
        source.execute(PEOPLE, "insert into people values (1, 'Ann'), (2, 'Bo')");
        target.execute("create table folk (no int primary key, called text)", "insert into folk values (2, 'taken')");
        route(
                sourceUri(""),
                route -> route.process(
                        DuplicateKeyProcessor.around("sql:insert into folk values (:#id, upper(:#name))?batch=true")
                                .strategy(InsertConflictStrategy.FAIL)
                                .build()));
        expectStop("people", "key {no=2} exists");
        source.execute("update people set name = 'Al' where id = 1", "insert into people values (3, 'Cy')");
        eventually().until(() -> entity("people").backlog() == 4);
        resume("people", Rules.Once.UPSERT);
        expect("select * from folk order by no", "1|AL", "2|BO", "3|CY");
        source.execute("update people set id = 4 where id = 3", "delete from people where id = 2");
        expect("select * from folk order by no", "1|AL", "4|CY");
        source.execute("truncate people");
        expect("select count(*) from folk", "0");
    }

    @Test
    void itIsTheTargetOfAPipelineOverADataSource() {
        databases();
        source.execute(PEOPLE, "insert into people values (1, 'Ann')");
        route(
                sourceUri(""),
                route -> route.process(
                        DuplicateKeyProcessor.into(target.dataSource()).build()));
        expectSame("select * from people");
    }
}
