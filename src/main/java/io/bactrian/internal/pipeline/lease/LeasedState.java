package io.bactrian.internal.pipeline.lease;

import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.ChangeReceiver;
import io.bactrian.internal.apply.Forwarder;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.Records;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.Notifier;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
import io.bactrian.spi.Notification;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process's hold on a pipeline's state: its lease, its session, and the one way in which that state is committed. */
public final class LeasedState implements AutoCloseable {
    public static final String POSITION = "position";
    public static final String SEQUENCE = "sequence";

    public final PipelineContext context;
    public final Lease lease;
    public final Session session;
    public final StateStore store;
    public final Bindings bindings;
    public final Hints hints = new Hints();
    private final @Nullable SharedLeaseState sharedLease;
    private volatile Map<String, String> checkpoint;

    /** Reads the state. Since taking the lease waited for any commit under way, this settles one of unknown outcome. */
    public LeasedState(PipelineContext context, Lease lease) {
        this.context = context;
        this.lease = lease;
        this.session = context.target().open();
        try {
            this.store = session.state(context.name());
            store.enlist(lease.epoch(), 0);
            this.bindings = new Bindings(session, context.options());
            this.sharedLease = lease.shared() ? new SharedLeaseState(this) : null;
            this.checkpoint = store.pipeline().orElseThrow(Lease::superseded).checkpoint();

            context.committed().load(store.entities());
            context.committed().entities.values().forEach(entity -> bindings.introduce(entity.shape));
            context.committed().entities.values().forEach(this::findBlockingRecord);
            List<Notification> stored = store.notifications(Notifier.KEPT);
            stored.forEach(context.notifier()::remember);
            context.notifier().stored(stored);
            store.exceptions(Long.MAX_VALUE, 1).forEach(newest -> Ids.after(newest.id()));
            session.rollback();
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** A stop that an earlier version stored does not name its record. It is the newest, if the stop quotes that. */
    private void findBlockingRecord(Entity entity) {
        String error = entity.error;
        if (entity.state == EntityRecord.State.STOPPED && entity.blockingRecord == 0 && error != null) {
            store.exceptions(new StateStore.Filter(entity.name(), Resolution.STOPPED, null), Long.MAX_VALUE, 1).stream()
                    .filter(record -> error.contains(record.error().replaceFirst("\\.$", "")))
                    .forEach(record -> entity.blockingRecord = record.id());
        }
    }

    public Map<String, String> checkpoint() {
        return checkpoint;
    }

    /** Takes the checkpoint that another process has committed. */
    void adopt(Map<String, String> stored) {
        checkpoint = stored;
    }

    /** Reads what other processes have written, where they do. */
    public void refresh() {
        if (sharedLease != null) {
            sharedLease.refresh();
        }
    }

    /** See {@link SharedLeaseState#settle}. With the lease to itself, a process has nothing to settle. */
    public void settle(PendingState pending) {
        if (sharedLease != null && !pending.settled) {
            sharedLease.settle(pending);
            pending.settled = true;
        }
    }

    /** Commits what some work changes. It runs again if another process has changed the state meanwhile. */
    public void edit(Consumer<PendingState> work) {
        while (true) {
            try {
                PendingState pending = pending();
                work.accept(pending);
                commit(pending);
                return;
            } catch (SharedLeaseState.StaleException stale) {
                session.rollback();
            }
        }
    }

    public String checkpoint(String name) {
        return checkpoint.getOrDefault(name, "");
    }

    /** What writes changes in the session's transaction. */
    public ChangeReceiver recipient() {
        String target = context.target().name();
        return session.sink()
                .<ChangeReceiver>map(sink -> new Forwarder(
                        context.name(), checkpoint(Outbox.STREAM), target, sink, bindings, Records.in(store)))
                .orElseGet(() -> new Applier(
                        target,
                        session,
                        bindings,
                        Records.in(store),
                        hints,
                        context.limits().chunk()));
    }

    public PendingState pending() {
        return new PendingState(context.committed(), context.notifier(), checkpoint);
    }

    /** Commits the session's transaction with the pending state in it, unless another process has the lease by now. */
    public void commit(PendingState pending) {
        settle(pending);
        List<Notification> raised = context.notifier().unstored();
        if (!raised.isEmpty() || !pending.notifications.isEmpty()) {
            store.publish(Stream.concat(raised.stream(), pending.notifications.stream())
                    .toList());
        }
        if (!pending.edited.isEmpty()) {
            store.save(pending.edited.values().stream().map(Entity::toRecord).toList());
        }
        if (!store.checkpoint(lease.epoch(), pending.checkpoint)) {
            throw Lease.superseded();
        }
        session.commit();
        checkpoint = pending.checkpoint;
        context.notifier().stored(raised);
        context.committed().entities.putAll(pending.edited);
        pending.notifications.forEach(context.notifier()::deliver);
    }

    /** Removes old notifications and exception records. */
    public void expire() {
        edit(pending -> removeOld());
    }

    private void removeOld() {
        List<Notification> kept = context.notifier().recent();
        if (kept.size() >= Notifier.KEPT) {
            store.expireNotifications(kept.get(kept.size() - 1).id());
        }
        Duration retention = context.options().exceptionRetention();
        if (retention != null) {
            store.expireExceptions(
                    Instant.now().minus(retention).truncatedTo(ChronoUnit.MILLIS),
                    context.committed().entities.keySet().stream()
                            .filter(entity -> context.options().of(entity).protectSkipped())
                            .collect(Collectors.toSet()));
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
