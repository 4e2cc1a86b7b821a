package io.bactrian.sources.internal.kafka;

import io.bactrian.Change;
import io.bactrian.catalog.internal.kafka.Headers;
import io.bactrian.internal.source.Feed;
import io.bactrian.spi.Notification;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Applies a truncate once, after all earlier changes of its topic and before all later ones. The target has sent it to
 * every partition. Each waits at its copy and stores that it does; the process that sees them all waiting applies it,
 * and moves them all on in the same commit.
 */
final class Truncates {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Feed feed;
    private final Messages messages;
    private final Consumer<List<Change>> deliver;
    private final Map<String, Long> since = new HashMap<>();

    Truncates(Feed feed, Messages messages, Consumer<List<Change>> deliver) {
        this.feed = feed;
        this.messages = messages;
        this.deliver = deliver;
    }

    /** Applies the truncate that a partition waits at, if there is one and its time has come. */
    void attempt(Partition partition) {
        ConsumerRecord<byte[], byte[]> record = partition.waiting.peekFirst();
        if (record == null || Headers.copies(record) < 2) {
            return;
        }
        Map<String, String> positions = feed.positions();
        String mark = PartitionProgress.mark(record);
        if (!partition.stored.equals(positions.get(partition.name))
                || !PartitionProgress.parse(partition.stored).barrier.equals(mark)) {
            return;
        }
        Map<String, String> from = new HashMap<>();
        Map<String, String> to = new HashMap<>();
        boolean placed = true;
        for (int number = 0; number < Math.max(Headers.copies(record), record.partition() + 1); number++) {
            String name = PartitionProgress.name(new TopicPartition(record.topic(), number));
            PartitionProgress progress = PartitionProgress.parse(positions.getOrDefault(name, ""));
            if (progress.barrier.equals(mark)) {
                from.put(name, progress.toString());
                progress.pass(progress.offset, mark);
                to.put(name, progress.toString());
            } else if (progress.covers(mark) || progress.waits()) {
                // Its copy there has expired, or two sources have truncated at once and came in different orders.
                placed = false;
            } else {
                warnIfLong(record, mark, number);
                return;
            }
        }
        since.remove(mark);
        messages.begin();
        deliver.accept(messages.read(record, placed).stream().toList());
        feed.advance(from, to);
    }

    private void warnIfLong(ConsumerRecord<?, ?> record, String mark, int other) {
        long first = since.computeIfAbsent(mark, unused -> System.currentTimeMillis());
        if (System.currentTimeMillis() - first > PATIENCE.toMillis()) {
            since.put(mark, Long.MAX_VALUE);
            feed.say(
                    Notification.Level.WARNING,
                    null,
                    "A truncate waits",
                    "Partition " + record.partition() + " of the topic " + record.topic() + " waits at offset "
                            + record.offset() + " until partition " + other + " has come to the same truncate.");
        }
    }
}
