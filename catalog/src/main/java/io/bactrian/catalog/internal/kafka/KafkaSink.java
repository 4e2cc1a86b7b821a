package io.bactrian.catalog.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Row;
import io.bactrian.catalog.internal.changelog.ChangeId;
import io.bactrian.catalog.internal.changelog.Encoder;
import io.bactrian.catalog.internal.kafka.Topics.Topic;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Turns changes into Kafka's messages, as Debezium's connectors do. All of one key go to one partition. */
public final class KafkaSink implements ChangeSink {
    /** What a batch and a record take beside the key, the value and the headers. */
    private static final int OVERHEAD = 128;

    private final KafkaClients clients;
    private final String prefix;
    private final Encoder encoder;
    private final Admin admin;
    private final Topics topics;
    private final Sender sender;
    private boolean reached;

    public KafkaSink(KafkaClients clients, String prefix, boolean schemas, Optional<Integer> partitions) {
        this.clients = clients;
        this.prefix = prefix;
        this.encoder = new Encoder(schemas);
        this.sender = new Sender(clients);
        this.admin = clients.admin(clients.producerSettings());
        this.topics = new Topics(admin, partitions);
    }

    @Override
    public void add(Delivery delivery) {
        try {
            String name = delivery.named()
                    ? delivery.destination()
                    : prefix + "." + delivery.change().entity();
            Topic topic = topics.get(name, delivery.create());
            List<ProducerRecord<byte[], byte[]>> records = records(delivery, topic);
            records.forEach(record -> check(record, topic));
            sender.add(delivery, records, topic.limit());
        } catch (RefusalException e) {
            topics.forget();
            throw e;
        } catch (KafkaException e) {
            throw clients.failure("write to", e);
        }
    }

    private List<ProducerRecord<byte[], byte[]>> records(Delivery delivery, Topic topic) {
        Change change = delivery.change();
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        Row keyed = Encoder.keyed(delivery);
        if (keyed == null) {
            boolean truncate = change.operation() == Operation.TRUNCATE;
            for (int partition = 0; partition < (truncate ? topic.partitions() : 1); partition++) {
                records.add(record(delivery, topic, partition, null, change, 0));
            }
            if (truncate) {
                records.forEach(record -> record.headers()
                        .add(
                                Headers.COPIES,
                                Integer.toString(topic.partitions()).getBytes(UTF_8)));
            }
            return records;
        }
        Row old = change.before();
        byte[] key = encoder.bareKey(keyed, delivery.key());
        byte[] oldKey = old != null && delivery.key().stream().allMatch(old::containsKey)
                ? encoder.bareKey(old, delivery.key())
                : key;
        if (old != null && (change.operation() == Operation.DELETE || !Arrays.equals(key, oldKey))) {
            records.add(record(
                    delivery, topic, partition(oldKey, topic), old, Change.delete(old, change.transaction()), 0));
            records.add(record(delivery, topic, partition(oldKey, topic), old, null, 1));
            if (change.operation() == Operation.UPDATE) {
                records.add(record(
                        delivery, topic, partition(key, topic), keyed, Change.insert(keyed, change.transaction()), 2));
                records.get(0).headers().add(Headers.NEW_KEY, key);
                records.get(2).headers().add(Headers.OLD_KEY, oldKey);
            }
        } else {
            records.add(record(delivery, topic, partition(key, topic), keyed, change, 0));
        }
        return records;
    }

    private static int partition(byte[] key, Topic topic) {
        return Utils.toPositive(Utils.murmur2(key)) % topic.partitions();
    }

    /** Without a change, it is a tombstone. */
    private ProducerRecord<byte[], byte[]> record(
            Delivery delivery, Topic topic, int partition, @Nullable Row keyed, @Nullable Change change, int part) {
        String id = ChangeId.of(delivery, part);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                topic.name(),
                partition,
                keyed == null ? null : encoder.key(keyed, delivery.key()),
                change == null ? null : encoder.value(delivery, change, id));
        record.headers()
                .add(ChangeId.HEADER, id.getBytes(UTF_8))
                .add(ChangeId.ENTITY, delivery.change().entity().getBytes(UTF_8));
        return record;
    }

    /** What is known to be refused is refused before any of the write is sent. */
    private void check(ProducerRecord<byte[], byte[]> record, Topic topic) {
        long size = size(record);
        if (record.key() == null && topic.compacted()) {
            throw RefusalException.other(
                    "the topic " + topic.name() + " is compacted, and takes no message without a key."
                            + " Set keyColumns, or for a truncate onTruncate=SKIP",
                    null,
                    null);
        } else if (size > sender.limit() || (size > topic.limit() && !sender.compresses())) {
            throw RefusalException.other(
                    "its message has " + size + " bytes. The option maxRequestSize allows " + sender.limit()
                            + ", and max.message.bytes of the topic " + topic.name() + " allows " + topic.limit(),
                    null,
                    null);
        }
    }

    static long size(ProducerRecord<byte[], byte[]> record) {
        long size = (long) OVERHEAD
                + (record.key() == null ? 0 : record.key().length)
                + (record.value() == null ? 0 : record.value().length);
        for (Header header : record.headers()) {
            size += 8L + header.key().length() + header.value().length;
        }
        return size;
    }

    @Override
    public void flush() {
        try {
            if (!reached) {
                KafkaClients.await(admin.describeCluster().clusterId());
                reached = true;
            }
        } catch (KafkaException e) {
            throw clients.failure("reach", e);
        }
        sender.flush();
    }

    @Override
    public void discard() {
        if (sender.discard()) {
            topics.forget();
        }
    }

    @Override
    public boolean replaysExactly() {
        return true;
    }

    @Override
    public void close() {
        sender.discard();
        sender.close();
        admin.close(Duration.ZERO);
    }
}
