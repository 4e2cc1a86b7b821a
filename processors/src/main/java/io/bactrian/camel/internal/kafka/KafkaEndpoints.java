package io.bactrian.camel.internal.kafka;

import io.bactrian.internal.source.Source;
import io.bactrian.sources.internal.capture.RouteSteps;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.camel.CamelContext;

/** A stock {@code kafka:} endpoint as a pipeline's source. */
public final class KafkaEndpoints {
    private KafkaEndpoints() {}

    /** Checks the options, and returns what makes the source once the pipeline's name and its steps are known. */
    public static BiFunction<String, RouteSteps, Source> source(
            CamelContext context, String uri, Map<String, Object> options) {
        return KafkaSource.prepare(context, uri, options);
    }
}
