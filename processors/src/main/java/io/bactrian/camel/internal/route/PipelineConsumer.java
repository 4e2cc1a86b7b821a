package io.bactrian.camel.internal.route;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.source.Source;
import io.bactrian.sources.internal.capture.RouteSteps;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** A pipeline's start in a route. It runs the pipeline for as long as the route is started. */
public final class PipelineConsumer extends DefaultConsumer {
    private final @Nullable String givenName;
    private final BiFunction<String, RouteSteps, Source> source;
    private final RouteStepsRunner runner = new RouteStepsRunner(this);
    private volatile @Nullable PipelineEnds wiring;
    private volatile @Nullable HostedPipeline hosted;

    /** {@code source} makes the source of a pipeline of a given name. */
    public PipelineConsumer(
            Endpoint endpoint,
            Processor processor,
            @Nullable String pipeline,
            BiFunction<String, RouteSteps, Source> source) {
        super(endpoint, processor);
        this.givenName = pipeline;
        this.source = source;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        if (givenName == null
                ? !Boolean.TRUE.equals(getRoute().isCustomId()) || getRouteId().isBlank()
                : givenName.isEmpty()) {
            throw new ConfigurationException(
                    "A route that starts from bactrian: needs an id, since the pipeline's state is stored under it. Give the route an id.");
        }
        String name = givenName != null ? givenName : getRouteId();
        Pipelines pipelines = Pipelines.of(getEndpoint().getCamelContext());
        PipelineProducer target = pipelines.target(name);
        PipelineEnds wired =
                new PipelineEnds(name, source.apply(name, runner), target.target(), target.options(), target.step());
        pipelines.add(name, this);
        wiring = wired;
        String notifyUri = target.step().notifyUri();
        if (pipelines.isDormant()) {
            Optional.ofNullable(notifyUri)
                    .ifPresent(uri -> StockEndpoints.resolve(getEndpoint().getCamelContext(), "notifyUri", uri));
        } else {
            hosted = HostedPipeline.start(
                    getEndpoint().getCamelContext(),
                    new Pipeline(name, wired.origin(), wired.target(), wired.options(), Limits.DEFAULT),
                    notifyUri);
        }
    }

    @Override
    protected void doStop() throws Exception {
        HostedPipeline running = hosted;
        try {
            if (running != null) {
                running.stop();
            }
        } finally {
            Pipelines.of(getEndpoint().getCamelContext()).remove(this);
            hosted = null;
            super.doStop();
        }
    }

    RouteStepsRunner runner() {
        return runner;
    }

    Optional<PipelineEnds> wiring() {
        return Optional.ofNullable(wiring);
    }
}
