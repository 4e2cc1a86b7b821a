package io.bactrian.camel.internal.exchange;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.JdbcTargets;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.camel.internal.exchange.mongodb.MongoDestination;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.sql.CamelJdbc;
import io.bactrian.camel.internal.exchange.sql.CamelSql;
import io.bactrian.camel.internal.exchange.sql.SqlDestination;
import io.bactrian.camel.internal.exchange.sql.UserSql;
import io.bactrian.spi.Target;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.jspecify.annotations.Nullable;

/** Finds the destination that a stock endpoint stands for. Nothing is connected yet. */
public final class RowDestinations {
    private RowDestinations() {}

    /**
     * Opens the destination of one step.
     *
     * @param dataSource is given in place of a {@code jdbc:} endpoint's name
     * @param namesTable whether the route names the table, so that no body is a statement
     */
    public static RowDestination open(
            TargetRequest request, @Nullable DataSource dataSource, boolean namesTable, @Nullable Endpoint upsert) {
        String kind = StockEndpoints.kind(request.context(), request.scheme());
        CamelSql upsertSql = sqlOf(upsert);
        if (kind.equals("mongodb")) {
            return new MongoDestination(request);
        } else if (!kind.equals("sql") && !kind.equals("jdbc")) {
            Target target = Targets.open(request);
            return () -> target;
        }
        UserSql endpoint;
        if (kind.equals("sql")) {
            endpoint = new CamelSql(request.endpoint());
        } else if (dataSource == null) {
            endpoint = new CamelJdbc(JdbcTargets.endpoint(request));
        } else {
            JdbcEndpoint own = new JdbcEndpoint(request.uri(), request.context().getComponent("jdbc"), dataSource);
            own.setCamelContext(request.context());
            endpoint = new CamelJdbc(own);
        }
        String name = kind.equals("jdbc") && dataSource == null
                ? JdbcTargets.name(request)
                : name(request.context(), endpoint.dataSource());
        SqlDestination.Input input = kind.equals("sql")
                ? SqlDestination.Input.PARAMETERS
                : dataSource == null && !namesTable
                        ? SqlDestination.Input.STATEMENTS_OR_ROWS
                        : SqlDestination.Input.ROWS;
        return new SqlDestination(request, name, input, endpoint, upsertSql, upsert != null);
    }

    /** The endpoint of {@code upsertUri}, if Bactrian can run its statement. One that an interceptor skips is sent to instead. */
    private static @Nullable CamelSql sqlOf(@Nullable Endpoint upsert) {
        Endpoint stock = upsert instanceof InterceptSendToEndpoint proxy ? proxy.getOriginalEndpoint() : upsert;
        if (stock == null) {
            return null;
        }
        String kind = StockEndpoints.kind(stock.getCamelContext(), StockEndpoints.scheme(stock.getEndpointUri()));
        CamelSql sql = kind.equals("sql") ? new CamelSql(stock) : null;
        if (kind.equals("jdbc") || (sql != null && sql.takesStatements())) {
            throw new ConfigurationException("upsertUri gets rows, and this endpoint would run them as SQL. Use a sql:"
                    + " endpoint that has its statement in the URI.");
        }
        return upsert instanceof InterceptSendToEndpoint proxy && proxy.isSkip() ? null : sql;
    }

    private static String name(CamelContext context, DataSource dataSource) {
        return context.getRegistry().findByTypeWithName(DataSource.class).entrySet().stream()
                .filter(bean -> bean.getValue().equals(dataSource))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .orElse("the data source");
    }
}
