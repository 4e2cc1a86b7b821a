package io.bactrian.camel.internal.route;

import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import java.util.Map;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.camel.impl.health.AbstractHealthCheck;

/**
 * A pipeline is ready while it writes or stands by, and alive unless it has failed: a restart does not end an outage.
 * A stopped entity is for an operator to decide about, and fails neither probe.
 */
final class PipelineHealthCheck extends AbstractHealthCheck {
    private final Pipeline pipeline;

    PipelineHealthCheck(Pipeline pipeline) {
        super("bactrian", "bactrian:" + pipeline.name());
        this.pipeline = pipeline;
    }

    @Override
    public boolean isLiveness() {
        return true;
    }

    @Override
    protected void doCall(HealthCheckResultBuilder builder, Map<String, Object> options) {
        PipelineStatus status = pipeline.status();
        boolean up =
                switch (status.phase()) {
                    case STANDBY, SNAPSHOT, STREAMING -> true;
                    case STARTING, WAITING -> options.get(HealthCheck.CHECK_KIND) == HealthCheck.Kind.LIVENESS;
                    case FAILED -> false;
                };
        builder.state(up ? HealthCheck.State.UP : HealthCheck.State.DOWN)
                .detail("phase", status.phase().name());
        if (status.error() != null) {
            builder.message(status.error());
        }
    }
}
