package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A route of the user's, by which a store without a Camel component is reached. */
class RouteTargetTest extends ChangeLogContract {
    private final List<Message> stored = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();

    @BeforeEach
    void addTheUsersRoute() throws Exception {
        RouteBuilder.addRoutes(context, routes -> {
            routes.from("seda:store").to("direct:store");
            routes.from("direct:store").errorHandler(routes.noErrorHandler()).process(exchange -> {
                if (down.get()) {
                    throw new IllegalStateException("the store is down");
                }
                stored.add(exchange.getIn().copy());
            });
        });
    }

    @Override
    String endpoint() {
        return "bactrian:direct:store?product=ravendb";
    }

    @Override
    List<String> log(String entity) {
        return stored.stream()
                .filter(message -> entity.equals(message.getHeader("bactrianEntity")))
                .map(message -> message.getBody(String.class))
                .toList();
    }

    @Test
    void aFailureOnAnotherThreadIsWaitedOutAndOptionsShapeTheMessage() {
        down.set(true);
        databases("create table orders (id int primary key)", "insert into orders values (1)");
        route(
                sourceUri(""),
                route -> route.to(
                        "bactrian:seda:store?stateStore=warehouse&table=all&constant.region=eu&onDelete.gone=true"));
        expectPhase(Phase.WAITING);
        assertThat(pipeline().status().error()).contains("seda:store", "the store is down");

        down.set(false);
        expectPhase(Phase.STREAMING);
        source.execute("delete from orders", "insert into orders values (2)");
        expectLog(
                "orders",
                "r {\"id\":1,\"region\":\"eu\"}",
                "u {\"id\":1,\"region\":\"eu\",\"gone\":\"true\"}",
                "c {\"id\":2,\"region\":\"eu\"}");
        assertThat(stored.get(0).getHeaders())
                .containsAllEntriesOf(Map.of(
                        "bactrianTable",
                        "all",
                        "bactrianOperation",
                        "r",
                        "bactrianKey",
                        "{\"region\":\"eu\",\"id\":1}"));
    }
}
