package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.envelope.Event;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.component.sql.DefaultSqlPrepareStatementStrategy;
import org.apache.camel.component.sql.SqlConstants;
import org.apache.camel.component.sql.SqlEndpoint;
import org.apache.camel.component.sql.SqlHelper;
import org.apache.camel.component.sql.SqlOutputType;
import org.apache.camel.component.sql.SqlPrepareStatementStrategy;
import org.apache.camel.component.sql.SqlProducer;
import org.apache.camel.support.ObjectHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.util.CompositeIterator;

/** A {@code sql:} endpoint. */
public final class CamelSql implements UserSql {
    private final SqlEndpoint endpoint;
    private final SqlPrepareStatementStrategy strategy;
    private final String query;
    private final NamedParameters parameters;

    public CamelSql(Endpoint stock) {
        endpoint = (SqlEndpoint) stock;
        if (endpoint.getDataSource() == null) {
            throw new ConfigurationException("The sql: endpoint has no DataSource. Add dataSource=#<its name>.");
        } else if (endpoint.getOutputType() == SqlOutputType.StreamList) {
            throw new ConfigurationException(
                    "outputType=StreamList keeps the connection open after the write. Use SelectList.");
        }
        ServiceHelper.initService(endpoint);
        strategy = Objects.requireNonNullElseGet(
                endpoint.getPrepareStatementStrategy(),
                () -> new DefaultSqlPrepareStatementStrategy(endpoint.getSeparator()));
        try {
            query = SqlHelper.resolveQuery(endpoint.getCamelContext(), endpoint.getQuery(), placeholder());
        } catch (IOException | NoTypeConversionAvailableException e) {
            throw new ConfigurationException(
                    "Cannot read the statement " + endpoint.getQuery() + ": " + e.getMessage(), e);
        }
        parameters = new NamedParameters(query);
    }

    private @Nullable String placeholder() {
        return endpoint.isUsePlaceholder() ? endpoint.getPlaceholder() : null;
    }

    @Override
    public DataSource dataSource() {
        return endpoint.getDataSource();
    }

    @Override
    public Optional<String> fixedSql() {
        return endpoint.isUseMessageBodyForSql() || query.contains(":?in:")
                ? Optional.empty()
                : Optional.of(prepare(query, null));
    }

    @Override
    public boolean takesStatements() {
        return endpoint.isUseMessageBodyForSql();
    }

    private String prepare(String sql, @Nullable Exchange exchange) {
        try {
            return strategy.prepareQuery(sql, endpoint.isAllowNamedParameters(), exchange);
        } catch (SQLException e) {
            throw new IllegalArgumentException("Cannot prepare the statement: " + e.getMessage(), e);
        }
    }

    private String sql(Exchange exchange) {
        if (exchange.getIn().getHeader(SqlConstants.SQL_DATA_SOURCE) != null) {
            throw new ConfigurationException(
                    "The header " + SqlConstants.SQL_DATA_SOURCE
                            + " would send the rows past the database whose keys are looked up. Use one step for each database.");
        } else if (endpoint.isUseMessageBodyForSql()) {
            return Objects.toString(exchange.getIn().getBody(String.class), "");
        } else if (exchange.getIn().getHeader(SqlConstants.SQL_QUERY) != null) {
            throw new ConfigurationException("The header " + SqlConstants.SQL_QUERY
                    + " would run a message's text in place of the route's statement. Remove the header. For an insert"
                    + " that varies, set useMessageBodyForSql=true.");
        }
        return query;
    }

    @Override
    public @Nullable Object body(Exchange exchange) {
        return endpoint.isUseMessageBodyForSql()
                ? exchange.getIn().getHeader(SqlConstants.SQL_PARAMETERS)
                : exchange.getIn().getBody();
    }

    @Override
    public boolean storesEnvelope(@Nullable Event event) {
        return parameters.storesEnvelope(event);
    }

    @Override
    public Exception duplicateError(SQLException error) {
        return new DuplicateKeyException(error.getMessage(), error);
    }

    @Override
    public List<?> items(Exchange exchange, @Nullable Object body) {
        boolean maps = body instanceof Collection<?> all
                && (all.isEmpty() || sql(exchange).contains(":?"))
                && all.stream().allMatch(Map.class::isInstance);
        List<@Nullable Object> items = new ArrayList<>();
        if (body instanceof Map || !(endpoint.isBatch() || maps)) {
            items.add(body);
        } else {
            ObjectHelper.createIterator(body).forEachRemaining(items::add);
        }
        return items;
    }

    @Override
    public Function<@Nullable Object, Call> binder(Exchange exchange) {
        String sql = sql(exchange);
        String prepared = prepare(sql, exchange);
        int expected = Inserts.parameters(prepared);
        return given -> {
            Object item = given instanceof Map<?, ?> fields ? parameters.match(fields, exchange) : given;
            List<@Nullable Object> values = new ArrayList<>(expected);
            try {
                Iterator<?> found =
                        expected == 0 ? null : strategy.createPopulateIterator(sql, prepared, expected, exchange, item);
                while (found != null && found.hasNext()) {
                    add(values, next(found));
                }
            } catch (SQLException e) {
                throw new IllegalArgumentException("Cannot find the statement's parameters: " + e.getMessage(), e);
            }
            if (values.size() != expected) {
                throw new IllegalArgumentException(
                        "The statement has " + expected + " parameter(s), and the body gives " + values.size() + ".");
            }
            return new Call(prepared, values);
        };
    }

    private static @Nullable Object next(Iterator<?> values) {
        try {
            return values.next();
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof UnsentValue.Used) {
                    return UnsentValue.VALUE;
                }
            }
            throw e;
        }
    }

    private static void add(List<@Nullable Object> values, @Nullable Object value) {
        if (value instanceof CompositeIterator<?> several) {
            several.forEachRemaining(values::add);
        } else {
            values.add(value instanceof Map.Entry<?, ?> entry ? entry.getValue() : value);
        }
    }

    @Override
    public boolean batches() {
        return endpoint.isBatch();
    }

    @Override
    public void send(Connection connection, Exchange exchange, String sql, List<List<@Nullable Object>> rows)
            throws Exception {
        JdbcTemplate template = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        template.setQueryTimeout(endpoint.getJdbcTemplate().getQueryTimeout());
        template.setIgnoreWarnings(endpoint.getJdbcTemplate().isIgnoreWarnings());
        boolean batch = batches() && !rows.get(0).isEmpty();
        SqlProducer producer = new SqlProducer(endpoint, sql, template, strategy, batch, false, true);
        producer.setParametersCount(rows.get(0).size());
        // Otherwise the producer commits a batch, on the connection that it gets from its statement.
        exchange.getExchangeExtension().setTransacted(true);
        exchange.getIn().setBody(sql);
        exchange.getIn().setHeader(SqlConstants.SQL_PARAMETERS, batch ? rows : rows.get(0));
        producer.process(exchange);
        exchange.getIn().removeHeader(SqlConstants.SQL_PARAMETERS);
    }

    @Override
    public String updateCount() {
        return SqlConstants.SQL_UPDATE_COUNT;
    }
}
