package io.bactrian.camel.internal.endpoints;

import io.bactrian.catalog.JdbcTarget;
import io.bactrian.catalog.internal.split.SplitTarget;
import io.bactrian.spi.Target;
import java.util.Set;
import org.apache.camel.component.jdbc.JdbcEndpoint;

/** {@code jdbc:} endpoints. */
public final class JdbcTargets implements TargetFactory {
    @Override
    public Set<String> schemes() {
        return Set.of("jdbc");
    }

    @Override
    public Target open(TargetRequest request) {
        JdbcTarget target = JdbcTarget.of(name(request), endpoint(request).getDataSource(), request.product());
        return request.state().chosen() ? new SplitTarget(target, target::entry, request.state()) : target;
    }

    /** The name of the request's {@code DataSource}. */
    public static String name(TargetRequest request) {
        return request.uri().substring(request.scheme().length() + 1).replaceFirst("^//", "");
    }

    public static JdbcEndpoint endpoint(TargetRequest request) {
        String name = name(request);
        if (!name.matches("(?i)default|dataSource")
                && request.context().getRegistry().lookupByName(name) == null) {
            throw Targets.noDataSource(request.context(), name, "");
        }
        return (JdbcEndpoint) request.endpoint();
    }
}
