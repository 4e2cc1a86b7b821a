package io.bactrian.camel.internal.route;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.cutover.SchemaOwner;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.source.Source;
import io.bactrian.sources.internal.capture.Capture;
import io.bactrian.spi.Target;
import java.util.Optional;

/** The two ends of a pipeline, joined by its route. */
public record PipelineEnds(String name, Source origin, Target target, TargetOptions options, SchemaOwner targetSchema) {
    /** The database that it reads; nothing if it reads Kafka. */
    public Optional<Capture> capture() {
        return origin instanceof Capture capture ? Optional.of(capture) : Optional.empty();
    }

    /** The database that it reads, for work that needs its tables. */
    public Capture source() {
        return capture()
                .orElseThrow(
                        () -> new ConfigurationException(
                                "The pipeline " + name
                                        + " reads from Kafka, which has no tables to compare. Write a route from the source database to the same target, and use that."));
    }
}
