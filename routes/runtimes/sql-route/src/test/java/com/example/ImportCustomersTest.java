package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.UUID;
import org.apache.camel.Message;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.spi.Registry;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.apache.camel.test.junit5.TestExecutionConfiguration;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The wrapped route on H2, as any camel-sql route is tested. */
class ImportCustomersTest extends CamelTestSupport {
    private static final String FILE = "id,note\n2,new\n3,new\n";

    private final JdbcDataSource warehouse = new JdbcDataSource();
    private JdbcTemplate database;

    @Override
    public void configureTest(TestExecutionConfiguration configuration) {
        configuration.withUseAdviceWith(true);
    }

    @Override
    protected void bindToRegistry(Registry registry) {
        warehouse.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        database = new JdbcTemplate(warehouse);
        database.execute("create table customers (id int primary key, note varchar(20))");
        database.execute("insert into customers values (2, 'kept')");
        registry.bind("warehouse", warehouse);
    }

    @Override
    protected RoutesBuilder createRouteBuilder() {
        return new ImportCustomers();
    }

    @Test
    void keepsTheCustomerThatIsThere() throws Exception {
        AdviceWith.adviceWith(context, "import", route -> route.replaceFromWith("direct:in"));
        context.start();

        Message answer = template.send("direct:in", exchange -> exchange.getIn().setBody(FILE))
                .getMessage();

        assertEquals(1, answer.getHeader("CamelBactrianSkipped"));
        assertEquals(List.of("kept", "new"), notes());
    }

    @Test
    void writesNothingWhenTheEndpointIsMocked() throws Exception {
        AdviceWith.adviceWith(context, "import", route -> {
            route.replaceFromWith("direct:in");
            route.mockEndpointsAndSkip("sql:*");
        });
        context.start();
        MockEndpoint insert = getMockEndpoint("mock:" + ImportCustomers.INSERT);
        insert.expectedMessageCount(1);

        template.sendBody("direct:in", FILE);

        insert.assertIsSatisfied();
        assertEquals(List.of("kept"), notes());
    }

    private List<String> notes() {
        return database.queryForList("select note from customers order by id", String.class);
    }
}
