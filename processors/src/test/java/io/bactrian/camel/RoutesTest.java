package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.ChangeBatch;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.source.Phase;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What may stand between a pipeline's two ends, in the Java DSL and in YAML. */
class RoutesTest extends PipelineTestSupport {
    private static final String TABLE = "create table t(id int primary key, v text)";
    private static final String ROWS = "select * from t order by id";

    @Test
    void stepsFilterAndChangeTheBatchInBothPhases() {
        databases();
        source.execute(
                "create table t(id int primary key, v text, secret text)",
                "insert into t values (1, 'a', 's'), (-1, 'x', 's')");
        route(
                sourceUri(""),
                route -> route.transform()
                        .body(
                                ChangeBatch.class,
                                batch -> batch.filter(
                                                change -> (Long) change.row().get("id") > 0)
                                        .mapRows(
                                                "public.t",
                                                row -> row.without("secret")
                                                        .map(
                                                                "v",
                                                                v -> v.toString()
                                                                        .toUpperCase(Locale.ROOT))
                                                        .with("n", 7)))
                        .to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        source.execute(
                "insert into t values (2, 'b', 's'), (-2, 'x', 's'), (3, 'c', 's')", "delete from t where id = 3");
        expect(ROWS, "1|A|7", "2|B|7");
    }

    @Test
    void anExchangeThatAFilterDropsStillMovesTheSourceOn() throws Exception {
        databases(TABLE);
        AtomicInteger seen = new AtomicInteger();
        route(
                sourceUri(""),
                route -> route.process(exchange -> seen.addAndGet(
                                exchange.getIn().getBody(ChangeBatch.class).size()))
                        .split()
                        .body()
                        .filter()
                        .simple("${body.row[v]} != 'drop'")
                        .to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (1, 'a'), (2, 'drop')");
        expect(ROWS, "1|a");
        restart(() -> source.execute("insert into t values (3, 'c')"));
        expect(ROWS, "1|a", "3|c");
        assertThat(seen).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:write", "seda:write"})
    void theTargetMayBeInAnotherRoute(String link) throws Exception {
        databases(TABLE);
        RouteBuilder.addRoutes(context, routes -> routes.from(link).to(targetUri(FAIL + "&pipeline=" + id)));
        route(sourceUri(""), route -> route.to(link));
        source.execute("insert into t values (1, 'a')");
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (2, 'b')");
        expectSame(ROWS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedStepHoldsTheSourceEvenIfAHandlerTakesTheFailure(boolean handled) {
        databases(TABLE);
        AtomicBoolean broken = new AtomicBoolean(true);
        route(
                sourceUri(""),
                route -> route.onException(IllegalStateException.class)
                        .handled(handled)
                        .end()
                        .to(targetUri(FAIL))
                        .process(exchange -> {
                            if (broken.get()) {
                                throw new IllegalStateException("the step is broken");
                            }
                        }));
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (1, 'a')");
        assertThat(said("Pipeline " + id + " is waiting").get(0)).contains("the step is broken");
        expect(ROWS);
        broken.set(false);
        expectSame(ROWS);
    }

    @Test
    void changesThatArriveAfterTheirExchangeFailThePipeline() {
        databases(TABLE);
        route(
                sourceUri(""),
                route -> route.aggregate()
                        .constant(1)
                        .aggregationStrategy((earlier, later) -> later)
                        .completionTimeout(100)
                        .to(targetUri("")));
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (1, 'a')");
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("aggregate");
    }

    @Test
    void yamlKeepsAwkwardPasswordsExpressionsAndPluses() throws Exception {
        databases(TABLE);
        target.execute("alter table t add region text, add label text");
        String user = id + "_cdc";
        source.execute(
                "create role " + user + " superuser login password 'a+b&c%41)d'", "insert into t values (1, 'a')");
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("route.yaml", """
                - route:
                    id: %s
                    from:
                      uri: bactrian:debezium-postgres:shop
                      parameters: {databaseHostname: "%s", databasePort: %d, databaseUser: %s, databasePassword: "a+b&c%%41)d", databaseDbname: %s, tableIncludeList: "public.+"}
                      steps:
                        - filter:
                            simple: "${body.size} > 0"
                            steps:
                              - to:
                                  uri: bactrian:jdbc:warehouse
                                  parameters:
                                    entity.public.t.insertConflictStrategy: " Fail "
                                    createTables: False
                                    constant.region: "A+B 100%%"
                                    constant.label: "RAW(R&D)"
                                    onInsert.note: "${body[v]} in ${header.entity}"
                """.formatted(
                        id, source.host(), source.port(), user, source.name())));
        context.start();
        expect("select region, label, note from t", "A+B 100%|R&D|a in public.t");
        assertThat(entity("t").insertConflictStrategy()).isEqualTo(InsertConflictStrategy.FAIL);
        assertThat(Pipelines.of(context)
                        .wirings()
                        .get(0)
                        .source()
                        .connector()
                        .options()
                        .config()
                        .getString("database.password"))
                .isEqualTo("a+b&c%41)d");
    }
}
