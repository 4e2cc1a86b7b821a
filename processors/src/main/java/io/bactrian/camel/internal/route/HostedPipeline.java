package io.bactrian.camel.internal.route;

import io.bactrian.internal.pipeline.Pipeline;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheckRegistry;
import org.jspecify.annotations.Nullable;

/** A pipeline that runs in a Camel context, with its health check and its notifications. */
public final class HostedPipeline {
    private final CamelContext context;
    private final Pipeline pipeline;
    private final NotificationSender sender;
    private final PipelineHealthCheck health;

    private HostedPipeline(CamelContext context, Pipeline pipeline, @Nullable String notifyUri) {
        this.context = context;
        this.pipeline = pipeline;
        this.sender = new NotificationSender(context, notifyUri);
        this.health = new PipelineHealthCheck(pipeline);
    }

    /** Throws what {@link Pipeline#start} does, and then leaves nothing behind. */
    public static HostedPipeline start(CamelContext context, Pipeline pipeline, @Nullable String notifyUri) {
        HostedPipeline hosted = new HostedPipeline(context, pipeline, notifyUri);
        try {
            Pipelines.of(context).add(pipeline);
            pipeline.listen(hosted.sender);
            pipeline.start();
        } catch (RuntimeException e) {
            hosted.leave();
            throw e;
        }
        hosted.registry().ifPresent(registry -> registry.register(hosted.health));
        return hosted;
    }

    public void stop() throws InterruptedException {
        try {
            pipeline.stop();
        } finally {
            registry().ifPresent(registry -> registry.unregister(health));
            leave();
        }
    }

    private void leave() {
        Pipelines.of(context).remove(pipeline);
        sender.close();
    }

    private Optional<HealthCheckRegistry> registry() {
        return Optional.ofNullable(HealthCheckRegistry.get(context));
    }
}
