package io.bactrian.sim;

import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The state of the one pipeline of a {@link SimTarget}. */
final class SimState implements StateStore {
    private final SimSession session;
    private final SimTarget target;

    SimState(SimSession session, SimTarget target) {
        this.session = session;
        this.target = target;
    }

    @Override
    public boolean installed() {
        return true;
    }

    @Override
    public void install() {
        session.commit();
    }

    @Override
    public Optional<PipelineRecord> pipeline() {
        return Optional.ofNullable(session.read().pipeline);
    }

    @Override
    public boolean acquire(PipelineRecord seen, String owner) {
        session.change(store -> store.pipeline = new PipelineRecord(
                seen == null ? 1 : seen.epoch() + 1, 0, owner, seen == null ? Map.of() : store.pipeline.checkpoint()));
        return true;
    }

    @Override
    public boolean renew(long epoch) {
        return session.read().pipeline.epoch() == epoch;
    }

    @Override
    public void release(long epoch) {
        session.change(store -> {
            if (store.pipeline.epoch() == epoch) {
                store.pipeline = new PipelineRecord(epoch, 0, null, store.pipeline.checkpoint());
            }
        });
    }

    @Override
    public boolean abandoned(long epoch) {
        return true;
    }

    @Override
    public boolean checkpoint(long epoch, Map<String, String> checkpoint) {
        Map<String, String> copy = Map.copyOf(checkpoint);
        session.change(store -> store.pipeline = new PipelineRecord(epoch, 0, store.pipeline.owner(), copy));
        return target.snapshot().pipeline.epoch() == epoch;
    }

    @Override
    public List<EntityRecord> entities() {
        return List.copyOf(session.read().entities.values());
    }

    @Override
    public void save(Collection<EntityRecord> entities) {
        session.change(store -> entities.forEach(entity -> store.entities.put(entity.name(), entity)));
    }

    @Override
    public void append(List<BacklogRecord> records) {
        session.change(store -> store.backlog.addAll(records));
    }

    @Override
    public List<BacklogRecord> backlog(Set<String> entities, long afterTransaction, int afterPart, int limit) {
        return session.read().backlog.stream()
                .filter(record -> entities.contains(record.entity()))
                .filter(record -> record.transaction() > afterTransaction
                        || (record.transaction() == afterTransaction && record.part() > afterPart))
                .sorted(Comparator.comparingLong(BacklogRecord::transaction).thenComparingInt(BacklogRecord::part))
                .limit(limit)
                .toList();
    }

    @Override
    public void removeBacklog(String entity, long from, long to) {
        session.change(store -> store.backlog.removeIf(record ->
                record.entity().equals(entity) && record.transaction() >= from && record.transaction() <= to));
    }

    @Override
    public void record(List<ExceptionRecord> exceptions) {
        session.change(store -> store.exceptions.addAll(exceptions));
    }

    @Override
    public List<ExceptionRecord> exceptions(long before, int limit) {
        return session.read().exceptions.stream()
                .filter(record -> record.id() < before)
                .sorted(Comparator.comparingLong(record -> -record.id()))
                .limit(limit)
                .toList();
    }

    @Override
    public boolean resolve(long id, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        throw new AssertionError("no record is closed here");
    }

    @Override
    public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        Set<Map<String, Object>> skipped = session.read().exceptions.stream()
                .filter(record -> record.entity().equals(entity)
                        && record.resolution() == ExceptionRecord.Resolution.SKIPPED
                        && record.kind().name().endsWith("EXISTS"))
                .map(ExceptionRecord::key)
                .collect(Collectors.toSet());
        return keys.stream().map(skipped::contains).toList();
    }

    @Override
    public void expireExceptions(Instant before, Set<String> protectedEntities) {
        session.change(
                store -> store.exceptions.removeIf(record -> record.occurredAt().isBefore(before)));
    }

    @Override
    public void publish(List<Notification> notifications) {
        session.change(store -> store.notifications.addAll(notifications));
    }

    @Override
    public List<Notification> notifications(int limit) {
        return session.read().notifications.stream()
                .sorted(Comparator.comparingLong(notification -> -notification.id()))
                .limit(limit)
                .toList();
    }

    @Override
    public void expireNotifications(long before) {
        session.change(store -> store.notifications.removeIf(notification -> notification.id() < before));
    }

    @Override
    public void appendJournal(String journal, long id, byte[] entry) {
        target.laneCommits.incrementAndGet();
        session.change(store -> store.journal.add(Map.entry(journal, entry)));
    }

    @Override
    public List<byte[]> journal(String journal) {
        return session.read().journal.stream()
                .filter(entry -> entry.getKey().equals(journal))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public void clearJournal(String journal) {
        session.change(store -> store.journal.removeIf(entry -> entry.getKey().equals(journal)));
    }

    @Override
    public void remove() {
        throw new AssertionError("no pipeline is removed here");
    }
}
