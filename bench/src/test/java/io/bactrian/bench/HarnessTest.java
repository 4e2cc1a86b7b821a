package io.bactrian.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Product;
import io.bactrian.testkit.Sql;
import io.bactrian.testkit.UrlDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A short run of the crash harness and of the benchmark's workloads, on real processes and servers. */
@Tag("slow")
class HarnessTest {
    private static Stage stage;

    @BeforeAll
    static void startServers() throws IOException {
        stage = new Stage(Path.of("..").toAbsolutePath());
    }

    @AfterAll
    static void stopServers() {
        if (stage != null) {
            stage.close();
        }
    }

    @Test
    void eachKindOfFaultChangesNoRowAndNoRecord() {
        List<Fault> faults = List.of(
                Fault.KILL,
                Fault.LOST_COMMIT,
                Fault.SOURCE_CRASH,
                Fault.KILL,
                Fault.TARGET_CRASH,
                Fault.FREEZE,
                Fault.LOST_COMMIT,
                Fault.KILL);
        assertThat(new CrashHarness(stage, 1).run(faults))
                .containsPattern("changed nothing: .* [1-9]\\d+ exception records");
    }

    @Test
    void faultsAmongDdlLeaveMongoDbEqualToAMariaDbSource() {
        List<Fault> faults = List.of(Fault.LOST_COMMIT, Fault.SOURCE_CRASH, Fault.KILL, Fault.TARGET_CRASH);
        assertThat(new SchemaCrashHarness(stage, CrashEnd.Kind.MARIADB, CrashEnd.Kind.MONGODB, 1).run(faults))
                .containsPattern(" [1-9]\\d* DDL events .* [1-9]\\d+ rows equal");
    }

    @Test
    void twoOppositePipelinesComeToRestEqualAfterKills() {
        assertThat(new TwoWayCrashHarness(stage, 1)
                        .run(Product.POSTGRESQL, Product.MARIADB, List.of(Fault.KILL, Fault.KILL)))
                .containsPattern("all [1-9]\\d* rows equal, after [1-9]\\d* changes had lost");
    }

    @Test
    void aKillInTheSnapshotLeavesNoGhostRowAndInventsNoConflict() {
        Workload workload = Workload.inserts(100_000);
        Sql source = new Sql(stage.source.fresh("db"));
        UrlDataSource target = stage.target.fresh("db");
        source.execute(workload.create()[0], workload.load());
        new Sql(target).execute(workload.create()[0], "insert into t0 (id) values (-1)");
        Map<String, String> options = Map.of(
                "insertConflictStrategy", "FAIL", "updateMissingStrategy", "FAIL", "deleteMissingStrategy", "FAIL");
        try (Bactrian first = new Bactrian(stage, "snapshot", target, options, Map.of("snapshotFetchSize", "200"));
                Gauge gauge = new Gauge(target)) {
            first.process.await("rows arrive", Duration.ofMillis(5), () -> gauge.highestId() > 0);
        }
        assertThat(new Sql(target).rows("select count(*) < 100000 from t0"))
                .as("killed in the middle")
                .containsExactly("t");
        source.execute("delete from t0 where id in (1, 99999)", "update t0 set quantity = 77 where id in (2, 99998)");
        try (Bactrian second = new Bactrian(stage, "snapshot", target, options, Map.of()).awaitPhase("STREAMING")) {
            assertThat(Checksum.of(target, 1, "id > 0")).isEqualTo(Checksum.of(source.dataSource(), 1, "true"));
            assertThat(new Sql(target).rows("select id from t0 where id < 0")).containsExactly("-1");
            assertThat(second.call("GET", "/entities/public.t0").path("state").asText())
                    .isEqualTo("RUNNING");
        }
    }

    @Test
    void aTransactionLargerThanTheHeapIsAllOrNothing() {
        Sql source = new Sql(stage.source.fresh("db"));
        Sql target = new Sql(stage.target.fresh("db"));
        Stream.of(source, target).forEach(side -> side.execute("create table t(id int primary key, pad text)"));
        target.execute("insert into t values (300000)");
        try (Bactrian bactrian = new Bactrian(
                        stage, "large", stage.target.database("db"), Map.of("insertConflictStrategy", "FAIL"), Map.of())
                .awaitPhase("STREAMING")) {
            source.execute("insert into t select g, repeat('p', 1000) from generate_series(1, 300000) g");
            bactrian.process.await(
                    "it stops",
                    Duration.ofMillis(200),
                    () -> bactrian.call("GET", "/entities/public.t")
                            .path("state")
                            .asText()
                            .equals("STOPPED"));
            assertThat(target.rows("select count(*) from t")).containsExactly("1");
            target.execute("delete from t");
            bactrian.call("POST", "/entities/public.t/resume");
            bactrian.process.await(
                    "it drains",
                    Duration.ofMillis(200),
                    () -> bactrian.call("GET", "/entities/public.t")
                                    .path("backlog")
                                    .asLong(-1)
                            == 0);
            assertThat(target.rows("select count(*), sum(length(pad)) from t")).containsExactly("300000|300000000");
        }
    }

    /** A race only ends once the checksums agree, so this shows that the peer runs and that both copy the same. */
    @Test
    void bothContendersFinishTheMixedWorkload() {
        assertThat(Stream.of(Contender.bactrian(), Contender.sink()))
                .allSatisfy(contender -> assertThat(
                                Race.rate(stage, Workload.mixed(4000), Race.Place.POSTGRESQL, contender, false)
                                        .figure())
                        .isFinite());
    }

    @Test
    void theStockRouteAndTheServersOwnReplicationFinishTheirWorkloads() {
        Workload inserts = Workload.inserts(1000);
        assertThat(Stream.of(
                        Race.rate(stage, inserts, Race.Place.POSTGRESQL, Contender.stockRoute(), false),
                        Race.rate(stage, inserts, Race.Place.POSTGRESQL, Subscription::new, false),
                        Race.rate(stage, inserts.asSnapshot(), Race.Place.POSTGRESQL, Subscription::new, false)))
                .allSatisfy(outcome -> assertThat(outcome.figure()).isFinite().isPositive());
    }

    @Test
    void theRacesFromMySqlEndWithEqualTables() {
        MySqlRace.Load load = MySqlRace.Load.mixed(400);
        assertThat(Stream.of(
                        new MySqlRace(stage, load).bactrianIntoMySql(),
                        new MySqlRace(stage, load).replicaIntoMySql(),
                        new MySqlRace(stage, MySqlRace.Load.inserts(2000)).sinkIntoPostgres()))
                .allSatisfy(outcome -> assertThat(outcome.figure()).isFinite().isPositive());
    }

    @Test
    void pgbenchAndAWorkerBehindKafkaEndWithEqualTables() {
        assertThat(Stream.of(
                        PgbenchRace.rate(stage, 800, Contender.bactrian()).figure(),
                        new KafkaRace(stage, Workload.mixed(800)).rate(1)))
                .allSatisfy(figure -> assertThat(figure).isFinite().isPositive());
    }

    @Test
    void theBenchmarkTunesTheJvmAsTheLauncherDoes() {
        assertThat(Path.of("../app/src/main/dist/bin/bactrian")).content().contains(Child.TUNING);
    }
}
