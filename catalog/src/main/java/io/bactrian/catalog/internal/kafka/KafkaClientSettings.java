package io.bactrian.catalog.internal.kafka;

import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/** How the user reaches a Kafka cluster. {@link KafkaClients} adds the settings that the guarantees rest on. */
public interface KafkaClientSettings {
    /** As {@code host:port}, with commas between. */
    String brokers();

    /** Whether each write is a Kafka transaction. */
    boolean transacted();

    /** A new copy each time. */
    Properties producerSettings();

    /** A new copy each time. */
    Properties consumerSettings();

    Producer<byte[], byte[]> producer(Properties settings);

    Consumer<byte[], byte[]> consumer(Properties settings);
}
