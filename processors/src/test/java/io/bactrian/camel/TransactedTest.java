package io.bactrian.camel;

import static io.bactrian.InsertConflictStrategy.FAIL;
import static io.bactrian.InsertConflictStrategy.SKIP;
import static io.bactrian.testkit.Product.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.InsertConflictStrategy;
import io.bactrian.testkit.Product;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.Message;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The processor inside the route's own transaction. */
class TransactedTest extends DirectTestSupport {
    private static final String INSERT = "sql:insert into customers (id, name) values (:#id, :#name)?batch=true";
    private static final List<Map<String, Object>> BATCH = List.of(customer(2, "Bo"), customer(1, "Anna"));

    /** A statement before the processor, one after it, and a failure at the very end on demand. */
    private void transacted(String uri, InsertConflictStrategy strategy, DataSource managed) {
        context.getRegistry().bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(managed)));
        route(route -> route.transacted("required")
                .to("sql:insert into customers (id, name) values (8, 'before')")
                .doTry()
                .process(DuplicateKeyProcessor.around(uri)
                        .table("customers")
                        .strategy(strategy)
                        .build())
                .doCatch(DuplicateKeyException.class)
                .setHeader("caught", () -> true)
                .end()
                .to("sql:insert into customers (id, name) values (9, 'after')")
                .to("sql:select " + settings() + " as settings?outputHeader=settings&outputType=SelectOne")
                .filter(exchange -> exchange.getIn().getHeader("fail") != null)
                .throwException(new IllegalStateException("later")));
    }

    private String settings() {
        return database.product() == POSTGRESQL ? "current_setting('TimeZone')" : "concat(@@sql_mode, @@time_zone)";
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MARIADB, true", "MYSQL, false"})
    void itsRowsStandAndFallWithTheRoutes(Product product, boolean wrapped) {
        on(product);
        String uri = wrapped ? INSERT : "jdbc:warehouse";
        transacted(uri, SKIP, warehouse);
        List<Map<String, Object>> rows = List.of(customer(2, "Bo"), customer(1, "Anna"), customer(8, "again"));
        assertThat(attempt(rows, Map.of("fail", true)).getException()).hasMessageContaining("later");
        expect("1|Ann|mine");
        Message sent = send(rows);
        assertThat(counts(sent)).containsExactly(1, 0, 2);
        assertThat(sent.getHeader("settings"))
                .isEqualTo(database.rows("select " + settings()).get(0));
        expect("1|Ann|mine", "2|Bo|NULL", "8|before|NULL", "9|after|NULL");

        database.execute("delete from customers where id > 1");
        transacted(uri, FAIL, warehouse);
        assertThat(send(BATCH).getHeaders()).containsEntry("caught", true);
        expect("1|Ann|mine", "8|before|NULL", "9|after|NULL");
    }

    @Test
    void aTransactionOnAnotherResourceIsNotJoined() {
        on(POSTGRESQL);
        DataSource neverCommits = new DelegatingDataSource(warehouse) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setAutoCommit(false);
                return connection;
            }
        };
        context.getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(warehouse)));
        route(route -> route.transacted("required")
                .process(DuplicateKeyProcessor.into(neverCommits)
                        .table("customers")
                        .build()));
        send(BATCH);
        expect("1|Anna|mine", "2|Bo|NULL");
    }

    @Test
    void withoutSavepointsKeysAreLookedUpFirstAndAFailureTakesTheRouteBack() {
        on(POSTGRESQL);
        warehouse = new DelegatingDataSource(warehouse) {
            @Override
            public Connection getConnection() throws SQLException {
                return withoutSavepoints(super.getConnection());
            }
        };
        context.getRegistry().bind("warehouse", DataSource.class, warehouse);
        transacted(INSERT, FAIL, warehouse);
        assertThat(attempt(BATCH, Map.of()).isRollbackOnly()).isTrue();
        expect("1|Ann|mine");
        transacted(INSERT, SKIP, warehouse);
        assertThat(counts(send(BATCH))).containsExactly(1, 0, 1);
        expect("1|Ann|mine", "2|Bo|NULL", "8|before|NULL", "9|after|NULL");
    }

    /** As a connection of a JTA transaction is. */
    private static Connection withoutSavepoints(Connection real) {
        return (Connection) java.lang.reflect.Proxy.newProxyInstance(
                TransactedTest.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("setSavepoint")) {
                        throw new SQLException("not while enlisted");
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
