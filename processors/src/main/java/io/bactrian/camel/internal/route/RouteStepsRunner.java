package io.bactrian.camel.internal.route;

import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.capture.RouteSteps;
import io.bactrian.spi.OutageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.SynchronizationAdapter;
import org.jspecify.annotations.Nullable;

/** Takes a batch through the route's steps, and brings back the changes that reached the target. */
final class RouteStepsRunner implements RouteSteps {
    private static final String DELIVERY = "CamelBactrianDelivery";

    private final Consumer consumer;
    private @Nullable List<Change> arrived;
    private volatile boolean late;

    RouteStepsRunner(Consumer consumer) {
        this.consumer = consumer;
    }

    @Override
    public List<Change> pass(List<Change> changes) {
        List<Change> delivery = new ArrayList<>(changes.size());
        CompletableFuture<Optional<Throwable>> outcome = new CompletableFuture<>();
        Exchange exchange = consumer.createExchange(false);
        exchange.getIn().setBody(ChangeBatch.of(changes));
        exchange.setProperty(DELIVERY, new Ticket(delivery));
        // A step such as seda: hands this over with the exchange, which then ends on another thread.
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                outcome.complete(failure(done));
            }
        });
        open(delivery);
        try {
            consumer.getProcessor().process(exchange);
            Optional<Throwable> failure = failure(exchange);
            (failure.isPresent() ? failure : outcome.get()).ifPresent(cause -> {
                throw new OutageException(
                        "A step of the route failed, so the source does not move on: " + cause, cause);
            });
        } catch (OutageException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutageException("The pipeline was interrupted.", e);
        } catch (Exception e) {
            throw new OutageException("A step of the route failed, so the source does not move on: " + e, e);
        } finally {
            open(null);
            consumer.releaseExchange(exchange, false);
        }
        check();
        return delivery;
    }

    /** A failure that an error handler took over still means that the changes did not get through. */
    private static Optional<Throwable> failure(Exchange exchange) {
        if (exchange.isFailed()) {
            return Optional.of(exchange.getException());
        } else if (exchange.isRollbackOnly()) {
            return Optional.of(new IllegalStateException("the exchange was marked for rollback"));
        }
        return ExchangeHelper.isFailureHandled(exchange)
                ? Optional.ofNullable(exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class))
                : Optional.empty();
    }

    @Override
    public void check() {
        if (late) {
            late = false;
            throw new ConfigurationException(
                    "Changes reached the target after their exchange had ended, so they were not written, and the source may have moved"
                            + " past them. Take steps that hold changes back, such as aggregate or wireTap, out from between the two ends, and reload the entities.");
        }
    }

    private synchronized void open(@Nullable List<Change> delivery) {
        arrived = delivery;
    }

    /** Whether an exchange, or the one that it was copied from, carries a pipeline's batch. */
    static boolean sent(Exchange exchange) {
        return exchange.getProperty(DELIVERY) != null;
    }

    /** Takes the changes of an exchange that has reached the target, each as the adapter makes it. */
    @SuppressWarnings("ReferenceEquality") // a ticket is good for one delivery, whatever that holds
    synchronized void collect(Exchange exchange, UnaryOperator<Change> adapter) {
        Ticket ticket = exchange.getProperty(DELIVERY, Ticket.class);
        if (arrived == null || (ticket != null && ticket.delivery != arrived)) {
            late = true;
            throw new IllegalStateException("These changes come after their exchange has ended.");
        }
        Object body = exchange.getIn().getBody();
        List<Change> changes = new ArrayList<>();
        for (Object item : body instanceof Iterable<?> many ? many : Collections.singleton(body)) {
            if (!(item instanceof Change change)) {
                throw new IllegalArgumentException(
                        "A pipeline's target takes a ChangeBatch, a Change or a list of changes, and not "
                                + (item == null
                                        ? "null"
                                        : "a " + item.getClass().getName()) + ".");
            }
            changes.add(adapter.apply(change));
        }
        arrived.addAll(changes);
    }

    /** Ties an exchange, and its copies, to the batch that it came from. It prints no rows. */
    private static final class Ticket {
        final List<Change> delivery;

        Ticket(List<Change> delivery) {
            this.delivery = delivery;
        }
    }
}
