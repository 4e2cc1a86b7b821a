package io.bactrian.sources.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.catalog.internal.envelope.Destination;
import io.bactrian.internal.source.Feed;
import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.sources.internal.capture.RouteSteps;
import io.bactrian.spi.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process in the group. A write names the progress that it began from in each partition, and the target takes it
 * only if that is still what it holds. So whoever believes to own a partition, and for however long, each message is
 * applied once: the one that comes second is told so, and reads on from the other's offset.
 */
final class Member implements ConsumerRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration HOUSEKEEPING = Duration.ofSeconds(5);

    private final Feed feed;
    private final RouteSteps steps;
    private final Consumer<byte[], byte[]> consumer;
    private final Group group;
    private final Messages messages;
    private final Truncates truncates;
    private final Map<TopicPartition, Partition> partitions = new LinkedHashMap<>();
    private final Map<String, Optional<Table>> tables = new HashMap<>();

    Member(Feed feed, RouteSteps steps, Consumer<byte[], byte[]> consumer, Group group) {
        this.feed = feed;
        this.steps = steps;
        this.consumer = consumer;
        this.group = group;
        this.messages = new Messages(
                new Destination() {
                    @Override
                    public Optional<Table> table(Shape entity) {
                        return tables.computeIfAbsent(entity.entity(), unused -> feed.table(entity));
                    }
                },
                feed::entities);
        this.truncates = new Truncates(feed, messages, this::deliver);
    }

    void run(Pattern topics) {
        consumer.subscribe(topics, this);
        feed.enter(Phase.STREAMING);
        long lastLook = System.nanoTime();
        while (feed.isOpen()) {
            poll();
            boolean looks = System.nanoTime() - lastLook > HOUSEKEEPING.toNanos();
            if (looks) {
                group.check();
                lastLook = System.nanoTime();
            }
            describe(looks);
            if (!write(looks)) {
                feed.idle();
            }
            steps.check();
            partitions.values().forEach(truncates::attempt);
            align();
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        Map<String, String> positions = feed.positions();
        for (TopicPartition id : assigned) {
            Partition partition = new Partition(id);
            partitions.put(id, partition);
            seek(partition, positions.getOrDefault(partition.name, ""));
        }
        if (!assigned.isEmpty()) {
            LOG.info("This process now reads {} partition(s).", partitions.size());
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        revoked.forEach(partitions::remove);
    }

    private void seek(Partition partition, String stored) {
        partition.stored = stored;
        partition.waiting.clear();
        if (stored.isEmpty()) {
            consumer.seekToBeginning(List.of(partition.id));
        } else {
            consumer.seek(partition.id, PartitionProgress.parse(stored).offset);
        }
        consumer.resume(List.of(partition.id));
    }

    /** Reads on from where the target is, in each partition that another process has moved. */
    private void align() {
        Map<String, String> positions = feed.positions();
        for (Partition partition : partitions.values()) {
            String stored = positions.getOrDefault(partition.name, "");
            if (!stored.equals(partition.stored)) {
                seek(partition, stored);
            }
        }
    }

    private void poll() {
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            records.partitions()
                    .forEach(id -> requireNonNull(partitions.get(id)).waiting.addAll(records.records(id)));
        } catch (OffsetOutOfRangeException e) {
            feed.advance(Map.of(), Map.of()); // learns what the others have stored by now
            e.offsetOutOfRangePartitions().forEach((id, offset) -> {
                Partition partition = requireNonNull(partitions.get(id));
                String stored = feed.positions().getOrDefault(partition.name, "");
                if (!stored.isEmpty() && stored.equals(partition.stored)) {
                    throw gap(partition, "no longer has the offset " + offset);
                }
                seek(partition, stored);
            });
        }
    }

    private static ConfigurationException gap(Partition partition, String what) {
        return new ConfigurationException(
                "Partition " + partition.id.partition() + " of the topic " + partition.id.topic() + " " + what
                        + ", which the target has come to. Changes may have been lost, so the pipeline does not go on."
                        + " Remove it (bactrian remove), reload the entities upstream, and start it anew.");
    }

    private void describe(boolean all) {
        List<Partition> due = partitions.values().stream()
                .filter(each -> all || each.topicId.isEmpty())
                .toList();
        Map<String, TopicDescription> topics = due.isEmpty() ? Map.of() : group.describe(due);
        for (Partition partition : due) {
            TopicDescription topic = requireNonNull(topics.get(partition.id.topic()));
            partition.topicId = topic.topicId().toString();
            partition.alone = topic.partitions().size() == 1;
            PartitionProgress progress = PartitionProgress.parse(partition.stored);
            if (progress.offset >= 0 && !progress.topicId.equals(partition.topicId)) {
                throw gap(partition, "was made anew, and is not the one with the offset " + progress.offset);
            }
        }
    }

    /** Returns whether there was anything to write. {@code all} also looks at the partitions that have no message. */
    private boolean write(boolean all) {
        Map<String, String> from = new HashMap<>();
        Map<String, String> to = new HashMap<>();
        Map<Partition, PartitionProgress> moved = new HashMap<>();
        List<Change> changes = new ArrayList<>();
        tables.clear();
        for (Partition partition : partitions.values()) {
            if (all || !partition.waiting.isEmpty()) {
                PartitionProgress progress = partition.read(messages, changes);
                if (progress.waits() && !partition.waiting.isEmpty()) {
                    consumer.pause(List.of(partition.id));
                } else if (partition.waiting.isEmpty() && progress.offset >= 0) {
                    passMarkers(partition, progress);
                }
                if (!progress.toString().equals(partition.stored)) {
                    from.put(partition.name, partition.stored);
                    to.put(partition.name, progress.toString());
                    moved.put(partition, progress);
                }
            }
        }
        if (moved.isEmpty()) {
            return false;
        }
        deliver(changes);
        if (feed.advance(from, to)) {
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
            moved.forEach((partition, progress) -> {
                partition.stored = progress.toString();
                offsets.put(partition.id, group.offset(progress.offset));
            });
            consumer.commitAsync(offsets, (unused, failure) -> LOG.debug("Told Kafka of the offsets", failure));
        } else {
            moved.keySet().forEach(partition -> seek(partition, feed.positions().getOrDefault(partition.name, "")));
        }
        return true;
    }

    /** The end of a Kafka transaction takes an offset. Stopping before it would look like a gap once it has expired. */
    private void passMarkers(Partition partition, PartitionProgress progress) {
        try {
            progress.offset = progress.waits()
                    ? progress.offset
                    : Math.max(progress.offset, consumer.position(partition.id, Duration.ZERO));
        } catch (TimeoutException unknown) {
            LOG.debug("The position in {} is being checked", partition.id, unknown);
        }
    }

    /** Stand-ins keep their places, and do not go through the route's steps. */
    private void deliver(List<Change> changes) {
        int from = 0;
        for (int at = 0; at <= changes.size(); at++) {
            if (at == changes.size() || Unreadable.is(changes.get(at).shape())) {
                if (at > from) {
                    feed.add(steps.pass(changes.subList(from, at)));
                }
                feed.add(changes.subList(at, Math.min(at + 1, changes.size())));
                from = at + 1;
            }
        }
    }
}
