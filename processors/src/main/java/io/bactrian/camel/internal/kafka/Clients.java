package io.bactrian.camel.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.component.kafka.KafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.util.ObjectHelper;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from a stock endpoint's configuration, with the settings that the guarantees rest on. */
final class Clients {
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

    Clients(CamelContext context, String uri, Map<String, Object> options) {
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

    Properties producerSettings() {
        Properties settings = complete(configuration.createProducerProperties());
        unlessGiven(settings, "producerBatchSize", "batch.size", 256 * 1024);
        unlessGiven(settings, "lingerMs", "linger.ms", 20);
        settings.put("key.serializer", ByteArraySerializer.class);
        settings.put("value.serializer", ByteArraySerializer.class);
        settings.put("acks", "all");
        settings.put("enable.idempotence", "true");
        // With more, a batch could be stored after one before it has failed.
        settings.put("max.in.flight.requests.per.connection", "1");
        return settings;
    }

    Properties consumerSettings() {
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
        settings.put("key.deserializer", ByteArrayDeserializer.class);
        settings.put("value.deserializer", ByteArrayDeserializer.class);
        settings.put("enable.auto.commit", "false");
        settings.put("auto.offset.reset", "none");
        settings.put("allow.auto.create.topics", "false");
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
    Producer<byte[], byte[]> producer(Properties settings) {
        return create(() -> factory.getProducer(settings));
    }

    @SuppressWarnings("unchecked")
    Consumer<byte[], byte[]> consumer(Properties settings) {
        return create(() -> factory.getConsumer(settings));
    }

    /** An admin client that reaches the brokers as a client with these settings does. */
    Admin admin(Properties settings) {
        Properties own = new Properties();
        own.putAll(settings);
        int timeout = Math.min(15_000, Integer.parseInt(String.valueOf(own.get("request.timeout.ms"))));
        own.put("request.timeout.ms", timeout);
        own.put("default.api.timeout.ms", timeout);
        return create(() -> Admin.create(own));
    }

    /** Kafka finds its plug-ins through the thread's class loader. */
    private <T> T create(Supplier<T> client) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        thread.setContextClassLoader(Clients.class.getClassLoader());
        try {
            return client.get();
        } catch (KafkaException e) {
            String cause = String.valueOf(
                    ObjectHelper.createExceptionIterator(e).next().getMessage());
            if (cause.contains("No resolvable bootstrap urls")) {
                throw failure("reach", e);
            }
            // The parser of a JAAS text quotes the token that it stumbled over, which may be the password.
            throw new ConfigurationException("Cannot set up the client of Kafka at " + brokers + ": "
                    + (cause.matches("(?is).*(jaas|Value not specified for key|control flag).*")
                            ? "saslJaasConfig is missing or malformed."
                            : Values.oneLine(cause)));
        } finally {
            thread.setContextClassLoader(loader);
        }
    }

    /** The result of an admin call, which fails with Kafka's own exception. */
    static <T> T await(KafkaFuture<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** A fault that is about no message: a refused login or a missing right, or else an outage. */
    RuntimeException failure(String action, Throwable failure) {
        Throwable cause = ObjectHelper.createExceptionIterator(failure).next();
        String message = "Cannot " + action + " Kafka at " + brokers + ": " + words(cause);
        for (Throwable each : ObjectHelper.createExceptionIterable(failure)) {
            if (each instanceof AuthenticationException || each instanceof AuthorizationException) {
                return new ConfigurationException(
                        message + " Check the credentials, and the rights of that user.", failure);
            }
        }
        return new OutageException(message, failure);
    }

    static String words(Throwable failure) {
        return Values.oneLine(failure.getClass().getSimpleName() + ": " + failure.getMessage());
    }
}
