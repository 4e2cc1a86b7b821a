package io.bactrian.catalog.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.bactrian.spi.Delivery;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.UndeliverableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages so that each partition gets them in order and with none left out. At the first failure the producer
 * is closed on the spot: had a later message been stored, a reader would take the failed one's replay for a repeat.
 */
final class Sender {
    /** So much is kept back, so that a write which starts over has mostly sent nothing. */
    private static final int BUFFER = 8 << 20;

    private record Message(Delivery delivery, ProducerRecord<byte[], byte[]> record) {}

    private record Failure(Delivery delivery, Exception cause) {
        boolean refuses() {
            return cause instanceof RecordTooLargeException
                    || cause instanceof RecordBatchTooLargeException
                    || cause instanceof InvalidRecordException
                    || cause instanceof InvalidTopicException
                    || cause instanceof TopicAuthorizationException;
        }
    }

    private final KafkaClients clients;
    private final Properties settings;
    private final int limit;
    private final List<Message> waiting = new ArrayList<>();
    private long bytes;
    private int batchSize;
    private @Nullable Producer<byte[], byte[]> producer;
    private AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
    private boolean unacknowledged;

    Sender(KafkaClients clients) {
        this.clients = clients;
        this.settings = clients.producerSettings();
        this.limit = number("max.request.size");
        this.batchSize = Math.min(limit, number("batch.size"));
    }

    private int number(String setting) {
        return Integer.parseInt(String.valueOf(settings.get(setting)));
    }

    /** The most bytes of a message. */
    int limit() {
        return limit;
    }

    boolean compresses() {
        return !"none".equals(settings.get("compression.type"));
    }

    /** {@code topicLimit}: the producer would split a larger batch into ones of the same size, for ever. */
    void add(Delivery delivery, List<ProducerRecord<byte[], byte[]>> records, int topicLimit) {
        if (topicLimit < batchSize) {
            if (producer != null) {
                flush();
                close();
            }
            batchSize = topicLimit;
        }
        for (ProducerRecord<byte[], byte[]> record : records) {
            waiting.add(new Message(delivery, record));
            bytes += KafkaSink.size(record);
        }
        if (bytes > BUFFER) {
            guarded(this::send);
        }
    }

    /** Returns when all replicas in sync have every message. */
    void flush() {
        guarded(() -> {
            send();
            if (producer != null && unacknowledged) {
                producer.flush();
                if (transacted() && failure.get() == null) {
                    producer.commitTransaction();
                }
            }
        });
        unacknowledged = false;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback hears of each outcome
    private void send() {
        if (waiting.isEmpty()) {
            return;
        }
        Producer<byte[], byte[]> open = open(waiting.get(0).delivery.pipeline());
        AtomicReference<@Nullable Failure> first = failure;
        if (transacted() && !unacknowledged) {
            open.beginTransaction();
        }
        unacknowledged = true;
        for (Message message : waiting) {
            Delivery delivery = message.delivery;
            if (first.get() != null) {
                break;
            }
            open.send(message.record, (stored, cause) -> {
                if (cause != null) {
                    Failure own = new Failure(delivery, cause);
                    // Of a refused batch, only the culprit has the reason.
                    if (first.getAndUpdate(known -> known == null || (own.refuses() && !known.refuses()) ? own : known)
                            == null) {
                        open.close(Duration.ZERO);
                    }
                }
            });
        }
        waiting.clear();
        bytes = 0;
    }

    private boolean transacted() {
        return settings.containsKey("transactional.id");
    }

    private Producer<byte[], byte[]> open(String pipeline) {
        if (producer == null) {
            if (clients.transacted()) {
                settings.putIfAbsent("transactional.id", "bactrian_" + pipeline);
            }
            settings.put("batch.size", Integer.toString(batchSize));
            failure = new AtomicReference<>();
            producer = clients.producer(settings);
            if (transacted()) {
                producer.initTransactions();
            }
        }
        return producer;
    }

    private void guarded(Runnable work) {
        Exception thrown = null;
        try {
            work.run();
        } catch (KafkaException | IllegalStateException e) {
            thrown = e;
        }
        if (thrown == null && failure.get() == null) {
            return;
        }
        AtomicReference<@Nullable Failure> noted = failure;
        boolean calledBack = noted.get() != null;
        close();
        Failure failed = calledBack ? noted.get() : null;
        if (failed != null && failed.refuses()) {
            throw new UndeliverableException(
                    failed.delivery, RefusalException.other(KafkaClients.words(failed.cause), failed.cause, null));
        }
        throw clients.failure("write to", failed != null ? failed.cause : requireNonNull(thrown));
    }

    /** Drops what is not acknowledged, and tells whether there was any. A transaction ends when the next producer begins. */
    boolean discard() {
        boolean any = unacknowledged || !waiting.isEmpty();
        if (unacknowledged) {
            close();
        }
        waiting.clear();
        bytes = 0;
        unacknowledged = false;
        return any;
    }

    void close() {
        Producer<byte[], byte[]> open = producer;
        producer = null;
        failure = new AtomicReference<>();
        if (open != null) {
            try {
                open.close(Duration.ZERO);
            } catch (KafkaException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
