package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ChangeBatch;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.UrlDataSource;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Snapshots: the first, an interrupted one, that of a later table, and a reload. */
class SnapshotTest extends PipelineTestSupport {
    private static final String READERS = "select count(*) > 1 from pg_locks where relation = 't'::regclass"
            + " and database = (select oid from pg_database where datname = current_database())";

    private final AtomicBoolean blocked = new AtomicBoolean(true);

    /** Copies ten rows at a time, and fails on the third batch of one entity until {@link #blocked} is cleared. */
    private void startAndBreakOff(String table) {
        AtomicInteger batches = new AtomicInteger();
        route(
                sourceUri("snapshotFetchSize=10"),
                route -> route.process(exchange -> {
                            boolean own = exchange.getIn()
                                    .getBody(ChangeBatch.class)
                                    .changes()
                                    .get(0)
                                    .entity()
                                    .equals("public." + table);
                            if (own && batches.incrementAndGet() >= 3 && blocked.get()) {
                                throw new IllegalStateException("broken off");
                            }
                        })
                        .to(targetUri(FAIL)));
        expectPhase(Phase.WAITING);
    }

    private void goOnAfter(String... changes) throws Exception {
        restart(() -> {
            source.execute(changes);
            blocked.set(false);
        });
        expectPhase(Phase.STREAMING);
        assertThat(pipeline().entities())
                .allSatisfy(
                        entity -> assertThat(entity.state()).as("%s", entity).isEqualTo(State.RUNNING));
    }

    @Test
    void anInterruptedSnapshotGoesOnAndEndsAsTheSourceIs() throws Exception {
        databases(
                "create table a_parent(id int primary key)",
                "create table b(name text collate \"und-x-icu\", n int, parent int references a_parent, primary key (name, n))",
                "create table c(id int primary key)");
        source.execute(
                "insert into a_parent values (1)",
                "insert into b select case when g % 2 = 0 then 'K' else 'k' end || to_char(g, 'fm00'), g, 1 from generate_series(1, 50) g",
                "insert into c values (1), (2)");
        target.execute("insert into b values ('a', 0, null)");
        startAndBreakOff("b");
        expect("select count(*) from b", "21");
        goOnAfter(
                "insert into a_parent values (2)",
                "delete from b where n in (1, 40)",
                "update b set parent = 2 where n in (2, 20, 21, 41)",
                "insert into b values ('B', 1, 2), ('z', 1, 2)",
                "update b set name = 'y' where n = 3",
                "update b set name = 'c' where n = 45",
                "delete from c where id = 1",
                "insert into c values (3)");
        expectSame(
                "select * from a_parent order by 1",
                "select * from b where n <> 0 order by 1, 2",
                "select * from c order by 1");
        expect("select name from b where n = 0", "a");
    }

    /** Under FAIL a row that came twice would stop its entity. A commit whose answer is lost has taken effect. */
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, pg_backend_pid(), ?prepareThreshold=0", "MARIADB, connection_id(), ''"})
    void threadsShareTablesAndTheirRangesAndCopyEachRowOnce(Product product, String session, String commitsAsText) {
        List<String> tables = List.of("a", "b", "c", "d", "large");
        databases(
                product,
                tables.stream()
                        .map(name -> "create table " + name + "(id int primary key, v int)")
                        .toArray(String[]::new));
        for (String name : tables) {
            source.execute("insert into " + name + " select g, g from generate_series(1, "
                    + (name.equals("large") ? 2000 : 45) + ") g");
            target.execute("alter table " + name + " add writer bigint default (" + session + ")");
        }
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry()
                .bind(
                        "warehouse",
                        DataSource.class,
                        new UrlDataSource(
                                product.jdbcUrl(proxy.host(), proxy.port(), target.name()) + commitsAsText,
                                target.user(),
                                target.password()));
        AtomicInteger batches = new AtomicInteger();
        route(
                sourceUri("snapshotFetchSize=50"),
                route -> route.process(exchange -> {
                            if (batches.incrementAndGet() == 20) {
                                proxy.loseAnswerTo("COMMIT");
                                source.execute(
                                        "update large set v = -v where id % 7 = 0",
                                        "delete from large where id % 11 = 0");
                            }
                        })
                        .to(targetUri(FAIL + "&applyThreads=4")));
        expectPhase(Phase.STREAMING);

        tables.forEach(name -> expectSame("select id, v from " + name + " order by id"));
        assertThat(proxy.isArmed()).isFalse();
        assertThat(pipeline().entities()).allMatch(entity -> entity.state() == State.RUNNING);
        assertThat(target.rows("select writer from a union select writer from b union select writer from d"))
                .hasSize(3);
        assertThat(target.rows("select distinct writer from large where id <= 400"))
                .hasSizeGreaterThan(2);
    }

    @Test
    void threadsCommitNoBatchAfterOneThatStops() {
        databases("create table t(id int primary key)");
        source.execute("insert into t select generate_series(1, 80)");
        target.execute("insert into t values (25)");
        start(FAIL + "&applyThreads=4", "snapshotFetchSize=10");
        expectStop("t", "{id=25}");
        expect("select count(*), max(id) from t", "21|25");
        resume("t", Rules.Once.SKIP);
        expectSame("select * from t order by 1");
    }

