package io.bactrian.app.internal.api;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.Spelling;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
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
        return running().stream().map(Pipeline::status).toList();
    }

    Pipeline pipeline(Call call) {
        return pipeline(call.path("pipeline"));
    }

    Pipeline pipeline(String name) {
        List<Pipeline> all = running();
        return all.stream()
                .filter(pipeline -> pipeline.name().equals(name))
                .findFirst()
                .orElseThrow(() -> context.isStarting()
                        ? new Problem(Status.UNAVAILABLE, "The routes are starting. Ask again in a moment.")
                        : new NoSuchElementException("There is no pipeline " + Values.oneLine(name) + "."
                                + Spelling.suggestion(
                                        name, all.stream().map(Pipeline::name).toList())));
    }
}
