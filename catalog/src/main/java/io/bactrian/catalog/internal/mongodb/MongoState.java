package io.bactrian.catalog.internal.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.empty;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gt;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;
import static com.mongodb.client.model.Filters.lte;
import static com.mongodb.client.model.Filters.or;
import static io.bactrian.catalog.internal.mongodb.StateCollection.TEXT;

import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.catalog.internal.state.StoredText;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.ExceptionRecord.Resolution;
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
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.bson.types.Binary;
import org.jspecify.annotations.Nullable;

/** A pipeline's state in the {@code bactrian_*} collections, written in the same transaction as its documents. */
final class MongoState implements StateStore {
    private static final int VERSION = 1;
    private static final String FORMAT = "bactrian_format";
    private static final String TXN = "txn";

    private final MongoLink link;
    private final String name;
    private final StateCollection pipelines;
    private final StateCollection entities;
    private final StateCollection backlog;
    private final StateCollection records;
    private final StateCollection notifications;
    private final List<StateCollection> all;
    private final MongoLease lease;
    private final MongoJournals journals;
    private final MongoExceptions exceptions;

    MongoState(MongoLink link, String name) {
        this.link = link;
        this.name = name;
        pipelines = new StateCollection(link, "pipelines", name);
        entities = new StateCollection(link, "entities", name, "entity_id");
        backlog = new StateCollection(link, "backlog", name, TXN, "part");
        records = new StateCollection(link, "exceptions", name, "id");
        notifications = new StateCollection(link, "notifications", name, "id");
        StateCollection fences = new StateCollection(link, "leases", name, "writer");
        StateCollection journal = new StateCollection(link, "journal", name, "journal", "id", "part");
        all = List.of(pipelines, entities, backlog, records, notifications, fences, journal);
        lease = new MongoLease(link, pipelines, fences);
        journals = new MongoJournals(journal);
        exceptions = new MongoExceptions(
                records,
                new MongoJournals(new StateCollection(link.aside(), "journal", name, "journal", "id", "part")));
    }

    @Override
    public boolean installed() {
        int version = link.call(null, () -> {
            BsonDocument newest =
                    link.collection(FORMAT).find().sort(Sorts.descending("_id")).first();
            return newest == null ? 0 : newest.getNumber("_id").intValue();
        });
        if (version > VERSION) {
            throw new ConfigurationException("Cannot use the state on \"" + link.name() + "\": it has format " + version
                    + ", and this Bactrian knows format " + VERSION + ". Upgrade Bactrian.");
        }
        return version > 0;
    }

    @Override
    public void install() {
        link.commit();
        if (!installed()) {
            all.forEach(StateCollection::install);
            records.install("key_hash", "occurred_at");
            link.run(
                    null,
                    () -> link.collection(FORMAT)
                            .replaceOne(eq("_id", VERSION), new BsonDocument(), new ReplaceOptions().upsert(true)));
        }
    }

    @Override
    public Optional<PipelineRecord> pipeline() {
        return lease.read();
    }

    @Override
    public boolean acquire(@Nullable PipelineRecord seen, String owner) {
        return lease.acquire(seen, owner);
    }

    @Override
    public void enlist(long epoch, int writer) {
        lease.enlist(epoch, writer);
    }

    @Override
    public boolean renew(long epoch) {
        return lease.renew(epoch);
    }

    @Override
    public void release(long epoch) {
        lease.release(epoch);
    }

    @Override
    public boolean checkpoint(long epoch, Map<String, String> checkpoint) {
        return lease.checkpoint(epoch, checkpoint);
    }

    @Override
    public List<EntityRecord> entities() {
        return entities.find(empty()).stream()
                .map(entity -> new EntityRecord(
                        StoredText.read(entity.get("entity")),
                        EntityRecord.State.valueOf(entity.getString("state")),
                        StoredText.readNullable(entity.get("error")),
                        entity.getLong("backlog"),
                        StoredText.readStrings(entity.get("details"))))
                .sorted(Comparator.comparing(EntityRecord::name))
                .toList();
    }

    @Override
    public void save(Collection<EntityRecord> changed) {
        entities.save(changed.stream()
                .map(entity -> new Document("entity_id", Digests.number(entity.name()))
                        .append("entity", TEXT.escape(entity.name()))
                        .append("state", entity.state().name())
                        .append("error", TEXT.bounded(entity.error()))
                        .append("backlog", entity.backlog())
                        .append("details", TEXT.json(entity.details())))
                .toList());
    }