    /** The ALTER waits for the readers that have the table, and any other reader waits for the ALTER. */
    @Test
    void severalReadersShareATableAndLetAMigrationThrough() throws Exception {
        databases("create table t(name text, id int, v text, primary key (name, id))");
        source.execute("insert into t select 'k' || g % 7, g, repeat('x', 50000) from generate_series(1, 600) g");
        try (Connection migration = source.dataSource().getConnection();
                Statement statement = migration.createStatement()) {
            AtomicInteger batches = new AtomicInteger();
            CompletableFuture<Void> copying = new CompletableFuture<>();
            route(
                    sourceUri("snapshotFetchSize=20"),
                    route -> route.process(exchange -> {
                                if (batches.incrementAndGet() == 1) {
                                    assertThat(source.rows(READERS)).containsExactly("t");
                                    copying.complete(null);
                                }
                            })
                            .to(targetUri(FAIL + "&applyThreads=4")));
            copying.get(1, TimeUnit.MINUTES);
            statement.execute("alter table t add later int");
        }
        source.execute("update t set later = id where id % 5 = 0");
        expectPhase(Phase.STREAMING);

        expectSame("select name, id, md5(v), later from t order by id");
        assertThat(entity("t").state()).isEqualTo(State.RUNNING);
    }

    @Test
    void anInterruptedTableWithoutAKeyIsCopiedOnce() throws Exception {
        databases("create table tally(n int)", "alter table tally replica identity full");
        source.execute("insert into tally select g / 2 from generate_series(1, 50) g");
        startAndBreakOff("tally");
        goOnAfter("delete from tally where n = 1");
        expectSame("select * from tally order by 1");
    }

    @Test
    void aSnapshotUnderLoadNeitherOverlapsTheStreamNorLeavesAGap() throws Exception {
        databases("create table t(id int primary key, v int)");
        source.execute("insert into t select g, 0 from generate_series(1, 5000) g");
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
            for (int i = 1; writing.get(); i++) {
                source.execute("insert into t values (-" + i + ", 0); update t set v = v + 1 where id = " + i * 2
                        + "; delete from t where id = " + (i * 2 + 1));
            }
        });
        try {
            start(FAIL, "snapshotFetchSize=500");
        } finally {
            writing.set(false);
        }
        load.get();
        expectSame("select count(*), sum(hashtext(t::text)) from t");
    }

    @Test
    void failInASnapshotKeepsEarlierBatchesAndHoldsTheChildren() {
        databases(
                "create table z_fleet(id int primary key)",
                "create table a_boat(id int primary key, fleet int references z_fleet)");
        source.execute("insert into z_fleet select generate_series(1, 30)", "insert into a_boat values (1, 30)");
        target.execute("insert into z_fleet values (15)");
        start(FAIL, "snapshotFetchSize=10");
        expectStop("z_fleet", "{id=15}");
        expectState("a_boat", State.HELD);
        assertThat(entity("a_boat").heldFor()).isEqualTo("public.z_fleet");
        expect("select count(*) from z_fleet", "11");
        resume("z_fleet", Rules.Once.SKIP);
        expectSame("select * from z_fleet order by 1", "select * from a_boat");
        expectState("a_boat", State.RUNNING);
    }

    @Test
    void aTableThatAppearsLaterBecomesAnEntity() {
        databases("create table t(id int primary key)");
        source.execute("insert into t values (1)");
        start(FAIL + "&allowUnknownEntities=true&entity.public.later.table=renamed", "snapshotMode=no_data");
        source.execute(
                "create table later(id int primary key, v text)",
                "insert into later values (1, 'a')",
                "insert into t values (2)");
        expect("select * from renamed", "1|a");
        source.execute("update later set v = 'b'");
        expect("select * from renamed", "1|b");
        expect("select * from t", "2");
    }

    @Test
    void aTableWithoutReplicaIdentityIsRefusedAndStaysWritable() {
        databases("create table t(id int primary key)");
        source.execute("create table loose(n int)", "insert into loose values (1)");
        start(FAIL);
        expectStop("loose", "REPLICA IDENTITY FULL");
        source.execute("update loose set n = 2", "insert into t values (1)");
        expectSame("select * from t");
        source.execute("alter table loose replica identity full");
        eventually().until(() -> entity("loose").copy().done());
        resume("loose", null);
        expectSame("select * from loose");
    }

    @Test
    void aReloadRepairsDriftPassesAStopAndLeavesSkippedKeys() {
        databases("create table t(id int primary key, v text)");
        target.execute("insert into t values (2, 'local')", "alter table t add check (v <> 'bad')");
        source.execute("insert into t values (1, 'a'), (2, 'b'), (3, 'c')");
        start(SKIP);
        source.execute(
                "insert into t values (4, 'bad')", "delete from t where id = 3", "update t set v = 'd' where id = 4");
        expectStop("t", "23514");
        target.execute("update t set v = 'drift' where id = 1");
        pipeline().reload("public.t");
        expect("select * from t order by id", "1|a", "2|local", "4|d");
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (5, 'bad')");
        expectStop("t", "{id=5}");
    }
}
