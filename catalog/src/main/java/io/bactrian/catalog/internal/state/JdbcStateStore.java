package io.bactrian.catalog.internal.state;

import static java.util.Objects.requireNonNull;

import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.internal.connection.SharedRowLocks;
import io.bactrian.internal.SharedFence;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.PipelineRecord;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.StateStore;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A pipeline's state in the {@code bactrian_*} tables of a session's database. */
public final class JdbcStateStore implements StateStore, SharedFence {
    /** Some products keep the number below this one for NULL. */
    private static final long LOWEST_ID = -Long.MAX_VALUE;

    private static final String OWN = "{pipeline_id} = :pipeline_id";
    private static final String IN_EPOCH = OWN + " and {epoch} = :epoch";
    private static final int IDS_PER_LIST = 1000;

    private final SessionConnection channel;
    private final StateSchema schema;
    private final String name;
    private final long id;
    private final StoredText text;
    private final Journals journals;
    private final ExceptionLog exceptions;
    private final ExceptionReader reader;

    public JdbcStateStore(SessionConnection channel, StateSchema schema, String name) {
        this.channel = channel;
        this.schema = schema;
        this.name = name;
        id = Digests.number(name);
        text = new StoredText(channel.link().tuning());
        journals = new Journals(schema, id);
        exceptions = new ExceptionLog(schema, journals, text, name);
        reader = new ExceptionReader(schema, journals, text, exceptions.pipeline(), id);
    }

    @Override
    public boolean installed() {
        return schema.installed();
    }

    @Override
    public Optional<String> denial() {
        return schema.denial();
    }

    @Override
    public void install() {
        schema.install();
    }

    @Override
    public Optional<PipelineRecord> pipeline() {
        return schema.call(() -> pipelines().select("epoch, beat, owner, checkpoint", OWN, id)).stream()
                .map(row -> new PipelineRecord(
                        StateTable.number(row[0]),
                        StateTable.number(row[1]),
                        StoredText.readNullable(row[2]),
                        StoredText.readStrings(row[3])))
                .findFirst();
    }