    @Override
    public void append(List<BacklogRecord> added) {
        backlog.insert(added.stream()
                .map(record -> new Document(TXN, record.transaction())
                        .append("part", record.part())
                        .append("entity", TEXT.escape(record.entity()))
                        .append("payload", record.payload()))
                .toList());
    }

    @Override
    public List<BacklogRecord> backlog(Set<String> names, long afterTransaction, int afterPart, int limit) {
        Bson filter = and(
                gte(TXN, afterTransaction),
                or(gt(TXN, afterTransaction), gt("part", afterPart)),
                in("entity", names.stream().map(TEXT::escape).toList()));
        return backlog.find(filter, false, limit).stream()
                .map(record -> new BacklogRecord(
                        record.getLong(TXN),
                        record.getInteger("part"),
                        StoredText.read(record.get("entity")),
                        record.get("payload", Binary.class).getData()))
                .toList();
    }

    @Override
    public void removeBacklog(String entity, long fromTransaction, long toTransaction) {
        backlog.delete(and(gte(TXN, fromTransaction), lte(TXN, toTransaction), eq("entity", TEXT.escape(entity))));
    }

    @Override
    public void record(List<ExceptionRecord> added) {
        exceptions.record(added);
    }

    @Override
    public List<ExceptionRecord> exceptions(long before, int limit) {
        return exceptions(new Filter(null, null, null), before, limit);
    }

    @Override
    public List<ExceptionRecord> exceptions(Filter filter, long before, int limit) {
        return exceptions.newest(filter, before, limit);
    }

    @Override
    public boolean resolve(long id, Resolution from, Resolution to) {
        return resolveAll(List.of(id), from, to);
    }

    @Override
    public List<Boolean> skipped(String entity, List<Map<String, Object>> keys) {
        return exceptions.skipped(entity, keys);
    }

    @Override
    public List<ExceptionRecord> search(Search search, long before, int limit, boolean whole) {
        return exceptions.search(search, before, limit, whole);
    }

    @Override
    public long count(Search search, long before) {
        return exceptions.count(search, before);
    }

    @Override
    public boolean resolveAll(List<Long> ids, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return exceptions.resolveAll(ids, from, to);
    }

    @Override
    public List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) {
        return exceptions.skippedRecords(entity, keys);
    }

    @Override
    public List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        return exceptions.kept(entity, keys);
    }

    @Override
    public void expireExceptions(Instant before, Set<String> protectedEntities) {
        exceptions.expire(before, protectedEntities);
    }

    @Override
    public void publish(List<Notification> said) {
        notifications.insert(said.stream()
                .map(each -> StateCollection.at(each.time())
                        .append("id", each.id())
                        .append("severity", each.level().name())
                        .append("entity", TEXT.bounded(each.entity()))
                        .append("title", TEXT.bounded(each.title()))
                        .append("message", TEXT.bounded(each.message())))
                .toList());
    }

    @Override
    public List<Notification> notifications(int limit) {
        return notifications.find(empty(), true, limit).stream()
                .map(each -> new Notification(
                        each.getLong("id"),
                        StateCollection.time(each),
                        Notification.Level.valueOf(each.getString("severity")),
                        name,
                        StoredText.readNullable(each.get("entity")),
                        StoredText.read(each.get("title")),
                        StoredText.read(each.get("message"))))
                .toList();
    }

    @Override
    public void expireNotifications(long before) {
        notifications.delete(lt("id", before));
    }

    @Override
    public void appendJournal(String journal, long id, byte[] entry) {
        journals.append(Digests.number(journal), id, entry);
    }

    @Override
    public List<byte[]> journal(String journal) {
        return journals.read(Digests.number(journal), empty());
    }

    @Override
    public void clearJournal(String journal) {
        journals.remove(Digests.number(journal), empty());
    }

    @Override
    public void remove() {
        all.forEach(collection -> collection.delete(empty()));
        link.commit();
        if (pipelines.unused()) {
            link.run(null, () -> link.collection(FORMAT).drop());
            all.forEach(StateCollection::drop);
        }
    }
}
