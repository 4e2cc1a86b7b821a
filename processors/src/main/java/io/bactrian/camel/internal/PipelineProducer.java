package io.bactrian.camel.internal;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.spi.RouteIdAware;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's end in a route. It only collects the changes that reach it: they are written once their exchange has
 * succeeded, so that no error handler can swallow a failure of the target, and no filter can drop a commit.
 */
public final class PipelineProducer extends DefaultAsyncProducer implements RouteIdAware {
    private final @Nullable String givenName;
    private final Target target;
    private final TargetOptions options;
    private final Pipelines pipelines;
    private String routeId = "";

    public PipelineProducer(Endpoint endpoint, @Nullable String pipeline, Target target, TargetOptions options) {
        super(endpoint);
        this.givenName = pipeline;
        this.target = target;
        this.options = options;
        this.pipelines = Pipelines.of(endpoint.getCamelContext());
    }

    /** Camel tells a producer its route only if it is an asynchronous one. */
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        try {
            collect(exchange);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        callback.done(true);
        return true;
    }

    private void collect(Exchange exchange) {
        pipelines
                .source(pipelineName())
                .orElseThrow(() -> new ConfigurationException(
                        "The target \"" + target.name() + "\" belongs to the pipeline " + pipelineName()
                                + ", which has no running bactrian: source. Set the option pipeline to the source's."))
                .courier()
                .collect(exchange);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        pipelines.add(this);
    }

    @Override
    protected void doStop() throws Exception {
        pipelines.remove(this);
        Targets.close(target);
        super.doStop();
    }

    String pipelineName() {
        return givenName != null ? givenName : routeId;
    }

    Target target() {
        return target;
    }

    TargetOptions options() {
        return options;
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
