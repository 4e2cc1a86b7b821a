package io.bactrian.camel.internal.route;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.stock.StockPipeline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;

/** The pipelines behind the stock consumers of one Camel context. Several steps share one, if they are set up alike. */
final class StockPipelines {
    private record Shared(StockPipeline pipeline, HostedPipeline host, String identity, Set<TargetStep> users) {}

    private final Map<String, Shared> pipelines = new HashMap<>();

    private StockPipelines() {}

    static synchronized StockPipelines of(CamelContext context) {
        StockPipelines all = context.getCamelContextExtension().getContextPlugin(StockPipelines.class);
        if (all == null) {
            all = new StockPipelines();
            context.getCamelContextExtension().addContextPlugin(StockPipelines.class, all);
        }
        return all;
    }

    /** The pipeline of a step behind a route's consumer, which is started unless it runs. */
    synchronized StockPipeline use(TargetStep step, Route route) {
        if (step.pipeline() == null && !Boolean.TRUE.equals(route.isCustomId())) {
            throw new ConfigurationException("A route from a stock debezium-* consumer needs an id, since its backlog"
                    + " is stored under it. Give the route an id.");
        }
        String name = step.pipeline() != null ? step.pipeline() : route.getId();
        Shared shared = pipelines.get(name);
        if (shared == null) {
            StockPipeline pipeline = new StockPipeline(name, route, step.destination(), step.pipelineOptions());
            HostedPipeline host = HostedPipeline.start(route.getCamelContext(), pipeline.pipeline(), step.notifyUri());
            shared = new Shared(pipeline, host, step.identity(), new HashSet<>());
            pipelines.put(name, shared);
        } else if (!shared.identity.equals(step.identity())
                || !shared.pipeline.routeId().equals(route.getId())) {
            throw new ConfigurationException("Two steps or two consumers would keep their backlogs under the name "
                    + name + ". Give each its own, with the option pipeline.");
        }
        shared.users.add(step);
        return shared.pipeline;
    }

    /** Stops the pipelines that nobody else uses: all of a step's, or those behind a route that has stopped. */
    synchronized void release(TargetStep step, Predicate<String> routeIds) {
        pipelines.values().removeIf(shared -> {
            if (!routeIds.test(shared.pipeline.routeId()) || !shared.users.remove(step) || !shared.users.isEmpty()) {
                return false;
            }
            try {
                shared.pipeline.stopping();
                shared.host.stop();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return true;
        });
    }
}
