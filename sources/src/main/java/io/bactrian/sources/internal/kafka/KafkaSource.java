package io.bactrian.sources.internal.kafka;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.catalog.internal.kafka.KafkaClients;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Source;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.sources.internal.capture.RouteSteps;
import io.bactrian.spi.Notification;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;

/** Topics of Debezium's JSON as a pipeline's source. The processes that run the pipeline are one consumer group. */
public final class KafkaSource implements Source {
    private static final Duration SAMPLING = Duration.ofSeconds(15);

    private final KafkaClients clients;
    private final KafkaSubscription subscription;
    private final String group;
    private final RouteSteps steps;

    public KafkaSource(KafkaClients clients, KafkaSubscription subscription, String pipeline, RouteSteps steps) {
        this.clients = clients;
        this.subscription = subscription;
        this.group = Objects.requireNonNullElse(subscription.group(), "bactrian_" + pipeline);
        this.steps = steps;
    }

    @Override
    public boolean partitioned() {
        return true;
    }

    /** The entities that the topics are named after, and those in the first messages of each partition. */
    @Override
    public List<Shape> inspect() {
        return withAdmin(admin -> {
            Set<String> names = existing(admin);
            Map<String, Shape> shapes = new TreeMap<>();
            List<TopicPartition> partitions =
                    KafkaClients.await(admin.describeTopics(names).allTopicNames()).values().stream()
                            .flatMap(topic -> topic.partitions().stream()
                                    .map(each -> new TopicPartition(topic.name(), each.partition())))
                            .toList();
            Map<String, List<Shape>> sampled = partitions.isEmpty() ? Map.of() : sample(partitions);
            sampled.values().forEach(found -> found.forEach(shape -> shapes.put(shape.entity(), shape)));
            names.stream()
                    .filter(name -> !sampled.containsKey(name))
                    .map(Messages::named)
                    .forEach(shape -> shapes.putIfAbsent(shape.entity(), shape));
            return List.copyOf(shapes.values());
        });
    }

    private Set<String> existing(Admin admin) {
        return KafkaClients.await(admin.listTopics().names()).stream()
                .filter(subscription.pattern().asMatchPredicate())
                .collect(Collectors.toSet());
    }

    private Map<String, List<Shape>> sample(Collection<TopicPartition> partitions) {
        Properties settings = clients.consumerSettings();
        settings.putAll(Map.of(
                "max.partition.fetch.bytes", "262144", "fetch.max.wait.ms", "10", "auto.offset.reset", "earliest"));
        Map<String, List<Shape>> shapes = new HashMap<>();
        Messages messages = new Messages(Destination.UNKNOWN, List::of);
        try (Consumer<byte[], byte[]> consumer = clients.consumer(settings)) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
            for (Instant until = Instant.now().plus(SAMPLING); Instant.now().isBefore(until); ) {
                ends.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
                if (ends.isEmpty()) {
                    break;
                }
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                    if (ends.remove(partition) != null) {
                        consumer.pause(List.of(partition));
                    }
                    messages.read(record, true)
                            .map(Change::shape)
                            .filter(shape -> !Unreadable.is(shape))
                            .ifPresent(shape -> shapes.computeIfAbsent(record.topic(), unused -> new ArrayList<>())
                                    .add(shape));
                }
            }
        }
        return shapes;
    }

    @Override
    public List<String> traces() {
        return withAdmin(admin ->
                KafkaClients.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                                .isEmpty()
                        ? List.of()
                        : List.of("consumer group " + group));
    }

    @Override
    public void removeTraces() {
        withAdmin(admin -> {
            try {
                KafkaClients.await(admin.deleteConsumerGroups(List.of(group)).all());
                return true;
            } catch (GroupIdNotFoundException absent) {
                return false;
            } catch (GroupNotEmptyException e) {
                throw new ConfigurationException("The consumer group " + group + " has members. Stop them first.", e);
            }
        });
    }

    @Override
    public void run(Feed feed) {
        Properties settings = clients.consumerSettings();
        settings.put("group.id", group);
        if (subscription.instance() != null) {
            settings.put("group.instance.id", subscription.instance());
        }
        withAdmin(admin -> {
            Group membership = new Group(admin, group, feed);
            membership.check();
            if (existing(admin).isEmpty()) {
                feed.say(
                        Notification.Level.WARNING,
                        null,
                        "No topic is read",
                        "Kafka has no topic that matches " + subscription.topics()
                                + ". One that appears later is read.");
            }
            Consumer<byte[], byte[]> consumer = clients.consumer(settings);
            try {
                new Member(feed, steps, consumer, membership).run(subscription.pattern());
            } finally {
                close(consumer);
            }
            return membership;
        });
    }

    @SuppressWarnings("deprecation") // its successor is not in the 3.9 client, which Camel 4.17 brings
    private static void close(Consumer<?, ?> consumer) {
        consumer.close(Duration.ofSeconds(2));
    }

    private <T> T withAdmin(Function<Admin, T> work) {
        Admin admin = clients.admin(clients.consumerSettings());
        try {
            return work.apply(admin);
        } catch (KafkaException e) {
            throw clients.failure("read from", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
