package io.bactrian.camel;

import static io.bactrian.InsertConflictStrategy.FAIL;
import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.testkit.UrlDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.InterceptSendToMockEndpointStrategy;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.support.DefaultAutoMockInterceptStrategy;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a route had before it was wrapped keeps working, however the endpoint was written. */
class WrappedEndpointsTest extends DirectTestSupport {
    private static final String STATEMENT = "insert into customers (id, name) values (:#id, :#name)";
    private static final String INSERT = "sql:" + STATEMENT;

    @BeforeEach
    void customers() {
        on(POSTGRESQL);
    }

    private void yaml(String routes) throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("routes.yaml", routes));
        context.start();
    }

    private void sendTo(String uri, Object body) {
        context.createProducerTemplate().sendBody(uri, body);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMockThatSkipsTheEndpointSkipsTheWrite(boolean advised) {
        if (advised) {
            context.getCamelContextExtension()
                    .registerEndpointCallback(new InterceptSendToMockEndpointStrategy("sql:*", true));
        } else {
            context.getCamelContextExtension()
                    .registerAutoMockInterceptStrategy(new DefaultAutoMockInterceptStrategy("sql:*", true));
        }
        to("bactrian:" + INSERT + "?dataSource=#warehouse&insertConflictStrategy=SKIP");
        send(customer(2, "Bo"));
        route(route -> route.process(DuplicateKeyProcessor.around(INSERT).build()));
        send(customer(3, "Cy"));
        assertThat(context.getEndpoint("mock:" + INSERT, MockEndpoint.class).getExchanges())
                .extracting(exchange -> exchange.getIn().getBody())
                .containsExactly(customer(2, "Bo"), customer(3, "Cy"));
        expect("1|Ann|mine");
    }

    @Test
    void anInterceptorSeesEachExchangeOnceAndMayChangeOrSkipIt() throws Exception {
        RouteBuilder.addRoutes(context, routes -> {
            routes.interceptSendToEndpoint("sql:*")
                    .setHeader("name", routes.constant("seen"))
                    .afterUri("mock:after");
            routes.interceptSendToEndpoint("jdbc:warehouse")
                    .skipSendToOriginalEndpoint()
                    .onWhen(routes.simple("${body[id]} == 3"))
                    .to("mock:skipped");
            routes.from("direct:sql").to("bactrian:" + INSERT + "?batch=true");
            routes.from("direct:jdbc").to("bactrian:jdbc:warehouse?table=customers");
        });
        context.start();
        sendTo("direct:sql", List.of(row("id", 1), row("id", 2)));
        sendTo("direct:jdbc", customer(3, "Cy"));
        sendTo("direct:jdbc", customer(4, "Di"));
        expect("1|seen|mine", "2|seen|NULL", "4|Di|NULL");
        assertThat(context.getEndpoint("mock:after", MockEndpoint.class).getExchanges())
                .singleElement()
                .satisfies(exchange -> assertThat(counts(exchange.getMessage())).containsExactly(1, 1, 0));
        assertThat(context.getEndpoint("mock:skipped", MockEndpoint.class).getExchanges())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                org.springframework.dao.DuplicateKeyException.class,
                SQLException.class,
                DuplicateKeyException.class
            })
    void handlersOfADuplicateStillMatch(Class<? extends Exception> caught) {
        Processor insert = DuplicateKeyProcessor.around(INSERT + "?batch=true")
                .strategy(FAIL)
                .build();
        List<Object> bodies = List.of(List.of(customer(1, "Anna")), List.of(customer(2, "Bo"), customer(2, "Bob")));
        route(route -> route.onException(caught)
                .handled(true)
                .setBody(exchange -> "caught")
                .end()
                .process(insert));
        bodies.forEach(body -> assertThat(send(body).getBody()).isEqualTo("caught"));
        route(route -> route.doTry()
                .to("bactrian:" + INSERT + "?insertConflictStrategy=FAIL")
                .doCatch(caught)
                .setBody(exchange -> "caught"));
        bodies.forEach(body -> assertThat(send(body).getBody()).isEqualTo("caught"));
        expect("1|Ann|mine");
    }

    @Test
    void aComponentMayHaveAnotherName() {
        SqlComponent orders = new SqlComponent();
        orders.setDataSource(warehouse);
        context.getRegistry().bind("sqlOrders", orders);
        context.getRegistry().bind("other", DataSource.class, new UrlDataSource("jdbc:nothing:", "", ""));
        to("bactrian:sqlOrders:" + STATEMENT
                + "?batch=true&upsertUri=RAW(sqlOrders:update customers set kept = :#name where id = :#id)");
        assertThat(counts(send(List.of(customer(1, "Anna"), customer(2, "Bo")))))
                .containsExactly(1, 1, 0);
        expect("1|Ann|Anna", "2|Bo|NULL");
    }

    @Test
    void thePathMayBeAParameterAndTheProcessorABean() throws Exception {
        yaml("""
                - beans:
                    - name: keep
                      type: io.bactrian.camel.DuplicateKeyProcessor
                      properties:
                        into: "#bean:warehouse"
                        table: customers
                        strategy: SKIP
                        options: {keyColumns: id, "[constant.kept]": bean}
                    - name: wrap
                      type: io.bactrian.camel.DuplicateKeyProcessor
                      properties: {around: "%s"}
                - from:
                    uri: direct:sql
                    steps:
                      - to:
                          uri: bactrian:sql
                          parameters:
                            query: "insert into customers (id, name, kept) values (:#id, :#name, 'a+b=c%%')"
                            dataSource: "#warehouse"
                            insertConflictStrategy: SKIP
                - from:
                    uri: direct:jdbc
                    steps:
                      - to: {uri: "bactrian:jdbc", parameters: {dataSourceName: warehouse, table: customers}}
                - from: {uri: "direct:keep", steps: [process: {ref: keep}]}
                - from: {uri: "direct:wrap", steps: [process: {ref: wrap}]}
                """.formatted(INSERT));
        sendTo("direct:sql", List.of(customer(1, "Anna"), customer(2, "Bo")));
        sendTo("direct:jdbc", customer(3, "Cy"));
        sendTo("direct:keep", List.of(customer(3, "Cyd"), customer(4, "Di")));
        sendTo("direct:wrap", customer(2, "Bob"));
        expect("1|Ann|mine", "2|Bob|a+b=c%", "3|Cy|NULL", "4|Di|bean");
        assertThat(((BactrianEndpoint) context.getEndpoint("bactrian:debezium-postgres?name=shop&topicPrefix=a"))
                        .getDelegateUri())
                .isEqualTo("debezium-postgres:shop");
    }

    @Test
    void aTemplatesOwnDataSourceIsFound() throws Exception {
        DataSource own = warehouse;
        context.getRegistry().unbind("warehouse");
        RouteBuilder.addRoutes(
                context,
                routes -> routes.routeTemplate("sink")
                        .templateParameter("query")
                        .templateBean("dsBean", DataSource.class, template -> own)
                        .from("direct:sink")
                        .to("bactrian:sql:{{query}}?dataSource=#bean:{{dsBean}}&insertConflictStrategy=SKIP"));
        context.start();
        context.addRouteFromTemplate("one", "sink", Map.of("query", STATEMENT));
        sendTo("direct:sink", List.of(customer(1, "Anna"), customer(2, "Bo")));
        expect("1|Ann|mine", "2|Bo|NULL");
    }

    @Test
    void anOverwriteNeverDropsAnExpression() {
        to("bactrian:sql:INSERT INTO customers AS c (id, name) VALUES (:#id, upper(:#name))");
        assertThat(counts(send(customer(1, "al")))).containsExactly(0, 1, 0);
        to("bactrian:sql:insert into customers (id, name) select :#id, upper(:#name)?table=customers");
        send(customer(2, "bo"));
        assertThat(failure(customer(1, "alf"))).hasMessageContainingAll("INSERT ... VALUES", "upsertUri");
        to("bactrian:sql:insert into customers (id, name) values (abs(:#id), :#name)");
        assertThat(failure(customer(3, "Cy")))
                .hasMessageContaining("computes the key column id of public.customers, as abs(?)");
        expect("1|AL|mine", "2|BO|NULL");
    }

    @Test
    void anEnvelopeMayBeJustAValue() throws Exception {
        database.execute("drop table if exists audit", "create table audit (id int primary key, event text)");
        String delete = "{\"op\":\"d\",\"before\":{\"id\":1},\"after\":null,\"source\":{\"table\":\"customers\"}}";
        to("bactrian:sql:insert into audit values (:#id, :#${body})");
        send(delete, Map.of("id", 1));
        to("bactrian:sql:insert into audit values (:#offset, :#event)");
        send(delete, Map.of("offset", 2, "event", "header"));
        to("bactrian:sql:insert into audit values (:#${body[before][id]}, :#op)");
        send(new ObjectMapper().readValue(delete.replace("1", "3"), Map.class));
        assertThat(database.rows("select * from audit order by id")).containsExactly("1|" + delete, "2|header", "3|d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:counted?table=customers", INSERT + "?dataSource=#counted&batch=true"})
    void aThousandRowsSentTwiceCostAHandfulOfStatements(String uri) {
        AtomicInteger calls = new AtomicInteger();
        context.getRegistry().bind("counted", DataSource.class, counting(DataSource.class, warehouse, calls));
        to("bactrian:" + uri + "&insertConflictStrategy=SKIP");
        send(customer(1, "warm"));
        calls.set(0);
        assertThat(counts(send(IntStream.range(0, 2000)
                        .mapToObj(i -> customer(2 + i % 1000, "x" + i / 1000))
                        .toList())))
                .containsExactly(1000, 0, 1000);
        assertThat(calls.get()).isBetween(1, 25);
        assertThat(database.rows("select name, count(*) from customers where id > 1 group by 1"))
                .containsExactly("x0|1000");
    }

    /** Counts the statements and the savepoints that are sent. */
    private static <T> T counting(Class<T> type, Object real, AtomicInteger calls) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().matches("execute.*|setSavepoint")) {
                        calls.incrementAndGet();
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return method.getName().matches("getConnection|(create|prepare)Statement")
                                ? counting(method.getReturnType(), result, calls)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void aMisplacedOptionIsSentToItsPlace() {
        String source = "bactrian:debezium-postgres:shop?";
        for (String option : List.of("insertConflictStrategy", "entity.public.t.insertConflictStrategy")) {
            assertThat(PipelineTestSupport.refusal(() -> context.getEndpoint(source + option + "=SKIP")))
                    .contains(option + " is a target's", "Move it to the route's target");
        }
        assertThat(PipelineTestSupport.refusal(
                        () -> context.getEndpoint("bactrian:jdbc:warehouse?insertConflictStrategy=IGNORE")))
                .contains("Did you mean SKIP?");
        assertThatThrownBy(() -> context.getEndpoint(source + "tableIncludeList=orders,customers")
                        .createConsumer(exchange -> {}))
                .hasMessageContaining("Put its schema in front, as in public.orders");
    }
}
