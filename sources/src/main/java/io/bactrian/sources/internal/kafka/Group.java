package io.bactrian.sources.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.kafka.KafkaClients;
import io.bactrian.internal.source.Feed;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * The consumer group, which only shares the partitions out: the offsets that count are the target's. Those that Kafka
 * is told serve its lag monitors, and carry a mark of the pipeline's state. Without it, two pipelines in one group
 * would each write half of the changes to their targets, and neither would know.
 */
final class Group {
    private static final String STATE = "state";

    private final Admin admin;
    private final String name;
    private final String mark;

    Group(Admin admin, String name, Feed feed) {
        this.admin = admin;
        this.name = name;
        while (!feed.positions().containsKey(STATE)) {
            feed.advance(Map.of(STATE, ""), Map.of(STATE, UUID.randomUUID().toString()));
        }
        this.mark = "bactrian " + feed.positions().get(STATE);
    }

    OffsetAndMetadata offset(long offset) {
        return new OffsetAndMetadata(offset, mark);
    }

    /** Throws if others use the group, or Kafka is out of reach. */
    void check() {
        if (KafkaClients.await(admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata()).values().stream()
                .filter(Objects::nonNull)
                .anyMatch(offset -> !mark.equals(offset.metadata()))) {
            throw new ConfigurationException(
                    "The consumer group " + name + " has offsets that are not of this pipeline's state."
                            + " If another pipeline or application uses it, each would get only some of the changes: set another groupId."
                            + " If the state was lost, run bactrian remove or delete the group, and the topics are read from their beginning.");
        }
    }

    Map<String, TopicDescription> describe(Collection<Partition> partitions) {
        return KafkaClients.await(admin.describeTopics(
                        partitions.stream().map(each -> each.id.topic()).collect(Collectors.toSet()))
                .allTopicNames());
    }
}
