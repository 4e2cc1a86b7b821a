package io.bactrian.camel.internal.route;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.util.Objects;
import java.util.Optional;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.spi.RouteIdAware;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/**
 * The target in a route, as an endpoint and inside {@code DuplicateKeyProcessor}.
 *
 * <p>As a pipeline's end it only collects the changes that reach it: they are written once their exchange has succeeded,
 * so that no error handler can swallow a failure of the target, and no filter can drop a commit. Any other exchange is
 * written at once.
 */
public final class PipelineProducer extends DefaultAsyncProducer implements RouteIdAware {
    private final TargetStep step;
    private final Pipelines pipelines;
    private String routeId = "";

    public PipelineProducer(Endpoint endpoint, TargetStep step) {
        super(endpoint);
        this.step = step;
        this.pipelines = Pipelines.of(endpoint.getCamelContext());
    }

    /** Camel tells a producer its route only if it is an asynchronous one. */
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        try {
            write(exchange);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        callback.done(true);
        return true;
    }

    public void write(Exchange exchange) {
        Optional<PipelineConsumer> source = pipelines.source(pipelineName());
        if (source.isPresent()) {
            source.get().runner().collect(exchange, step.adapter(exchange));
        } else if (RouteStepsRunner.sent(exchange)
                || (step.pipeline() != null && !TargetStep.isFromStockConsumer(exchange))) {
            throw new ConfigurationException(
                    "The target \"" + target().name() + "\" belongs to the pipeline " + pipelineName()
                            + ", which has no running bactrian: source. Set the option pipeline to the source's.");
        } else {
            step.write(exchange);
        }
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        pipelines.add(this);
        step.start(routeId);
    }

    @Override
    protected void doStop() throws Exception {
        pipelines.remove(this);
        step.stop();
        super.doStop();
    }

    String pipelineName() {
        return Objects.requireNonNullElse(step.pipeline(), routeId);
    }

    TargetStep step() {
        return step;
    }

    Target target() {
        return step.target();
    }

    TargetOptions options() {
        return step.pipelineOptions();
    }

    @Override
    public String getRouteId() {
        return routeId;
    }

    @Override
    public void setRouteId(@Nullable String routeId) {
        this.routeId = Objects.toString(routeId, "");
    }
}
