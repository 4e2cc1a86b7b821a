package io.bactrian.camel.internal.exchange.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.ConnectionStrategy;
import org.apache.camel.component.jdbc.JdbcConstants;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcProducer;
import org.jspecify.annotations.Nullable;

/** A {@code jdbc:} endpoint, whose bodies are statements. */
public final class CamelJdbc implements UserSql {
    private final JdbcEndpoint endpoint;

    public CamelJdbc(JdbcEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public DataSource dataSource() {
        return endpoint.getDataSource();
    }

    @Override
    public Optional<String> fixedSql() {
        return Optional.empty();
    }

    @Override
    public boolean takesStatements() {
        return true;
    }

    @Override
    public @Nullable Object body(Exchange exchange) {
        return exchange.getIn().getBody();
    }

    @Override
    public List<?> items(Exchange exchange, @Nullable Object body) {
        return body instanceof Collection<?> statements ? new ArrayList<>(statements) : Collections.singletonList(body);
    }

    @Override
    public Function<@Nullable Object, Call> binder(Exchange exchange) {
        return item -> {
            String sql = String.valueOf(item);
            if (!endpoint.isUseHeadersAsParameters()) {
                return new Call(sql, List.of());
            }
            try {
                String prepared =
                        endpoint.getPrepareStatementStrategy().prepareQuery(sql, endpoint.isAllowNamedParameters());
                int expected = Inserts.parameters(prepared);
                List<@Nullable Object> values = new ArrayList<>();
                Iterator<?> found = endpoint.getPrepareStatementStrategy()
                        .createPopulateIterator(sql, prepared, expected, exchange, item);
                while (values.size() < expected && found != null && found.hasNext()) {
                    values.add(found.next());
                }
                if (values.size() < expected) {
                    throw new IllegalArgumentException("The statement has " + expected
                            + " parameter(s), and the headers give " + values.size() + ".");
                }
                return new Call(prepared, values);
            } catch (SQLException e) {
                throw new IllegalArgumentException("Cannot find the statement's parameters: " + e.getMessage(), e);
            }
        };
    }

    @Override
    public boolean batches() {
        return false;
    }

    @Override
    public void send(Connection connection, Exchange exchange, String sql, List<List<@Nullable Object>> rows)
            throws Exception {
        Map<Integer, @Nullable Object> parameters = new LinkedHashMap<>();
        rows.get(0).forEach(value -> parameters.put(parameters.size(), value));
        exchange.getIn().setBody(sql);
        exchange.getIn().setHeader(JdbcConstants.JDBC_PARAMETERS, parameters);
        ConnectionStrategy lent = new ConnectionStrategy() {
            @Override
            public Connection getConnection(DataSource unused) {
                return connection;
            }

            @Override
            public boolean isConnectionTransactional(Connection unused, DataSource from) {
                return false;
            }
        };
        new JdbcProducer(endpoint, dataSource(), lent, endpoint.getReadSize(), endpoint.getParameters())
                .process(exchange);
        exchange.getMessage().removeHeader(JdbcConstants.JDBC_PARAMETERS);
    }

    @Override
    public String updateCount() {
        return JdbcConstants.JDBC_UPDATE_COUNT;
    }
}
