package io.bactrian.internal.pipeline.lease;

import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.StateStore;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Lets several processes write for one pipeline at once. Each writes its rows on what it last knew of the state, and
 * only then locks the pipeline's record. If another has since changed something that the write relied on, the write
 * starts over; otherwise what the others have counted and added to the backlog is merged into its pending state. So the
 * processes work in parallel, and the state is as if they had taken turns.
 */
public final class SharedLeaseState {
    /** Counts the commits, so that the entities need not be read while nobody else writes. */
    static final String TURN = "turn";

    private static final int NEWS = 100;

    /** The state has changed under a write. It has been read anew, and the caller rolls back and starts over. */
    public static final class StaleException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        StaleException() {
            super(null, null, false, false);
        }
    }

    /** Another process has written what this one was about to. The caller rolls back, and lets it be. */
    public static final class OvertakenException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public OvertakenException() {
            super(null, null, false, false);
        }
    }

    private final LeasedState leased;
    private final CommittedState committed;
    private final StateStore store;
    private String newsTurn = "";

    SharedLeaseState(LeasedState leased) {
        this.leased = leased;
        this.committed = leased.context.committed();
        this.store = leased.store;
    }

    /** Reads what the others have done, between two writes. */
    void refresh() {
        Map<String, String> stored = stored();
        if (!turn(stored).equals(turn(leased.checkpoint()))) {
            adopt(stored, read());
        }
        if (!turn(stored).equals(newsTurn)) {
            newsTurn = turn(stored);
            store.notifications(NEWS).forEach(leased.context.notifier()::remember);
        }
        leased.session.rollback();
    }

    /**
     * Locks the state until the transaction ends, and brings a pending state up to date with it.
     *
     * @throws StaleException if that rests on what is no longer so
     */
    void settle(PendingState pending) {
        if (!store.renew(leased.lease.epoch())) {
            throw Lease.superseded();
        }
        Map<String, String> known = leased.checkpoint();
        Map<String, String> stored = stored();
        if (!turn(stored).equals(turn(known))) {
            Map<String, Entity> entities = read();
            Map<String, String> own = new LinkedHashMap<>(pending.checkpoint);
            own.entrySet().removeAll(known.entrySet());
            boolean holds = own.keySet().stream().allMatch(name -> Objects.equals(known.get(name), stored.get(name)))
                    && entities.values().stream().allMatch(entity -> agrees(entity, pending));
            if (holds) {
                pending.edited.forEach((name, edited) -> Optional.ofNullable(entities.get(name))
                        .ifPresent(now -> merge(edited, committed.entity(name), now)));
                pending.checkpoint.putAll(stored);
                pending.checkpoint.putAll(own);
            }
            adopt(stored, entities);
            if (!holds) {
                throw new StaleException();
            }
        }
        pending.checkpoint.put(TURN, Long.toString(Long.parseLong(turn(stored)) + 1));
    }

    private boolean agrees(Entity now, PendingState pending) {
        Entity known = committed.entities.get(now.name());
        return known != null
                && known.state == now.state
                && Objects.equals(known.error, now.error)
                && Objects.equals(known.heldFor, now.heldFor)
                && (known.backlog == 0) == (now.backlog == 0)
                && (known.backlogFrom == now.backlogFrom || !pending.edited.containsKey(now.name()))
                && known.blockingRecord == now.blockingRecord
                && known.facts.equals(now.facts)
                && known.once == now.once
                && known.onceFor == now.onceFor
                && known.strategy == now.strategy;
    }

    private static void merge(Entity edited, Entity known, Entity now) {
        for (int i = 0; i < edited.counts.length; i++) {
            edited.counts[i] += now.counts[i] - known.counts[i];
        }
        edited.backlog += now.backlog - known.backlog;
        edited.backlogBytes += now.backlogBytes - known.backlogBytes;
        edited.nulledDates += now.nulledDates - known.nulledDates;
        edited.hadTable |= now.hadTable;
        if (now.doubtedAt > edited.doubtedAt) {
            edited.doubt = now.doubt;
            edited.doubtedAt = now.doubtedAt;
        }
        edited.shape = edited.shape.equals(known.shape) ? now.shape : edited.shape;
        edited.written = Objects.equals(edited.written, known.written) ? now.written : edited.written;
    }

    private Map<String, String> stored() {
        return store.pipeline().orElseThrow(Lease::superseded).checkpoint();
    }

    private Map<String, Entity> read() {
        List<EntityRecord> records = store.entities();
        Map<String, Entity> entities = new HashMap<>();
        records.forEach(record -> entities.put(record.name(), Entity.of(record)));
        return entities;
    }

    private void adopt(Map<String, String> checkpoint, Map<String, Entity> entities) {
        leased.adopt(checkpoint);
        committed.entities.putAll(entities);
        entities.values().forEach(entity -> leased.bindings.introduce(entity.shape));
    }

    private static String turn(Map<String, String> checkpoint) {
        return checkpoint.getOrDefault(TURN, "0");
    }
}
