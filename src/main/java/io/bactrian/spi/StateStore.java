package io.bactrian.spi;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of one pipeline, in the transaction of the session that it came from. No method commits unless it says so.
 * Names and texts of any content and length are stored whole, and compared exactly.
 */
public interface StateStore {
    /** Whether the state's tables exist. No other method but {@link #install} is called while they do not. */
    boolean installed();

    /** Why this user could not install or write the state, with the remedy. It writes nothing, and may be asked at any time. */
    default Optional<String> denial() {
        return Optional.empty();
    }

    /**
     * Creates what is missing, and commits. Safe while another process does the same.
     *
     * @throws ConfigurationException if the state is of a newer format, or a privilege is missing
     */
    void install();

    /** The lease and the checkpoint; nothing if the pipeline has never run. */
    Optional<PipelineRecord> pipeline();

    /**
     * Takes the lease, making the epoch one higher, if its epoch and beat are still those that were seen.
     *
     * @param seen null to create the pipeline's record, with epoch 1 and an empty checkpoint
     * @return false if another process was faster; the caller then rolls back
     */
    boolean acquire(@Nullable PipelineRecord seen, String owner);

    /** Adds one to the beat and locks the record until the transaction ends; false if the epoch is no longer this. */
    boolean renew(long epoch);

    /** Clears the owner, if the epoch is still this. */
    void release(long epoch);

    /**
     * Takes a lock that lasts as long as this session, by which others see that the holder of an epoch is connected.
     * Does nothing where the target has no such locks.
     */
    default void announce(long epoch) {}

    /** Whether it is certain that no session has announced this epoch. */
    default boolean abandoned(long epoch) {
        return false;
    }

    /**
     * Whether several processes may write for the pipeline at once. That takes a state which is committed with the
     * rows, and whose record {@link #renew} locks against all others.
     */
    default boolean concurrent() {
        return false;
    }

    /** Stores the checkpoint and locks the record until the transaction ends; false if the epoch is no longer this. */
    boolean checkpoint(long epoch, Map<String, String> checkpoint);

    /**
     * Says that this session writes the pipeline's rows under an epoch. A state that is not committed together with the
     * rows then keeps a note of each write under way, which {@link #acquire} settles.
     *
     * @param writer tells the sessions of one process apart; from 0 to 64
     */
    default void enlist(long epoch, int writer) {}

    List<EntityRecord> entities();

    /** Inserts or replaces entities. */
    void save(Collection<EntityRecord> entities);

    void append(List<BacklogRecord> records);

    /** The first {@code limit} records of these entities after a transaction's part, ordered by both numbers. */
    List<BacklogRecord> backlog(Set<String> entities, long afterTransaction, int afterPart, int limit);

    /** Removes an entity's records of the transactions in a range, both ends included. */
    void removeBacklog(String entity, long fromTransaction, long toTransaction);

    void record(List<ExceptionRecord> exceptions);

    /** The newest {@code limit} records whose id is below {@code before}. A row's values are as JSON gives them back. */
    List<ExceptionRecord> exceptions(long before, int limit);

    /** As {@link #exceptions(long, int)}, for the records that pass a filter. */
    default List<ExceptionRecord> exceptions(Filter filter, long before, int limit) {
        List<ExceptionRecord> found = new ArrayList<>();
        List<ExceptionRecord> page = exceptions(before, limit);
        while (!page.isEmpty() && found.size() < limit) {
            page.stream().filter(filter::passes).limit(limit - found.size()).forEach(found::add);
            page = exceptions(page.get(page.size() - 1).id(), 1000);
        }
        return found;
    }

    /**
     * Selects exception records by what is not null in it.
     *
     * @param key as a record gives it back. It selects records of duplicates only, and needs the entity
     */
    record Filter(
            @Nullable String entity,
            ExceptionRecord.@Nullable Resolution resolution,
            @Nullable Map<String, Object> key) {
        public boolean passes(ExceptionRecord record) {
            boolean duplicate = record.kind() == ExceptionRecord.Kind.INSERT_EXISTS
                    || record.kind() == ExceptionRecord.Kind.UPDATE_EXISTS;
            return (entity == null || entity.equals(record.entity()))
                    && (resolution == null || resolution == record.resolution())
                    && (key == null || (duplicate && key.equals(record.key())));
        }
    }

