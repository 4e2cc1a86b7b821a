package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Server;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;

/** A route from {@code direct:in} to a real database, which the tests of a class share. It is registered as "warehouse". */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DirectTestSupport {
    static final String CUSTOMERS =
            "customers (id int primary key, name varchar(10), email varchar(20) unique, kept varchar(10))";
    private static final AtomicInteger ROUTES = new AtomicInteger();

    private final Map<Product, Database> databases = new EnumMap<>(Product.class);
    CamelContext context;
    Database database;
    DataSource warehouse;
    private String from;

    /** Starts anew, with a table of customers that holds Ann as number 1. */
    void on(Product product) {
        database =
                databases.computeIfAbsent(product, unused -> Server.of(product).newDatabase());
        database.execute(
                "drop table if exists customers",
                "create table " + CUSTOMERS,
                "insert into customers values (1, 'Ann', 'ann@x', 'mine')");
        warehouse = database.dataSource();
        context = new DefaultCamelContext();
        context.getRegistry().bind("warehouse", DataSource.class, warehouse);
    }

    @AfterEach
    void stop() {
        if (context != null) {
            context.stop();
        }
    }

    @AfterAll
    void dropDatabases() {
        databases.values().forEach(Database::close);
    }

    /** Adds a route, which {@link #send} then sends to. */
    void route(Consumer<RouteDefinition> steps) {
        from = "direct:in" + ROUTES.incrementAndGet();
        try {
            context.start();
            RouteBuilder.addRoutes(context, routes -> steps.accept(routes.from(from)));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    void to(String uri) {
        route(route -> route.to(uri));
    }

    Exchange attempt(Object body, Map<String, Object> headers) {
        return context.createProducerTemplate().send(from, exchange -> {
            exchange.getIn().setBody(body);
            exchange.getIn().getHeaders().putAll(headers);
        });
    }

    Message send(Object body, Map<String, Object> headers) {
        Exchange exchange = attempt(body, headers);
        if (exchange.getException() != null) {
            throw new AssertionError(exchange.getException());
        }
        return exchange.getMessage();
    }

    Message send(Object body) {
        return send(body, Map.of());
    }

    Exception failure(Object body) {
        Exception failure = attempt(body, Map.of()).getException();
        assertThat(failure).as("a failure").isNotNull();
        return failure;
    }

    /** Inserted, overwritten and skipped. */
    static List<Object> counts(Message message) {
        return List.of(
                message.getHeader("CamelBactrianInserted"),
                message.getHeader("CamelBactrianOverwritten"),
                message.getHeader("CamelBactrianSkipped"));
    }

    static Map<String, Object> row(Object... namesAndValues) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            row.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return row;
    }

    static Map<String, Object> customer(Object id, String name) {
        return row("id", id, "name", name);
    }

    void expect(String... rows) {
        assertThat(database.rows("select id, name, kept from customers order by id"))
                .containsExactly(rows);
    }
}
