package io.bactrian.camel;

import io.bactrian.spi.Notification;
import org.apache.camel.spi.CamelEvent;

/** A pipeline's notification, as Camel's event notifiers get it. They are called on the pipeline's thread, so they must not wait. */
public final class NotificationEvent implements CamelEvent {
    private final Notification notification;
    private long timestamp;

    public NotificationEvent(Notification notification) {
        this.notification = notification;
        this.timestamp = notification.time().toEpochMilli();
    }

    @Override
    public Type getType() {
        return Type.Custom;
    }

    @Override
    public Notification getSource() {
        return notification;
    }

    @Override
    public long getTimestamp() {
        return timestamp;
    }

    @Override
    public void setTimestamp(long timestamp) {
        this.timestamp = timestamp;
    }

    @Override
    public String toString() {
        return notification.level() + " on " + notification.pipeline() + ": " + notification.title();
    }
}
