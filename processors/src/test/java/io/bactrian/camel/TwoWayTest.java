package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.audit.Action;
import io.bactrian.internal.audit.Exceptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.StateStore;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pipelines that lead back to where they began. */
@ResourceLock(MySqlSourceTest.BINLOG)
class TwoWayTest extends PipelineTestSupport {
    private static final String CONVERGING = "versionColumn=version&updateMissingStrategy=SKIP";
    private static final String ROWS = "select * from t order by id";

    private final List<Proxy> wires = new ArrayList<>();
    private int barriers;

    private Database database(Product product) {
        Database database = closing(Server.of(product).newDatabase());
        database.execute("create table t(id int primary key, v int, version int)");
        return database;
    }

    private String link(Database from, Database to, String options) throws Exception {
        String name = id + "_" + wires.size();
        wires.add(closing(to.newProxy()));
        context.getRegistry().bind(name, DataSource.class, to.dataSource(wires.get(wires.size() - 1)));
        source = from;
        context.start();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from(sourceUri("").replace(":shop?", ":" + name + "?"))
                        .routeId(name)
                        .to("bactrian:jdbc:" + name + "?" + options));
        eventually()
                .until(() -> pipelines().size() == wires.size()
                        && pipelines().stream().allMatch(each -> each.status().phase() == Phase.STREAMING));
        return name;
    }

    private List<Pipeline> pipelines() {
        return Pipelines.of(context).running();
    }

    private List<EntityStatus> entities() {
        return pipelines().stream().flatMap(each -> each.entities().stream()).toList();
    }

    private long changes() {
        return entities().stream()
                .flatMap(entity -> entity.counts().values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Sends a row from each database to all others, so that whatever was under way has arrived. */
    private void barrier(Database... all) {
        for (Database from : all) {
            int key = - ++barriers;
            from.execute("insert into t values (" + key + ", 0, 0)");
            for (Database to : all) {
                eventually()
                        .alias(entities().toString())
                        .until(() ->
                                !to.rows("select 1 from t where id = " + key).isEmpty());
            }
        }
    }

    /** Equal, and nothing but a barrier's own rows is written any more. */
    private void expectAtRest(Database... all) {
        barrier(all);
        barrier(all);
        for (Database each : all) {
            assertThat(each.rows(ROWS)).isEqualTo(all[0].rows(ROWS));
        }
        long before = settledChanges();
        barrier(all);
        barrier(all);
        assertThat(settledChanges() - before).isEqualTo(2L * all.length * (all.length - 1));
        assertThat(entities()).allMatch(entity -> entity.state() == State.RUNNING);
    }

    /** A pipeline shows its counts just after the commit, and takes a command only after that. */
    private long settledChanges() {
        pipelines().forEach(each -> each.entities().forEach(entity -> each.resume(entity.name(), null)));
        return changes();
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, POSTGRESQL, applyThreads=3&commitScope=GLOBAL",
        "POSTGRESQL, MYSQL, applyThreads=3",
        "MYSQL, MARIADB, applyMode=BULK",
        "MARIADB, POSTGRESQL, applyMode=BATCH_OPTIMIZED"
    })
    void bothSidesAreWrittenAndComeToRestEqual(Product first, Product second, String options) throws Exception {
        Database east = database(first);
        Database west = database(second);
        east.execute("insert into t values (0, 0, 1), (1, 0, 1), (2, 0, 1), (3, 0, 1)");
        List<String> routes = List.of(
                link(east, west, CONVERGING + "&" + options),
                link(west, east, CONVERGING + "&onEqualVersion=EXISTING&" + options));
        Random dice = new Random(first.ordinal() * 31L + second.ordinal());
        int keys = 4;
        for (int round = 0; round < 12; round++) {
            for (Database side : List.of(east, west)) {
                List<String> statements = new ArrayList<>();
                for (int i = 0; i < 12; i++) {
                    int key = Math.max(0, keys - 1 - dice.nextInt(8));
                    statements.add(
                            switch (dice.nextInt(8)) {
                                case 0 -> "delete from t where id = " + key;
                                case 1, 2 -> "insert into t values (" + keys++ + ", 0, 1)";
                                default ->
                                    "update t set v = " + dice.nextInt(1000) + ", version = version + 1 where id = "
                                            + key;
                            });
                }
                side.execute(statements.toArray(String[]::new));
            }
            if (round % 4 == 1) {
                wires.get(dice.nextInt(2)).cut();
            } else if (round % 6 == 2) {
                context.getRouteController().stopRoute(routes.get(round / 6));
            } else if (round % 6 == 4) {
                context.getRouteController().startRoute(routes.get(round / 6));
            }
        }
        expectAtRest(east, west);
        assertThat(east.rows(ROWS)).hasSizeGreaterThan(20);
        assertThat(entities()).allMatch(entity -> entity.warning() == null);
    }

    @Test
    void aRingPassesEverythingOnOnce() throws Exception {
        Database a = database(Product.POSTGRESQL);
        Database b = database(Product.MARIADB);
        Database c = database(Product.POSTGRESQL);
        link(a, b, FAIL);
        link(b, c, FAIL);
        link(c, a, FAIL);
        a.execute("insert into t values (1, 0, 0), (2, 0, 0)", "update t set v = 1", "delete from t where id = 1");
        b.execute("insert into t values (3, 0, 0)");

        expectAtRest(a, b, c);
    }

    /** The applied row has its old version, so the other side does not take it until the operator applies it there too. */
    @Test
    void aLosingRowThatIsAppliedComesToTheOtherSideAsARecord() throws Exception {
        Database east = database(Product.POSTGRESQL);
        Database west = database(Product.POSTGRESQL);
        east.execute("insert into t values (1, 0, 1)");
        link(east, west, CONVERGING);
        link(west, east, CONVERGING + "&onEqualVersion=EXISTING");
        pipelines().forEach(each -> each.pause("public.t"));
        east.execute("update t set v = 2, version = 2");
        west.execute("update t set v = 3, version = 3");
        pipelines().forEach(each -> each.resume("public.t", null));
        expectAtRest(east, west);

        applyNewest(id + "_0");
        barrier(east, west);
        assertThat(west.rows("select v from t where id = 1")).containsExactly("2");
        assertThat(east.rows("select v from t where id = 1")).containsExactly("3");

        applyNewest(id + "_1");
        expectAtRest(east, west);
        assertThat(east.rows("select v from t where id = 1")).containsExactly("2");
    }

    private void applyNewest(String pipeline) {
        Exceptions records = new Exceptions(pipelines().stream()
                .filter(each -> each.name().equals(pipeline))
                .findFirst()
                .orElseThrow());
        StateStore.Search all = new StateStore.Search(null, Set.of(), Map.of(), Set.of());
        records.close(records.page(all, Long.MAX_VALUE, 1, false).get(0).id(), Action.APPLY);
    }

    @Test
    void aSnapshotThatPutsADeletedRowBackLeavesAWarning() throws Exception {
        Database east = database(Product.POSTGRESQL);
        Database west = database(Product.POSTGRESQL);
        east.execute("insert into t values (1, 0, 1)");
        link(east, west, CONVERGING);
        Pipeline eastward = pipelines().get(0);
        eastward.pause("public.t");
        east.execute("delete from t");

        link(west, east, CONVERGING + "&onEqualVersion=EXISTING");
        eastward.resume("public.t", null);
        barrier(east, west);

        assertThat(east.rows("select id from t where id > 0")).containsExactly("1");
        assertThat(west.rows("select id from t where id > 0")).isEmpty();
        assertThat(entities())
                .anyMatch(entity -> String.valueOf(entity.warning()).contains("may have put back"));
    }

    @Test
    void settingsThatCannotConvergeGetAWarning() throws Exception {
        Database east = database(Product.POSTGRESQL);
        Database west = database(Product.POSTGRESQL);
        link(east, west, CONVERGING);
        link(west, east, CONVERGING);

        expectAtRest(east, west);
        assertThat(entities())
                .anyMatch(entity ->
                        String.valueOf(entity.warning()).contains("both directions have onEqualVersion=INCOMING"));
    }
}
