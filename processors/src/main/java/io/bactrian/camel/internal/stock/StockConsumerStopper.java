package io.bactrian.camel.internal.stock;

import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.SynchronizationAdapter;

/**
 * Stops a stock {@code debezium-*} consumer before an event that was not written. It logs a failed exchange and moves its
 * offset on, unless its exception handler throws: then Debezium's engine ends, and delivers the event at the next start.
 */
public final class StockConsumerStopper implements ExceptionHandler {
    private final String routeId;
    private final ExceptionHandler stock;

    private StockConsumerStopper(String routeId, ExceptionHandler stock) {
        this.routeId = routeId;
        this.stock = stock;
    }

    public static synchronized void fit(Route route) {
        DefaultConsumer consumer = (DefaultConsumer) route.getConsumer();
        if (!(consumer.getExceptionHandler() instanceof StockConsumerStopper)) {
            consumer.setExceptionHandler(new StockConsumerStopper(route.getId(), consumer.getExceptionHandler()));
        }
    }

    /** The consumer only asks its handler about an exchange that is still failed after the route's error handlers. */
    public static RejectedExecutionException pull(Exchange exchange, RuntimeException failure) {
        RejectedExecutionException rejection = new RejectedExecutionException(failure.getMessage(), failure);
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                done.setException(rejection);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }
        });
        return rejection;
    }

    @Override
    public void handleException(Throwable exception) {
        stock.handleException(exception);
    }

    @Override
    public void handleException(String message, Throwable exception) {
        stock.handleException(message, exception);
    }

    /** Camel also rejects the exchanges of a route that is stopping, before they reach any step. */
    @Override
    public void handleException(String message, Exchange exchange, Throwable exception) {
        if (exception instanceof RejectedExecutionException) {
            throw new IllegalStateException(
                    "The consumer of " + routeId + " stops before an event that was not written: "
                            + exception.getMessage(),
                    exception);
        }
        stock.handleException(message, exchange, exception);
    }
}
