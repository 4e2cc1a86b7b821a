package io.bactrian.camel.internal.endpoints;

import io.bactrian.catalog.internal.connection.LoginFailures;
import io.bactrian.catalog.internal.cutover.JdbcSchema;
import io.bactrian.catalog.internal.cutover.SchemaDatabase;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a route's target for a cutover, which changes its schema outside of any session. */
public final class TargetSchemas {
    private TargetSchemas() {}

    /** {@code dataSource}: in place of the one that a {@code jdbc:} endpoint names. */
    public static SchemaDatabase open(TargetRequest request, @Nullable DataSource dataSource) {
        return switch (request.scheme()) {
            case "jdbc" ->
                open(
                        JdbcTargets.name(request),
                        dataSource != null
                                ? dataSource
                                : JdbcTargets.endpoint(request).getDataSource());
            case "mongodb" -> MongoEndpoints.schema(request);
            default -> throw JdbcSchema.unsupported("the target " + request.name());
        };
    }

    private static SchemaDatabase open(String name, DataSource dataSource) {
        try {
            return JdbcSchema.of(dataSource.getConnection(), '"' + name + '"');
        } catch (SQLException e) {
            throw LoginFailures.failure(name, e);
        }
    }
}
