package io.bactrian.camel.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.kafka.KafkaClients;
import io.bactrian.catalog.internal.kafka.KafkaSink;
import io.bactrian.catalog.internal.kafka.Topics;
import io.bactrian.internal.source.Source;
import io.bactrian.sources.internal.capture.RouteSteps;
import io.bactrian.sources.internal.kafka.KafkaSource;
import io.bactrian.sources.internal.kafka.KafkaSubscription;
import io.bactrian.spi.ChangeSink;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.KafkaConfiguration;

/** A stock {@code kafka:} endpoint as a pipeline's source, or as its target. */
public final class KafkaEndpoints {
    private KafkaEndpoints() {}

    /** Checks the options, and returns what makes the source once the pipeline's name and its steps are known. */
    public static BiFunction<String, RouteSteps, Source> source(
            CamelContext context, String uri, Map<String, Object> options) {
        if (!"earliest".equals(options.getOrDefault("autoOffsetReset", "earliest"))) {
            throw new ConfigurationException(
                    "Cannot use the option autoOffsetReset with bactrian:kafka:. A partition is read"
                            + " from its beginning, and then from the offset that the target holds, so that no change is lost. Remove it.");
        }
        KafkaEndpointSettings settings = new KafkaEndpointSettings(context, uri, options);
        KafkaConfiguration stock = settings.configuration();
        KafkaSubscription subscription = new KafkaSubscription(
                stock.getTopic(), stock.isTopicIsPattern(), stock.getGroupId(), stock.getGroupInstanceId());
        return (pipeline, steps) -> new KafkaSource(new KafkaClients(settings), subscription, pipeline, steps);
    }

    static Supplier<ChangeSink> sink(TargetRequest request, boolean schemas, Optional<Integer> partitions) {
        KafkaEndpointSettings settings = new KafkaEndpointSettings(request.context(), request.uri(), request.options());
        String prefix = settings.configuration().getTopic();
        if (!Topics.legal(prefix).equals(prefix)) {
            throw new ConfigurationException("Cannot write to bactrian:" + request.uri() + ". Name the prefix of the"
                    + " topics there, in letters, digits, dots, underscores and hyphens, as in bactrian:kafka:shop.");
        }
        return () -> new KafkaSink(new KafkaClients(settings), prefix, schemas, partitions);
    }
}
