package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.pipeline.entity.ForbiddenException;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.testkit.Product;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When a table is not as its source, or changes do not arrive, the status says so. */
class TruthfulStatusTest extends PipelineTestSupport {
    private static final String TABLE = "create table t(id int primary key, v int)";

    @Test
    void aPipelineFindsDriftByItselfAndWarnsUntilAVerifyFindsItEqual() throws Exception {
        databases(TABLE, "create table other(id int primary key)");
        source.execute("insert into t values (1, 0), (2, 0)");
        target.execute("insert into other values (5)");
        start("entity.public.t.verifyEvery=1s");
        eventually().until(() -> entity("t").verified() != null);
        assertThat(entity("t").verified().unexplained()).isZero();

        target.execute("update t set v = 9 where id = 2");
        assertThat(said("Entity public.t differs").get(0)).contains("1 row(s)", "{id=2} different in v");
        assertThat(entity("t").warning()).contains("{id=2}");
        assertThat(entity("other").verified()).isNull();
        pipeline().verify("public.other");
        assertThat(said("Entity public.other differs").get(0)).contains("{id=5} extra");

        restart(() -> target.execute("update t set v = 0"));
        assertThat(entity("other").warning()).contains("{id=5}");
        said("Entity public.t is equal");
        assertThat(entity("t").warning()).isNull();
        assertThat(target.rows("select * from other")).containsExactly("5");

        restart(() -> source.execute("alter table t rename to elsewhere"));
        eventually().untilAsserted(() -> assertThat(entity("t").warning()).contains("no longer has its table"));
    }

    @Test
    void changesInFlightAreNoDifferences() {
        databases(Product.MARIADB, Product.POSTGRESQL, TABLE);
        source.execute("insert into t select seq, 0 from seq_1_to_2000");
        start(FAIL + "&verifyEvery=1s");
        AtomicInteger row = new AtomicInteger();
        Set<Instant> verifies = new HashSet<>();
        eventually().until(() -> {
            int id = row.incrementAndGet();
            source.execute(
                    "update t set v = v + 1 where id % 200 = 0",
                    "delete from t where id = " + id, "insert into t values (-" + id + ", 0)");
            Optional.ofNullable(entity("t").verified()).ifPresent(verified -> verifies.add(verified.at()));
            return verifies.size() == 2;
        });
        assertThat(pipeline().notifications()).noneMatch(said -> said.title().endsWith("differs"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    @ResourceLock(MySqlSourceTest.BINLOG)
    void aWriteThatWaitsForALockShowsAsLagAndNamesItsBlocker(Product product) throws Exception {
        databases(product, TABLE);
        source.execute("insert into t values (1, 0)");
        start(FAIL);
        try (Connection holder = target.dataSource().getConnection();
                Statement statement = holder.createStatement()) {
            ResultSet own = statement.executeQuery(
                    product == Product.POSTGRESQL ? "select pg_backend_pid()" : "select connection_id()");
            own.next();
            String process = own.getString(1);
            holder.setAutoCommit(false);
            statement.execute("select id from t for update");
            source.execute("update t set v = 1");
            assertThat(said("A write is waiting").get(0))
                    .contains("The write to t ")
                    .containsPattern("blocked by (process|connection) " + process + "\\b");
            assertThat(pipeline().status().lagMillis()).isGreaterThanOrEqualTo(10_000);
            holder.commit();
        }
        expect("select v from t", "1");
        eventually().until(() -> pipeline().status().lagMillis() == 0);
    }

    @Test
    void aFaultInTheCodeFailsThePipelineAndIsNotWaitedOut() {
        databases(TABLE);
        route(
                sourceUri(""),
                route -> route.process(exchange -> {
                            throw new NullPointerException("a bug in a step");
                        })
                        .to(targetUri("")));
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (1, 0)");
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("a bug in a step");
    }

    @Test
    void aRowTooLargeForTheHeapStopsItsEntityAloneAndAResumeReloadsIt() {
        databases(TABLE, "create table docs(id int primary key, body text)");
        source.execute(
                "insert into docs values (1, repeat('x', " + (SizeLimit.bytes() + 1) + "))",
                "insert into t values (1, 0)");
        start(FAIL);
        expectStop("docs", "public.docs", "MB", "-Xmx");
        expectSame("select * from t");
        source.execute("update docs set body = 'small'");
        resume("docs", null);
        expectSame("select * from docs");
        expectPhase(Phase.STREAMING);

        source.execute(
                "insert into docs values (2, repeat('x', " + (SizeLimit.bytes() + 1) + "))",
                "insert into t values (2, 0)");
        expectStop("docs", "public.docs", "MB", "-Xmx");
        expectSame("select * from t order by id");
        source.execute("update docs set body = 'smaller'");
        resume("docs", null);
        expectSame("select * from docs order by id");
    }

    @Test
    void aResumeActsOnlyOnTheRecordThatWasSeen() {
        databases(TABLE);
        target.execute("insert into t values (1, 9), (2, 9)");
        start(FAIL);
        source.execute("insert into t values (1, 0)", "insert into t values (2, 0)");
        expectStop("t", "{id=1}");
        eventually().until(() -> entity("t").backlog() == 2);
        Long first = entity("t").blockingRecord();
        pipeline().resume("public.t", Rules.Once.SKIP, first);
        eventually().until(() -> String.valueOf(entity("t").error()).contains("{id=2}"));
        assertThatThrownBy(() -> pipeline().resume("public.t", Rules.Once.UPSERT, first))
                .isInstanceOf(ForbiddenException.class)
                .hasMessageContaining("no longer blocks");
        assertThat(entity("t").blockingRecord()).isGreaterThan(first);
        assertThat(target.rows("select v from t")).containsExactly("9", "9");
    }
}
