package io.bactrian.camel.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.catalog.internal.kafka.KafkaClientSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.Producer;

/** The configuration of a stock {@code kafka:} endpoint, with defaults that suit a change log. */
final class KafkaEndpointSettings implements KafkaClientSettings {
    private static final List<String> OWNED = List.of(
            "keySerializer",
            "valueSerializer",
            "keyDeserializer",
            "valueDeserializer",
            "key",
            "partitionKey",
            "partitioner",
            "partitionerIgnoreKeys",
            "requestRequiredAcks",
            "enableIdempotence",
            "maxInFlightRequest",
            "autoCommitEnable",
            "allowManualCommit",
            "offsetRepository",
            "seekTo",
            "consumersCount");

    private final KafkaEndpoint endpoint;
    private final KafkaConfiguration configuration;
    private final KafkaClientFactory factory;
    private final Map<String, Object> given;
    private final String brokers;

    KafkaEndpointSettings(CamelContext context, String uri, Map<String, Object> options) {
        for (String name : OWNED) {
            if (options.containsKey(name)) {
                throw new ConfigurationException(
                        "Cannot use the option " + name + " with bactrian:kafka:, since Bactrian"
                                + " sets it so that no change is lost, repeated or put out of order. Remove it.");
            }
        }
        this.endpoint = (KafkaEndpoint) StockEndpoints.create(context, uri, options);
        endpoint.build();
        this.configuration = endpoint.getConfiguration();
        this.factory = Objects.requireNonNullElseGet(endpoint.getKafkaClientFactory(), DefaultKafkaClientFactory::new);
        this.given = options;
        try {
            this.brokers = Objects.toString(factory.getBrokers(configuration), "");
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "bactrian:" + uri + " names no broker. Set the option brokers, as host:port.", e);
        }
    }

    KafkaConfiguration configuration() {
        return configuration;
    }

    @Override
    public String brokers() {
        return brokers;
    }

    @Override
    public boolean transacted() {
        return configuration.isTransacted();
    }

    @Override
    public Properties producerSettings() {
        Properties settings = complete(configuration.createProducerProperties());
        unlessGiven(settings, "producerBatchSize", "batch.size", 256 * 1024);
        unlessGiven(settings, "lingerMs", "linger.ms", 20);
        return settings;
    }

    @Override
    public Properties consumerSettings() {
        Properties settings = complete(configuration.createConsumerProperties());
        unlessGiven(settings, "maxPollRecords", "max.poll.records", 5000);
        unlessGiven(settings, "maxPartitionFetchBytes", "max.partition.fetch.bytes", 4 << 20);
        unlessGiven(settings, "fetchMaxBytes", "fetch.max.bytes", 16 << 20);
        unlessGiven(settings, "receiveBufferBytes", "receive.buffer.bytes", -1);
        unlessGiven(settings, "metadataMaxAgeMs", "metadata.max.age.ms", 2000);
        unlessGiven(settings, "isolationLevel", "isolation.level", "read_committed");
        // Camel's default would give all topics of one partition to the same process.
        unlessGiven(
                settings,
                "partitionAssignor",
                "partition.assignment.strategy",
                CooperativeStickyAssignor.class.getName());
        return settings;
    }

    private Properties complete(Properties settings) {
        endpoint.updateClassProperties(settings);
        if (!brokers.isEmpty()) {
            settings.put("bootstrap.servers", brokers);
        }
        settings.putIfAbsent("enable.metrics.push", "false");
        return settings;
    }

    /** Replaces Camel's default, but not what the endpoint or the component was told. */
    private void unlessGiven(Properties settings, String option, String name, Object value) {
        KafkaConfiguration stock = new KafkaConfiguration();
        Object byDefault = (settings.containsKey("acks")
                        ? stock.createProducerProperties()
                        : stock.createConsumerProperties())
                .get(name);
        if (!given.containsKey(option) && Objects.equals(byDefault, settings.get(name))) {
            settings.put(name, value.toString());
        }
    }

    @SuppressWarnings("unchecked")
    @Override
    public Producer<byte[], byte[]> producer(Properties settings) {
        return factory.getProducer(settings);
    }

    @SuppressWarnings("unchecked")
    @Override
    public Consumer<byte[], byte[]> consumer(Properties settings) {
        return factory.getConsumer(settings);
    }
}
