package io.bactrian.catalog.internal.kafka;

import io.bactrian.spi.RefusalException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topics that a target writes to. It creates those that are missing. */
public final class Topics {
    /** {@code limit}: the most bytes of a batch. */
    record Topic(String name, int partitions, int limit, boolean compacted) {}

    private final Admin admin;
    private final Optional<Integer> partitions;
    private final Map<String, Topic> known = new HashMap<>();

    /** {@code partitions}: those of a new topic, unless the broker decides. */
    Topics(Admin admin, Optional<Integer> partitions) {
        this.admin = admin;
        this.partitions = partitions;
    }

    /** A name with an underscore for each character that Kafka does not allow, as Debezium has it. */
    public static String legal(String name) {
        return name.replaceAll("[^a-zA-Z0-9._-]", "_");
    }

    /**
     * Describes the topic of a name, which is made {@linkplain #legal legal}.
     *
     * @throws RefusalException if it cannot be written to
     */
    Topic get(String name, boolean create) {
        return known.computeIfAbsent(name, unused -> find(legal(name), create));
    }

    private Topic find(String name, boolean create) {
        try {
            return describe(name).orElseGet(() -> create(name, create));
        } catch (AuthorizationException
                | InvalidTopicException
                | PolicyViolationException
                | InvalidPartitionsException
                | InvalidReplicationFactorException e) {
            throw RefusalException.other(
                    "the topic " + name + " cannot be used (" + KafkaClients.words(e) + ")", e, null);
        }
    }

    /** After a refusal, somebody may mend the topic. */
    void forget() {
        known.clear();
    }

    private Optional<Topic> describe(String name) {
        try {
            int count = KafkaClients.await(admin.describeTopics(List.of(name)).allTopicNames())
                    .values()
                    .iterator()
                    .next()
                    .partitions()
                    .size();
            return Optional.of(topic(name, count, settings(name)));
        } catch (UnknownTopicOrPartitionException absent) {
            return Optional.empty();
        }
    }

    private Config settings(String name) {
        try {
            return KafkaClients.await(
                            admin.describeConfigs(List.of(new ConfigResource(ConfigResource.Type.TOPIC, name)))
                                    .all())
                    .values()
                    .iterator()
                    .next();
        } catch (AuthorizationException brokerJudgesInstead) {
            return new Config(List.of());
        }
    }

    private Topic create(String name, boolean allowed) {
        if (!allowed) {
            throw RefusalException.other(
                    "the topic " + name + " does not exist, and createTables is false", null, null);
        }
        CreateTopicsResult result = admin.createTopics(List.of(new NewTopic(name, partitions, Optional.empty())));
        try {
            KafkaClients.await(result.all());
            return topic(name, KafkaClients.await(result.numPartitions(name)), KafkaClients.await(result.config(name)));
        } catch (TopicExistsException | AuthorizationException e) {
            // Another process has made it, or this one may make it but not see its settings.
            return describe(name).orElseThrow(() -> e);
        }
    }

    private static Topic topic(String name, int partitions, Config settings) {
        Function<String, Optional<String>> setting =
                key -> Optional.ofNullable(settings.get(key)).map(ConfigEntry::value);
        return new Topic(
                name,
                partitions,
                setting.apply("max.message.bytes").map(Integer::valueOf).orElse(Integer.MAX_VALUE),
                setting.apply("cleanup.policy").orElse("").contains("compact"));
    }
}
