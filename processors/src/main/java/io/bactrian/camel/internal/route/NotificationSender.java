package io.bactrian.camel.internal.route;

import io.bactrian.camel.NotificationEvent;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.internal.Values;
import io.bactrian.spi.Notification;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.spi.ThreadPoolProfile;
import org.apache.camel.util.concurrent.ThreadPoolRejectedPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes a pipeline's notifications on: as Camel events, and to {@code notifyUri}. That endpoint has a thread and a queue
 * of its own, so that a slow or broken mail server never holds a row up.
 */
public final class NotificationSender implements Consumer<Notification>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NotificationSender.class);
    private static final int QUEUE = 1000;

    private final CamelContext context;
    private final @Nullable Endpoint endpoint;
    private final ProducerTemplate template;
    private final ExecutorService sender;
    private volatile boolean overflowing;

    public NotificationSender(CamelContext context, @Nullable String notifyUri) {
        this.context = context;
        this.endpoint = notifyUri == null ? null : StockEndpoints.resolve(context, "notifyUri", notifyUri);
        this.template = context.createProducerTemplate();
        ThreadPoolProfile profile = new ThreadPoolProfile("bactrian-notify");
        profile.setPoolSize(1);
        profile.setMaxPoolSize(1);
        profile.setMaxQueueSize(QUEUE);
        profile.setRejectedPolicy(ThreadPoolRejectedPolicy.Abort);
        this.sender = context.getExecutorServiceManager().newThreadPool(this, "bactrian-notify", profile);
    }

    @Override
    public void accept(Notification notification) {
        if (endpoint != null) {
            try {
                sender.execute(() -> send(notification));
                overflowing = false;
            } catch (RejectedExecutionException e) {
                if (!overflowing) {
                    LOG.warn(
                            "[{}] notifyUri is {} notifications behind, and misses the next ones.",
                            notification.pipeline(),
                            QUEUE);
                }
                overflowing = true;
            }
        }
        try {
            context.getManagementStrategy().notify(new NotificationEvent(notification));
        } catch (Exception e) {
            LOG.warn("[{}] An event notifier failed: {}", notification.pipeline(), e.toString());
        }
    }

    private void send(Notification notification) {
        Exchange sent = template.send(endpoint, exchange -> {
            Message message = exchange.getIn();
            String subject = Values.oneLine(
                    "[" + notification.pipeline() + "] " + notification.level() + ": " + notification.title());
            message.setBody(subject + "\n" + notification.message());
            message.setHeader("Subject", subject);
            message.setHeader("CamelBactrianLevel", notification.level().name());
            message.setHeader("CamelBactrianPipeline", notification.pipeline());
            message.setHeader("CamelBactrianEntity", notification.entity());
            message.setHeader("CamelBactrianTitle", notification.title());
        });
        if (sent.getException() != null) {
            LOG.warn(
                    "[{}] notifyUri did not take a notification: {}",
                    notification.pipeline(),
                    sent.getException().toString().lines().findFirst().orElse(""));
        }
    }

    /** Waits a little for what is still queued. */
    @Override
    public void close() {
        context.getExecutorServiceManager().shutdownGraceful(sender, 3_000);
        template.stop();
    }
}
