package io.bactrian.sources.internal.kafka;

import io.bactrian.Change;
import io.bactrian.catalog.internal.kafka.Headers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A partition that this process reads, with the messages that follow its stored progress. */
final class Partition {
    final TopicPartition id;
    final String name;
    final Deque<ConsumerRecord<byte[], byte[]>> waiting = new ArrayDeque<>();

    /** The {@link PartitionProgress} that the target holds, as far as this process knows. */
    String stored = "";

    /** Empty until the topic has been described. */
    String topicId = "";

    /** Whether its topic has no other partition. */
    boolean alone;

    Partition(TopicPartition id) {
        this.id = id;
        this.name = PartitionProgress.name(id);
    }

    /** Makes changes of the waiting messages, as far as they can be applied now, and returns the progress after them. */
    PartitionProgress read(Messages messages, List<Change> changes) {
        PartitionProgress progress = PartitionProgress.parse(stored);
        progress.topicId = topicId;
        messages.begin();
        while (!waiting.isEmpty()) {
            ConsumerRecord<byte[], byte[]> record = waiting.getFirst();
            String mark = PartitionProgress.mark(record);
            if (!progress.covers(mark)) {
                if (!mark.isEmpty() && Headers.copies(record) > 1) {
                    progress.offset = record.offset();
                    progress.barrier = mark;
                    break;
                } else if (record.value() == null) {
                    // A tombstone follows its delete directly, unless compaction has taken that away.
                    if (progress.offset >= 0 && record.offset() > progress.offset) {
                        changes.add(messages.tombstone(record));
                    }
                } else if (Headers.has(record, Headers.NEW_KEY)) {
                    ConsumerRecord<byte[], byte[]> next = after(record, progress);
                    if (next == null && alone) {
                        break;
                    } else if (next != null && completes(next, mark)) {
                        changes.addAll(messages.keyChange(record, next));
                        passUpTo(next, progress);
                        continue;
                    }
                    messages.read(record, alone).ifPresent(changes::add);
                } else {
                    messages.read(record, alone).ifPresent(changes::add);
                }
            }
            passUpTo(record, progress);
        }
        return progress;
    }

    /** The next message after the first that is neither a tombstone nor a repeat. */
    private @Nullable ConsumerRecord<byte[], byte[]> after(
            ConsumerRecord<byte[], byte[]> first, PartitionProgress progress) {
        String own = PartitionProgress.mark(first);
        for (ConsumerRecord<byte[], byte[]> record : waiting) {
            String mark = PartitionProgress.mark(record);
            if (record.offset() > first.offset()
                    && record.value() != null
                    && !progress.covers(mark)
                    && (mark.isEmpty() || !mark.equals(own))) {
                return record;
            }
        }
        return null;
    }

    /** Whether a message is the second half of a change of key. Among several partitions, only its id can tell. */
    private boolean completes(ConsumerRecord<byte[], byte[]> create, String deleteMark) {
        return Headers.has(create, Headers.OLD_KEY)
                && (deleteMark.isEmpty()
                        ? alone
                        : PartitionProgress.mark(create).startsWith(deleteMark.substring(0, deleteMark.length() - 1)));
    }

    private void passUpTo(ConsumerRecord<byte[], byte[]> last, PartitionProgress progress) {
        while (progress.offset <= last.offset()) {
            ConsumerRecord<byte[], byte[]> record = waiting.removeFirst();
            progress.pass(record.offset(), PartitionProgress.mark(record));
        }
    }
}