    @Override
    public boolean acquire(@Nullable PipelineRecord seen, String owner) {
        if (seen != null) {
            return schema.call(() -> pipelines()
                    .update(
                            "{epoch} = {epoch} + 1, {owner} = :owner",
                            IN_EPOCH + " and {beat} = :beat",
                            text.bounded(owner),
                            id,
                            seen.epoch(),
                            seen.beat()));
        }
        try {
            @Nullable Object[] row = {id, text.bounded(name), 1L, 0L, 0L, text.bounded(owner), "{}"};
            schema.run(() -> pipelines().claim(Collections.singletonList(row)));
            return true;
        } catch (RefusalException e) {
            if (e.isDuplicate()) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public boolean renew(long epoch) {
        return schema.call(() -> pipelines().update("{beat} = {beat} + 1", IN_EPOCH, id, epoch));
    }

    @Override
    public boolean fence(long epoch) {
        Optional<String> share =
                channel.rows() instanceof SharedRowLocks locks ? locks.shareClause() : Optional.empty();
        return share.isEmpty()
                ? renew(epoch)
                : !schema.call(() -> pipelines().select("epoch", IN_EPOCH + share.get(), id, epoch))
                        .isEmpty();
    }

    @Override
    public void release(long epoch) {
        schema.run(() -> pipelines().update("{owner} = null", IN_EPOCH, id, epoch));
    }

    @Override
    public void announce(long epoch) {
        channel.dialect()
                .locks(channel.link())
                .ifPresent(locks -> channel.aside(() -> {
                    long lock = lock(epoch);
                    if (channel.heldLocks().add(lock)) {
                        locks.take(lock);
                    }
                    return true;
                }));
    }

    @Override
    public boolean abandoned(long epoch) {
        return channel.dialect()
                .locks(channel.link())
                .map(locks -> channel.aside(() -> locks.free(lock(epoch))))
                .orElse(false);
    }

    private long lock(long epoch) throws SQLException {
        return Digests.number(channel.scope(), name, Long.toString(epoch));
    }

    @Override
    public boolean concurrent() {
        return true;
    }

    @Override
    public boolean checkpoint(long epoch, Map<String, String> checkpoint) {
        return schema.call(() -> pipelines()
                .update(
                        "{checkpoint} = :checkpoint, {writes} = {writes} + 1",
                        IN_EPOCH,
                        text.json(checkpoint),
                        id,
                        epoch));
    }

    @Override
    public List<EntityRecord> entities() {
        return schema
                .call(() ->
                        schema.table(StateLayout.ENTITIES).select("entity, state, error, backlog, details", OWN, id))
                .stream()
                .map(row -> new EntityRecord(
                        StoredText.read(row[0]),
                        EntityRecord.State.valueOf(StoredText.read(row[1])),
                        StoredText.readNullable(row[2]),
                        StateTable.number(row[3]),
                        StoredText.readStrings(row[4])))
                .sorted(Comparator.comparing(EntityRecord::name))
                .toList();
    }

    @Override
    public void save(Collection<EntityRecord> entities) {
        Map<String, @Nullable Object[]> rows = new LinkedHashMap<>();
        for (EntityRecord entity : entities) {
            rows.put(entity.name(), new @Nullable Object[] {
                id,
                Digests.number(entity.name()),
                text.escape(entity.name()),
                entity.state().name(),
                text.bounded(entity.error()),
                entity.backlog(),
                text.json(entity.details())
            });
        }
        schema.run(() -> schema.table(StateLayout.ENTITIES).save(List.copyOf(rows.values())));
    }

    @Override
    public void append(List<BacklogRecord> records) {
        Map<String, Long> entities = new HashMap<>();
        List<@Nullable Object[]> rows = new ArrayList<>(records.size());
        for (BacklogRecord record : records) {
            rows.add(new @Nullable Object[] {
                id,
                record.transaction(),
                (long) record.part(),
                entities.computeIfAbsent(record.entity(), Digests::number),
                record.payload().length == 0 ? null : record.payload()
            });
        }
        schema.run(() -> schema.table(StateLayout.BACKLOG).insert(rows));
    }

    @Override
    public List<BacklogRecord> backlog(Set<String> entities, long afterTransaction, int afterPart, int limit) {
        Map<Long, String> names = entities.stream().collect(Collectors.toMap(Digests::number, entity -> entity));
        List<String> ids = names.keySet().stream().map(String::valueOf).toList();
        StringJoiner any = new StringJoiner(" or ").setEmptyValue("1 = 0");
        for (int start = 0; start < ids.size(); start += IDS_PER_LIST) {
            any.add("{entity_id} in ("
                    + String.join(", ", ids.subList(start, Math.min(ids.size(), start + IDS_PER_LIST))) + ")");
        }
        String where = OWN + " and {txn} >= :txn and ({txn} > :txn or {part} > :part) and (" + any
                + ") order by {txn}, {part}";
        return schema
                .call(() -> schema.table(StateLayout.BACKLOG)
                        .first(
                                limit,
                                "txn, part, entity_id, payload",
                                where,
                                id,
                                afterTransaction,
                                afterTransaction,
                                (long) afterPart))
                .stream()
                .map(row -> new BacklogRecord(
                        StateTable.number(row[0]),
                        (int) StateTable.number(row[1]),
                        requireNonNull(names.get(StateTable.number(row[2]))),
                        Journals.bytes(row[3])))
                .toList();
    }

    @Override
    public void removeBacklog(String entity, long fromTransaction, long toTransaction) {
        String where = OWN + " and {txn} >= :txn and {txn} <= :txn and {entity_id} = :entity_id";
        schema.run(() -> schema.table(StateLayout.BACKLOG)
                .delete(where, id, fromTransaction, toTransaction, Digests.number(entity)));
    }

    @Override
    public void record(List<ExceptionRecord> records) {
        schema.run(() -> exceptions.record(records));
    }

    @Override
    public List<ExceptionRecord> exceptions(long before, int limit) {
        return exceptions(new Filter(null, null, null), before, limit);
    }

    @Override
    public List<ExceptionRecord> exceptions(Filter filter, long before, int limit) {
        return schema.call(() -> reader.newest(filter, before, limit));
    }

    @Override
    public boolean resolve(long record, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return resolveAll(List.of(record), from, to);
    }

    @Override
    public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        return schema.call(() -> exceptions.skipped(entity, keys));
    }

    @Override
    public List<ExceptionRecord> search(Search search, long before, int limit, boolean whole) {
        return schema.call(() -> reader.search(search, before, limit, whole));
    }

    @Override
    public long count(Search search, long before) {
        return schema.call(() -> reader.count(search, before));
    }

    @Override
    public boolean resolveAll(List<Long> ids, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return schema.call(() -> exceptions.resolveAll(ids, from, to));
    }

    @Override
    public List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) {
        return schema.call(() -> exceptions.skippedRecords(entity, keys));
    }