    /**
     * Selects exception records by what is neither null nor empty in it.
     *
     * @param key some or all of the key's columns, each with its value as text. The empty name stands for any column
     * @param ids at most a thousand
     */
    record Search(
            @Nullable String entity,
            Set<ExceptionRecord.Resolution> resolutions,
            Map<String, String> key,
            Set<Long> ids) {
        public boolean passes(ExceptionRecord record) {
            return (entity == null || entity.equals(record.entity()))
                    && (resolutions.isEmpty() || resolutions.contains(record.resolution()))
                    && (ids.isEmpty() || ids.contains(record.id()))
                    && key.entrySet().stream()
                            .allMatch(sought -> record.key().entrySet().stream()
                                    .anyMatch(column -> (sought.getKey().isEmpty()
                                                    || sought.getKey().equals(column.getKey()))
                                            && column.getValue() != null
                                            && Values.text(column.getValue()).equals(sought.getValue())));
        }
    }

    /**
     * The newest records that a search selects and whose id is below {@code before}. A page of large records ends before
     * {@code limit}, so that it fits in memory. Only an empty page says that there are no more.
     *
     * @param whole false if the records may lack all that follows their key
     */
    default List<ExceptionRecord> search(Search search, long before, int limit, boolean whole) {
        Filter filter = new Filter(search.entity(), null, null);
        List<ExceptionRecord> page = exceptions(filter, before, limit);
        while (!page.isEmpty() && page.stream().noneMatch(search::passes)) {
            page = exceptions(filter, page.get(page.size() - 1).id(), limit);
        }
        return page.stream().filter(search::passes).toList();
    }

    /** How many records below an id a search selects. */
    default long count(Search search, long before) {
        long count = 0;
        List<ExceptionRecord> page = search(search, before, 1000, false);
        while (!page.isEmpty()) {
            count += page.size();
            page = search(search, page.get(page.size() - 1).id(), 1000, false);
        }
        return count;
    }

    /** Changes the resolution of several records. False if one no longer has the given one; the caller then rolls back. */
    default boolean resolveAll(List<Long> ids, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to) {
        return ids.stream().allMatch(id -> resolve(id, from, to));
    }

    /** Changes a record's resolution, if it still has the given one. */
    boolean resolve(long id, ExceptionRecord.Resolution from, ExceptionRecord.Resolution to);

    /** For each key in turn, whether a duplicate of it was skipped and that record is still open. */
    List<Boolean> skipped(String entity, List<Map<String, Object>> keys);

    /** The ids of the open records of skipped duplicates of these keys, in any order. */
    default List<Long> skippedRecords(String entity, List<Map<String, Object>> keys) {
        return keys.stream()
                .flatMap(key -> exceptions(
                        new Filter(entity, ExceptionRecord.Resolution.SKIPPED, key), Long.MAX_VALUE, Integer.MAX_VALUE)
                        .stream())
                .map(ExceptionRecord::id)
                .toList();
    }

    /**
     * For each key in turn, whether the target's row was chosen over the source's, so that a reload leaves it alone. It
     * was if the key's newest record of a duplicate or a stale row is SKIPPED, UNDONE, or DISMISSED after SKIPPED.
     */
    default List<Boolean> kept(String entity, List<Map<String, Object>> keys) {
        return skipped(entity, keys);
    }

    /**
     * Removes records older than a time, but never that of a stop, a closed one that makes its key {@linkplain #kept
     * kept}, or an open skipped duplicate of these entities.
     */
    void expireExceptions(Instant before, Set<String> protectedEntities);

    void publish(List<Notification> notifications);

    /** The newest {@code limit} notifications, newest first. */
    List<Notification> notifications(int limit);

    /** Removes the notifications whose id is below this. */
    void expireNotifications(long before);

    /** Adds an entry to the end of a named journal. Ids rise, and are the caller's. */
    void appendJournal(String journal, long id, byte[] entry);

    /** A journal's entries, in the order of their ids. */
    List<byte[]> journal(String journal);

    void clearJournal(String journal);

    /** Removes all that is stored for this pipeline, and the state's tables if no other pipeline uses them. Commits. */
    void remove();
}
