package io.bactrian.sources.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.catalog.internal.changelog.ChangeId;
import io.bactrian.catalog.internal.kafka.Headers;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * How far a partition is applied, as the target stores it. Beside the offset it holds the id of each entity's last
 * message from each of Bactrian's own streams, by which what a stream has sent again is known.
 */
final class PartitionProgress {
    private static final String NONE = "-";

    /** The next message's; negative before the first. */
    long offset = -1;

    /** A topic that is made anew has the same name and offsets, and another id. */
    String topicId = NONE;

    /** The mark of the truncate at the offset, which waits for the other partitions. */
    String barrier = NONE;

    private final Map<String, String> marks = new TreeMap<>();

    /** The name that a partition's progress is stored under. */
    static String name(TopicPartition partition) {
        return partition.topic() + ":" + partition.partition();
    }

    static PartitionProgress parse(String text) {
        PartitionProgress progress = new PartitionProgress();
        String[] words = text.split(" ", -1);
        if (!text.isEmpty()) {
            progress.offset = Long.parseLong(words[0]);
            progress.topicId = words[1];
            progress.barrier = words[2];
            for (int i = 3; i < words.length; i++) {
                progress.note(words[i]);
            }
        }
        return progress;
    }

    /** A message's entity and id in one word; empty unless Bactrian wrote it. */
    static String mark(ConsumerRecord<?, ?> record) {
        String id = Headers.text(record, ChangeId.HEADER);
        return ChangeId.isOne(id) ? URLEncoder.encode(Headers.text(record, ChangeId.ENTITY), UTF_8) + "@" + id : "";
    }

    private static String series(String mark) {
        return mark.substring(0, mark.indexOf('-', mark.indexOf('@')));
    }

    /** Whether the message with this mark, or a later one of its entity, has been seen. */
    boolean covers(String mark) {
        return !mark.isEmpty() && mark.compareTo(marks.getOrDefault(series(mark), "")) <= 0;
    }

    boolean waits() {
        return !barrier.equals(NONE);
    }

    /** Moves past the message at an offset. */
    void pass(long at, String mark) {
        offset = at + 1;
        barrier = NONE;
        if (!mark.isEmpty() && !covers(mark)) {
            note(mark);
        }
    }

    private void note(String mark) {
        marks.put(series(mark), mark);
    }

    @Override
    public String toString() {
        return offset < 0
                ? ""
                : (offset + " " + topicId + " " + barrier + " " + String.join(" ", marks.values())).strip();
    }
}