    @Override
    public List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        return schema.call(() -> exceptions.kept(entity, keys));
    }

    @Override
    public void expireExceptions(Instant before, Set<String> protectedEntities) {
        schema.run(() -> exceptions.expire(before, protectedEntities));
    }

    @Override
    public void publish(List<Notification> notifications) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (Notification each : notifications) {
            rows.add(new @Nullable Object[] {
                id,
                each.id(),
                StateTable.time(each.time()),
                each.level().name(),
                text.bounded(each.entity()),
                text.bounded(each.title()),
                text.bounded(each.message())
            });
        }
        schema.run(() -> schema.table(StateLayout.NOTIFICATIONS).insert(rows));
    }

    @Override
    public List<Notification> notifications(int limit) {
        return schema
                .call(() -> schema.table(StateLayout.NOTIFICATIONS)
                        .first(
                                limit,
                                "id, occurred_at, severity, entity, title, message",
                                OWN + " order by {id} desc",
                                id))
                .stream()
                .map(row -> new Notification(
                        StateTable.number(row[0]),
                        StateTable.instant(row[1]),
                        Notification.Level.valueOf(StoredText.read(row[2])),
                        name,
                        StoredText.readNullable(row[3]),
                        StoredText.read(row[4]),
                        StoredText.read(row[5])))
                .toList();
    }

    @Override
    public void expireNotifications(long before) {
        schema.run(() -> schema.table(StateLayout.NOTIFICATIONS).delete(OWN + " and {id} < :id", id, before));
    }

    @Override
    public void appendJournal(String journal, long entryId, byte[] entry) {
        schema.run(() -> journals.append(Digests.number(journal), entryId, entry));
    }

    @Override
    public List<byte[]> journal(String journal) {
        return List.copyOf(schema.call(() -> journals.read(Digests.number(journal), LOWEST_ID, Long.MAX_VALUE))
                .values());
    }

    @Override
    public void clearJournal(String journal) {
        schema.run(() -> journals.remove(Digests.number(journal), LOWEST_ID, Long.MAX_VALUE));
    }

    @Override
    public void remove() {
        schema.run(() -> {
            for (StateLayout layout : EnumSet.complementOf(EnumSet.of(StateLayout.EXCEPTIONS, StateLayout.FORMAT))) {
                schema.table(layout).delete(OWN, id);
            }
            exceptions.clear();
        });
        boolean last =
                schema.call(() -> pipelines().first(1, "pipeline_id", "1 = 1")).isEmpty();
        channel.commit();
        if (last) {
            schema.drop();
        }
    }

    private StateTable pipelines() throws SQLException {
        return schema.table(StateLayout.PIPELINES);
    }
}
