package io.bactrian.internal.pipeline.entity;

import io.bactrian.internal.Ids;
import io.bactrian.internal.Values;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Notification.Level;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a pipeline's notifications, keeps the newest, and holds those that still have to be stored. Thread-safe. */
public final class Notifier {
    public static final int KEPT = 1000;
    private static final Logger LOG = LoggerFactory.getLogger("io.bactrian.pipeline");

    private final String pipeline;
    private final ConcurrentSkipListMap<Long, Notification> recent =
            new ConcurrentSkipListMap<>(Comparator.reverseOrder());
    private final Map<Long, Notification> unstored = new ConcurrentSkipListMap<>();
    private final List<Consumer<Notification>> listeners = new CopyOnWriteArrayList<>();

    public Notifier(String pipeline) {
        this.pipeline = pipeline;
    }

    public void listen(Consumer<Notification> listener) {
        listeners.add(listener);
    }

    Notification compose(Level level, @Nullable String entity, String title, String message) {
        return new Notification(Ids.next(), Instant.now(), level, pipeline, entity, title, message);
    }

    /** Says something that is true whatever becomes of the write under way. The next commit stores it. */
    public void raise(Level level, @Nullable String entity, String title, String message) {
        Notification notification = compose(level, entity, title, message);
        unstored.put(notification.id(), notification);
        deliver(notification);
    }

    public List<Notification> unstored() {
        return List.copyOf(unstored.values());
    }

    /** Call it once these were committed, or may have been: one stored twice would be refused. */
    public void stored(List<Notification> notifications) {
        notifications.forEach(notification -> unstored.remove(notification.id()));
    }

    public void deliver(Notification notification) {
        remember(notification);
        String line = "[" + pipeline + "] " + Values.oneLine(notification.title() + ": " + notification.message());
        switch (notification.level()) {
            case INFO -> LOG.info("{}", line);
            case WARNING -> LOG.warn("{}", line);
            case ERROR -> LOG.error("{}", line);
        }
        for (Consumer<Notification> listener : listeners) {
            try {
                listener.accept(notification);
            } catch (RuntimeException e) {
                LOG.warn("[{}] A listener did not take a notification: {}", pipeline, e.toString());
            }
        }
    }

    public void remember(Notification notification) {
        Ids.after(notification.id());
        recent.put(notification.id(), notification);
        while (recent.size() > KEPT) {
            unstored.remove(recent.pollLastEntry().getKey());
        }
    }

    /** Newest first. */
    public List<Notification> recent() {
        return List.copyOf(recent.values());
    }
}
