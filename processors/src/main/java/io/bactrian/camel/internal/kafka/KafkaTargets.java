package io.bactrian.camel.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.changelog.ChangeLogTargets;
import io.bactrian.camel.internal.endpoints.TargetFactory;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.util.Optional;
import java.util.Set;

/** {@code kafka:} endpoints. */
public final class KafkaTargets implements TargetFactory {
    private static final String PARTITIONS = "topicPartitions";

    @Override
    public Set<String> schemes() {
        return Set.of("kafka");
    }

    @Override
    public Set<String> settings() {
        return Set.of(ChangeLogTargets.SCHEMAS, PARTITIONS);
    }

    @Override
    public void check(String scheme, TargetOptions options) {
        ChangeLogTargets.refuseThreads(
                "Kafka", options, " To apply in parallel, read the topics with several processes.");
    }

    @Override
    public Target open(TargetRequest request) {
        boolean schemas = ChangeLogTargets.wantsSchemas(request, true);
        Optional<Integer> partitions = Optional.ofNullable(request.settings().get(PARTITIONS))
                .map(text -> {
                    if (!text.matches("[1-9]\\d{0,4}")) {
                        throw new ConfigurationException(
                                "Cannot read \"" + text + "\" for " + PARTITIONS + ". Use a number from 1 to 99999.");
                    }
                    return Integer.valueOf(text);
                });
        return request.sink("kafka", KafkaEndpoints.sink(request, schemas, partitions));
    }
}
