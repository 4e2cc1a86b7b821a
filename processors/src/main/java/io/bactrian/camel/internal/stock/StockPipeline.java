package io.bactrian.camel.internal.stock;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.StockExchanges;
import io.bactrian.camel.internal.endpoints.StockHeaders;
import io.bactrian.camel.internal.exchange.ExchangeOutcome;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.internal.options.TargetOptions;
import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.internal.pipeline.entity.PipelineStatus;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.OutageException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.DefaultConsumer;

/**
 * A pipeline behind a stock {@code debezium-*} consumer. That consumer moves its offset past an exchange whatever became
 * of it, so an exchange waits here until its event is in the table or in the backlog. Where it never will be, see {@link StockConsumerStopper}.
 */
public final class StockPipeline {
    private final Route route;
    private final StockSource source;
    private final Pipeline pipeline;
    private volatile boolean stopped;

    public StockPipeline(String name, Route route, RowDestination destination, TargetOptions options) {
        this.route = route;
        this.source = new StockSource(
                route.getEndpoint(), destination, options, entity -> pipeline().entity(entity));
        this.pipeline = new Pipeline(name, source, destination.target(), options, Limits.DEFAULT);
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    public String routeId() {
        return route.getId();
    }

    /** Tells the exchanges that wait here that the pipeline is about to stop. */
    public void stopping() {
        stopped = true;
    }

    public void write(Exchange exchange) {
        try {
            if (exchange.getIn().getHeader(StockHeaders.TOPIC) == null) {
                throw new ConfigurationException(
                        "A step has removed the CamelDebezium headers, which say what the body is. Keep them.");
            }
            Optional<Event> event = StockExchanges.event(exchange.getIn());
            (event.isEmpty() ? ExchangeOutcome.NOTHING : await(source.hand(event.get(), exchange)))
                    .tell(exchange.getMessage());
        } catch (RuntimeException e) {
            source.refuse(e);
            throw e;
        }
    }

    private ExchangeOutcome await(CompletableFuture<ExchangeOutcome> outcome) {
        try {
            while (true) {
                try {
                    return outcome.get(100, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    PipelineStatus status = pipeline.status();
                    if (status.phase() == Phase.FAILED) {
                        throw new OutageException(
                                "The pipeline " + status.name() + " has failed. " + status.error(), null);
                    } else if (stopped
                            || (((DefaultConsumer) route.getConsumer()).isStoppingOrStopped()
                                    && status.phase() != Phase.STREAMING)) {
                        throw new OutageException("The route is stopping, and this event comes again.", null);
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The route is stopping, and this event comes again.", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }
}
