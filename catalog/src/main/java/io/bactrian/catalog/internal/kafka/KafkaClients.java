package io.bactrian.catalog.internal.kafka;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from the user's settings and those that the guarantees rest on, and reads their errors. */
public final class KafkaClients {
    private final KafkaClientSettings user;

    public KafkaClients(KafkaClientSettings user) {
        this.user = user;
    }

    boolean transacted() {
        return user.transacted();
    }

    Properties producerSettings() {
        Properties settings = user.producerSettings();
        settings.put("key.serializer", ByteArraySerializer.class);
        settings.put("value.serializer", ByteArraySerializer.class);
        settings.put("acks", "all");
        settings.put("enable.idempotence", "true");
        // With more, a batch could be stored after one before it has failed.
        settings.put("max.in.flight.requests.per.connection", "1");
        return settings;
    }

    public Properties consumerSettings() {
        Properties settings = user.consumerSettings();
        settings.put("key.deserializer", ByteArrayDeserializer.class);
        settings.put("value.deserializer", ByteArrayDeserializer.class);
        settings.put("enable.auto.commit", "false");
        settings.put("auto.offset.reset", "none");
        settings.put("allow.auto.create.topics", "false");
        return settings;
    }

    Producer<byte[], byte[]> producer(Properties settings) {
        return create(() -> user.producer(settings));
    }

    public Consumer<byte[], byte[]> consumer(Properties settings) {
        return create(() -> user.consumer(settings));
    }

    /** An admin client that reaches the brokers as a client with these settings does. */
    public Admin admin(Properties settings) {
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
        thread.setContextClassLoader(user.getClass().getClassLoader());
        try {
            return client.get();
        } catch (KafkaException e) {
            String cause = String.valueOf(rootCause(e).getMessage());
            if (cause.contains("No resolvable bootstrap urls")) {
                throw failure("reach", e);
            }
            // The parser of a JAAS text quotes the token that it stumbled over, which may be the password.
            throw new ConfigurationException("Cannot set up the client of Kafka at " + user.brokers() + ": "
                    + (cause.matches("(?is).*(jaas|Value not specified for key|control flag).*")
                            ? "saslJaasConfig is missing or malformed."
                            : Values.oneLine(cause)));
        } finally {
            thread.setContextClassLoader(loader);
        }
    }

    /** The result of an admin call, which fails with Kafka's own exception. */
    public static <T> T await(KafkaFuture<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** A fault that is about no message: a refused login or a missing right, or else an outage. */
    public RuntimeException failure(String action, Throwable failure) {
        Throwable cause = rootCause(failure);
        String message = "Cannot " + action + " Kafka at " + user.brokers() + ": "
                + words(cause).replaceFirst("\\.$", "");
        for (Throwable each : causes(failure)) {
            if (each instanceof SslAuthenticationException) {
                return new ConfigurationException(
                        message
                                + " Check that sslTruststoreLocation trusts the brokers' certificates, and that those name their hosts.",
                        failure);
            } else if (each instanceof AuthenticationException || each instanceof AuthorizationException) {
                return new ConfigurationException(
                        message + ". Check the credentials, and the rights of that user.", failure);
            }
        }
        return new OutageException(message, failure);
    }

    static String words(Throwable failure) {
        return Values.oneLine(failure.getClass().getSimpleName() + ": " + failure.getMessage());
    }

    private static List<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    }

    private static Throwable rootCause(Throwable failure) {
        List<Throwable> causes = causes(failure);
        return causes.get(causes.size() - 1);
    }
}
