package io.bactrian.catalog.internal.split;

import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of a {@link SplitSession}, which keeps track of what a write does to it. */
final class SplitState implements StateStore {
    private final SplitSession session;
    private final StateEdits edits;

    SplitState(SplitSession session, StateEdits edits) {
        this.session = session;
        this.edits = edits;
    }

    @Override
    public boolean installed() {
        return !session.stateIsAbsent() && session.store().installed();
    }

    @Override
    public Optional<String> denial() {
        return session.stateIsAbsent() ? Optional.empty() : session.store().denial();
    }

    @Override
    public boolean acquire(@Nullable PipelineRecord seen, String owner) {
        boolean acquired = session.store().acquire(seen, owner);
        if (acquired && seen != null) {
            session.settle(seen.epoch() + 1);
        }
        return acquired;
    }

    @Override
    public void enlist(long epoch, int writer) {
        session.enlist(epoch, writer);
    }

    @Override
    public void install() {
        session.store().install();
    }

    @Override
    public Optional<PipelineRecord> pipeline() {
        return session.store().pipeline();
    }

    @Override
    public boolean renew(long epoch) {
        return session.store().renew(epoch);
    }

    @Override
    public void release(long epoch) {
        session.store().release(epoch);
    }

    @Override
    public void announce(long epoch) {
        session.store().announce(epoch);
    }

    @Override
    public boolean abandoned(long epoch) {
        return session.store().abandoned(epoch);
    }

    @Override
    public boolean checkpoint(long epoch, Map<String, String> checkpoint) {
        edits.checkpoint(checkpoint);
        return session.store().checkpoint(epoch, checkpoint);
    }

    @Override
    public List<EntityRecord> entities() {
        return session.store().entities();
    }

    @Override
    public void save(Collection<EntityRecord> entities) {
        entities.forEach(edits::save);
        session.store().save(entities);
    }

    @Override
    public void append(List<BacklogRecord> records) {
        records.forEach(edits::append);
        session.store().append(records);
    }

    @Override
    public List<BacklogRecord> backlog(Set<String> entities, long afterTransaction, int afterPart, int limit) {
        return session.store().backlog(entities, afterTransaction, afterPart, limit);
    }

    @Override
    public void removeBacklog(String entity, long from, long to) {
        edits.removeBacklog(entity, from, to);
        session.store().removeBacklog(entity, from, to);
    }

    @Override
    public void record(List<ExceptionRecord> exceptions) {
        exceptions.forEach(edits::record);
        session.store().record(exceptions);
    }

    @Override
    public List<ExceptionRecord> exceptions(long before, int limit) {
        return session.store().exceptions(before, limit);
    }

    @Override
    public List<ExceptionRecord> exceptions(Filter filter, long before, int limit) {
        return session.store().exceptions(filter, before, limit);
    }

    @Override
    public boolean resolve(long id, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return session.store().resolve(id, from, to);
    }

    @Override
    public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        return session.store().skipped(entity, keys);
    }

    @Override
    public List<ExceptionRecord> search(Search search, long before, int limit, boolean whole) {
        return session.store().search(search, before, limit, whole);
    }

    @Override
    public long count(Search search, long before) {
        return session.store().count(search, before);
    }

    @Override
    public boolean resolveAll(List<Long> ids, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return session.store().resolveAll(ids, from, to);
    }

    @Override
    public List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) {
        return session.store().skippedRecords(entity, keys);
    }

    @Override
    public List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        return session.store().kept(entity, keys);
    }

    @Override
    public void expireExceptions(Instant before, Set<String> protectedEntities) {
        session.store().expireExceptions(before, protectedEntities);
    }

    @Override
    public void publish(List<Notification> notifications) {
        notifications.forEach(edits::publish);
        session.store().publish(notifications);
    }

    @Override
    public List<Notification> notifications(int limit) {
        return session.store().notifications(limit);
    }

    @Override
    public void expireNotifications(long before) {
        session.store().expireNotifications(before);
    }

    @Override
    public void appendJournal(String journal, long id, byte[] entry) {
        edits.appendJournal(journal, id, entry);
        session.store().appendJournal(journal, id, entry);
    }

    @Override
    public List<byte[]> journal(String journal) {
        return session.store().journal(journal);
    }

    @Override
    public void clearJournal(String journal) {
        edits.clearJournal(journal);
        session.store().clearJournal(journal);
    }

    @Override
    public void remove() {
        session.store().remove();
    }
}
