package io.bactrian.camel.internal.changelog;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.catalog.internal.changelog.LogDestination;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Producer;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.util.ObjectHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stock endpoint's producer. Components share no way to tell a bad message from a server that is down, so every
 * failure is an outage: the pipeline waits, and sends the same again.
 */
final class EndpointSender implements LogDestination {
    private static final Logger LOG = LoggerFactory.getLogger(EndpointSender.class);

    private final TargetRequest request;
    private final Endpoint endpoint;
    private @Nullable Producer producer;

    EndpointSender(TargetRequest request) {
        this.request = request;
        this.endpoint = endpoint(request);
    }

    /** Components that read a host from their URI need it as Camel normalises it, with two slashes. */
    static Endpoint endpoint(TargetRequest request) {
        try {
            return StockEndpoints.create(request.context(), normal(request), request.options());
        } catch (ConfigurationException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()).replace(normal(request), request.name()));
        }
    }

    private static String normal(TargetRequest request) {
        return request.uri().replaceFirst("^([^:]+):(//)?", "$1://");
    }

    /** Starts the producer, which for some components reaches the server. */
    @Override
    public void start() {
        producer();
    }

    private Producer producer() {
        try {
            if (producer == null) {
                ServiceHelper.startService(endpoint);
                Producer created = endpoint.createProducer();
                ServiceHelper.startService(created);
                producer = created;
            }
            return producer;
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new ConfigurationException("Cannot send to \"" + request.name() + "\": " + words(e), e);
        } catch (Exception e) {
            throw outage("reach", e);
        }
    }

    /** Returns when the exchange has ended, also where the endpoint hands it to another thread. */
    @Override
    public void send(Object body, Map<String, Object> headers) {
        Exchange exchange = endpoint.createExchange(ExchangePattern.InOnly);
        exchange.getIn().setBody(body);
        exchange.getIn().getHeaders().putAll(headers);
        exchange.setProperty(ExchangePropertyKey.CHARSET_NAME, "UTF-8");
        CompletableFuture<Exchange> ended = new CompletableFuture<>();
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                ended.complete(done);
            }
        });
        Producer started = producer();
        try {
            started.process(exchange);
            UnitOfWorkHelper.doneSynchronizations(
                    exchange, exchange.getExchangeExtension().handoverCompletions());
            check(exchange);
            check(ended.get());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The pipeline was interrupted.", e);
        } catch (Exception e) {
            throw outage("send to", e);
        }
    }

    /** A route that has handled a failure, such as by a dead letter channel, has taken the message. */
    private static void check(Exchange exchange) throws Exception {
        if (exchange.getException() != null) {
            throw exchange.getException();
        } else if (exchange.isRollbackOnly()) {
            throw new IllegalStateException("the exchange was marked for rollback");
        }
    }

    private OutageException outage(String action, Exception cause) {
        return new OutageException("Cannot " + action + " \"" + request.name() + "\": " + words(cause), cause);
    }

    /** Components quote their URI in their errors, with whatever password it holds. */
    private String words(Throwable failure) {
        Throwable root = ObjectHelper.createExceptionIterator(failure).next();
        String text = root.toString().replace(normal(request), request.name());
        return Values.oneLine(URISupport.sanitizeUri(text.replaceAll("Exchange\\[[^\\]]*]", "Exchange[]")));
    }

    @Override
    public void close() {
        try {
            ServiceHelper.stopService(producer, endpoint);
        } catch (RuntimeException e) {
            LOG.debug("Cannot stop the producer of \"{}\"", request.name(), e);
        }
        producer = null;
    }
}
