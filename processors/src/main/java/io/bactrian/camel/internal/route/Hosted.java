package io.bactrian.camel.internal.route;

import io.bactrian.internal.pipeline.Pipeline;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheckRegistry;
import org.jspecify.annotations.Nullable;

/** A pipeline that runs in a Camel context, with its health check and its notifications. */
public final class Hosted {
    private final CamelContext context;
    private final Pipeline pipeline;
    private final Herald herald;
    private final PipelineHealthCheck health;

    private Hosted(CamelContext context, Pipeline pipeline, @Nullable String notifyUri) {
        this.context = context;
        this.pipeline = pipeline;
        this.herald = new Herald(context, notifyUri);
        this.health = new PipelineHealthCheck(pipeline);
    }

    /** Throws what {@link Pipeline#start} does, and then leaves nothing behind. */
    public static Hosted start(CamelContext context, Pipeline pipeline, @Nullable String notifyUri) {
        Hosted hosted = new Hosted(context, pipeline, notifyUri);
        try {
            Pipelines.of(context).add(pipeline);
            pipeline.listen(hosted.herald);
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
        herald.close();
    }

    private Optional<HealthCheckRegistry> registry() {
        return Optional.ofNullable(HealthCheckRegistry.get(context));
    }
}
