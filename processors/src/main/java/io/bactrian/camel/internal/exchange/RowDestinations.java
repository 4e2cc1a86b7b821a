package io.bactrian.camel.internal.exchange;
import io.bactrian.ConfigurationException;

import io.bactrian.camel.internal.endpoints.JdbcTargets;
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
        refuseRowsAsStatements(upsert);
        if (request.scheme().equals("mongodb")) {
            return new MongoDestination(request);
        } else if (!request.scheme().equals("sql") && !request.scheme().equals("jdbc")) {
            Target target = Targets.open(request);
            return () -> target;
        }
        UserSql endpoint;
        if (request.scheme().equals("sql")) {
            endpoint = new CamelSql(request.endpoint());
        } else if (dataSource == null) {
            endpoint = new CamelJdbc(JdbcTargets.endpoint(request));
        } else {
            JdbcEndpoint own = new JdbcEndpoint(request.uri(), request.context().getComponent("jdbc"), dataSource);
            own.setCamelContext(request.context());
            endpoint = new CamelJdbc(own);
        }
        String name = request.scheme().equals("jdbc") && dataSource == null
                ? JdbcTargets.name(request)
                : name(request.context(), endpoint.dataSource());
        boolean upsertsBySql = upsert != null && upsert.getEndpointUri().startsWith("sql:");
        SqlDestination.Input input = request.scheme().equals("sql")
                ? SqlDestination.Input.PARAMETERS
                : dataSource == null && !namesTable
                        ? SqlDestination.Input.STATEMENTS_OR_ROWS
                        : SqlDestination.Input.ROWS;
        return new SqlDestination(
                request,
                name,
                input,
                endpoint,
                upsert != null && upsertsBySql ? new CamelSql(upsert) : null,
                upsert != null);
    }

    /** Such an endpoint would run the text of each duplicate row. */
    private static void refuseRowsAsStatements(@Nullable Endpoint upsert) {
        if (upsert instanceof JdbcEndpoint
                || (upsert != null
                        && upsert.getEndpointUri().startsWith("sql:")
                        && new CamelSql(upsert).takesStatements())) {
            throw new ConfigurationException("upsertUri gets rows, and this endpoint would run them as SQL. Use a sql:"
                    + " endpoint that has its statement in the URI.");
        }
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
