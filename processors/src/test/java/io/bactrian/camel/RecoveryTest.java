package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Outages, restarts and lost slots. Every strategy is FAIL, so that a replay which looks like a conflict shows. */
class RecoveryTest extends PipelineTestSupport {
    private static final String TABLE = "create table t(id int primary key, v int, pad text)";
    private static final String SUM = "select count(*), sum(hashtext(t::text)) from t";

    private String slot(String expression) {
        return String.join(
                "",
                source.rows(
                        "select " + expression + " from pg_replication_slots where slot_name = 'bactrian_" + id + "'"));
    }

    private void dropSlot() {
        eventually().until(() -> slot("active::int").equals("0"));
        slot("pg_drop_replication_slot(slot_name)");
    }

    private List<HealthCheck.State> probes() {
        return Stream.of(HealthCheckHelper.invokeLiveness(context), HealthCheckHelper.invokeReadiness(context))
                .map(results -> results.stream()
                        .filter(result -> result.getCheck().getId().equals("bactrian:" + id))
                        .findFirst()
                        .orElseThrow()
                        .getState())
                .toList();
    }

    private Proxy proxiedTarget() {
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(proxy));
        return proxy;
    }

    @Test
    void aTransactionThatSpansARestartArrivesWhole() throws Exception {
        databases(TABLE);
        start(FAIL);
        try (Connection slow = source.dataSource().getConnection();
                Statement statement = slow.createStatement()) {
            statement.execute("begin; insert into t values (1)");
            source.execute("insert into t values (10)");
            statement.execute("insert into t values (2); insert into t values (3)");
            expect("select id from t", "10");
            context.getRouteController().stopRoute(id);
            statement.execute("commit");
        }
        context.getRouteController().startRoute(id);
        expectSame(SUM);
    }

    @ParameterizedTest
    @EnumSource
    void anOutageOfTheTargetIsWaitedOutAndShown(Product product) throws Exception {
        databases(product, TABLE);
        Proxy proxy = proxiedTarget();
        start(FAIL);
        assertThat(probes()).containsExactly(HealthCheck.State.UP, HealthCheck.State.UP);
        proxy.refuse();
        source.execute("insert into t select generate_series(1, 10)");
        expectPhase(Phase.WAITING);
        assertThat(probes()).containsExactly(HealthCheck.State.UP, HealthCheck.State.DOWN);
        restart(() -> {});
        expectPhase(Phase.WAITING);
        proxy.restore();
        expectSame("select id from t order by id");
        expectPhase(Phase.STREAMING);
        expect("select count(*) from bactrian_notifications where title like '%is waiting'", "1");
    }

    @Test
    void connectionsThatAreCutUnderLoadLoseNothingAndRepeatNothing() throws Exception {
        databases(TABLE);
        Proxy proxy = proxiedTarget();
        start(FAIL);
        for (int round = 0; round < 6; round++) {
            source.execute("do $$ begin for i in " + round * 100 + ".." + (round * 100 + 99)
                    + " loop insert into t values (i, 0); update t set v = v + 1 where id = i / 2;"
                    + " delete from t where id = i - 7 and i % 5 = 0; commit; end loop; end $$");
            if (round % 2 == 0) {
                proxy.cut();
            } else {
                proxy.loseNextAnswer();
            }
            expectSame(SUM);
        }
        assertThat(entity("t").state()).isEqualTo(State.RUNNING);
    }

    @Test
    void anOutageOfTheSourceIsWaitedOutWhileCommandsStillWork() {
        databases(TABLE);
        Proxy proxy = closing(source.newProxy());
        route(sourceUri(proxy.port(), ""), route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        pipeline().pause("public.t");
        source.execute("insert into t values (1)");
        eventually().until(() -> entity("t").backlog() == 1);
        proxy.refuse();
        expectPhase(Phase.WAITING);
        pipeline().resume("public.t", null);
        expectSame(SUM);
        source.execute("insert into t values (2)");
        proxy.restore();
        expectSame(SUM);
        expectPhase(Phase.STREAMING);
    }

    @Test
    void anOutageThatOutlastsItsTimeoutFailsThePipeline() {
        databases(TABLE);
        Proxy proxy = proxiedTarget();
        start("outageTimeout=0");
        proxy.refuse();
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("outageTimeout");
        assertThat(probes()).containsExactly(HealthCheck.State.DOWN, HealthCheck.State.DOWN);
    }

    @Test
    void aTransactionLargerThanMemoryIsAllOrNothingAndReleasesTheLog() {
        databases(TABLE);
        target.execute("insert into t values (30000)");
        start(FAIL);
        source.execute(
                "insert into t select g, 0, repeat('p', 1000) from generate_series(1, 30000) g",
                "insert into t values (0, 0, repeat(md5('x'), 40000))");
        String end = source.rows("select pg_current_wal_lsn()").get(0);
        expectStop("t", "{id=30000}");
        expect("select count(*) from t", "1");
        eventually()
                .until(() -> slot("(confirmed_flush_lsn >= '" + end + "'::pg_lsn - 4096)::int")
                        .equals("1"));
        assertThat(probes()).containsExactly(HealthCheck.State.UP, HealthCheck.State.UP);
        resume("t", Rules.Once.UPSERT);
        expectSame(SUM);
    }

    @Test
    void theSlotAdvancesWhileOnlyOtherTablesChange() {
        databases(TABLE, "create table other(pad text)");
        start(FAIL, "tableIncludeList=public\\.t.*");
        source.execute("insert into other select repeat('p', 100) from generate_series(1, 5000)");
        String end = source.rows("select pg_current_wal_lsn()").get(0);
        eventually()
                .until(() -> slot("(confirmed_flush_lsn >= '" + end + "'::pg_lsn)::int")
                        .equals("1"));
        assertThat(pipeline().entities()).extracting(EntityStatus::name).containsExactly("public.t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostOrReplacedSlotIsANamedFailure(boolean replaced) throws Exception {
        databases(TABLE);
        start(FAIL);
        restart(() -> {
            dropSlot();
            source.execute("insert into t values (2)");
            if (replaced) {
                source.rows("select pg_create_logical_replication_slot('bactrian_" + id + "', 'pgoutput')");
            }
        });
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error())
                .contains("slot bactrian_" + id, replaced ? "past the target's position" : "is gone");
        expect("select count(*) from t", "0");
    }

    @Test
    void whenNeededTakesANewSnapshotAfterALostSlotAndSaysSo() throws Exception {
        databases(TABLE);
        source.execute("insert into t values (1), (7)");
        start(FAIL, "snapshotMode=when_needed");
        restart(() -> {
            dropSlot();
            source.execute("insert into t values (2)", "update t set v = 5", "delete from t where id = 7");
        });
        expectSame(SUM);
        assertThat(said("Entity public.t is reloaded").get(0)).contains("is gone");
    }

    @Test
    void aSlotWithoutStateIsANamedFailure() throws Exception {
        databases(TABLE);
        start(FAIL);
        restart(() -> target.execute("delete from bactrian_pipelines", "delete from bactrian_entities"));
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("slot bactrian_" + id, "no state");
    }

    @Test
    void aSecondProcessStandsByAndTakesOver() throws Exception {
        databases(TABLE);
        Proxy proxy = proxiedTarget();
        start(FAIL);
        try (CamelContext other = new DefaultCamelContext()) {
            other.getRegistry().bind("warehouse", target.dataSource());
            RouteBuilder.addRoutes(
                    other, routes -> routes.from(sourceUri("")).routeId(id).to(targetUri(FAIL)));
            other.start();
            Pipeline second = Pipelines.of(other).running().get(0);
            source.execute("insert into t values (1)");
            eventually()
                    .until(() -> second.status().phase() == Phase.STANDBY
                            && second.entity("public.t").counts().get(Count.INSERTED) == 1);
            assertThatThrownBy(() -> second.pause("public.t"))
                    .isInstanceOf(ForbiddenException.class)
                    .hasMessageContaining("STANDBY");

            proxy.refuse();
            source.execute("insert into t values (2)");
            expectSame(SUM);
            proxy.restore();
            expectPhase(Phase.STANDBY);
        }
        source.execute("insert into t values (3)");
        expectSame(SUM);
        assertThat(entity("t").state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aFullBacklogMakesTheWholePipelineWait() {
        databases(TABLE, "create table u(id int primary key)");
        start(FAIL + "&backlogLimit=10KB");
        pipeline().pause("public.t");
        source.execute("insert into t values (1, 0, repeat('p', 20000))");
        eventually().until(() -> entity("t").backlog() == 1);
        source.execute("insert into u values (1)");
        expectPhase(Phase.WAITING);
        assertThat(said("Backlog half full")).hasSize(1);
        expect("select count(*) from u", "0");
        resume("t", null);
        expectSame(SUM, "select * from u");
        expectPhase(Phase.STREAMING);
    }
}
