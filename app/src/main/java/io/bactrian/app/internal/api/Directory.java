package io.bactrian.app.internal.api;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.EntityStatus;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.internal.source.Phase;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.camel.CamelContext;

/** The pipelines of a Camel context, by name. */
final class Directory {
    private final CamelContext context;

    Directory(CamelContext context) {
        this.context = context;
    }

    List<Pipeline> running() {
        return Pipelines.of(context).running();
    }

    List<PipelineStatus> statuses() {
        List<Pipeline> all = running();
        if (all.isEmpty() && !context.isStarted()) {
            throw notStarted();
        }
        return all.stream().map(Pipeline::status).toList();
    }

    private Problem notStarted() {
        return new Problem(
                Status.UNAVAILABLE,
                "The routes are " + (context.isStarting() ? "starting" : "stopping") + ". Ask again in a moment.");
    }

    Pipeline pipeline(Call call) {
        return pipeline(call.path("pipeline"));
    }

    Pipeline pipeline(String name) {
        List<Pipeline> all = running();
        return all.stream()
                .filter(pipeline -> pipeline.name().equals(name))
                .findFirst()
                .orElseThrow(() -> !context.isStarted()
                        ? notStarted()
                        : new NoSuchElementException("There is no pipeline " + Values.oneLine(name) + "."
                                + Spelling.suggestion(
                                        name, all.stream().map(Pipeline::name).toList())));
    }

    /** During an outage each call on the target would take a thread for as long as the pool waits, and the console asks often. */
    Pipeline reachable(Call call) {
        Pipeline pipeline = pipeline(call);
        PipelineStatus status = pipeline.status();
        if (status.phase() == Phase.WAITING && !pipeline.writes()) {
            throw new Problem(
                    Status.UNAVAILABLE, "The records are in the target, which is out of reach. " + status.error());
        }
        return pipeline;
    }

    /** Until a pipeline has read its state it knows no entity, which does not mean that there is none. */
    EntityStatus entity(Pipeline pipeline, String name) {
        Phase phase = pipeline.status().phase();
        try {
            return pipeline.entity(name);
        } catch (NoSuchElementException unknown) {
            if (phase == Phase.STARTING
                    || (phase == Phase.WAITING && pipeline.entities().isEmpty())) {
                throw new Problem(
                        Status.UNAVAILABLE,
                        "The pipeline " + pipeline.name() + " is " + phase
                                + ", and does not know its entities yet. Ask again in a moment.");
            }
            throw unknown;
        }
    }
}
