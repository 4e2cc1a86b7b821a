package io.bactrian.internal.pipeline.lease;

import io.bactrian.internal.pipeline.entity.Board;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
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
 * starts over; otherwise what the others have counted and added to the backlog is merged into its draft. So the
 * processes work in parallel, and the state is as if they had taken turns.
 */
public final class Peers {
    /** Counts the commits, so that the entities need not be read while nobody else writes. */
    static final String TURN = "turn";

    private static final int NEWS = 100;

    /** The state has changed under a draft. It has been read anew, and the caller rolls back and starts over. */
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

    private final Tenure tenure;
    private final Board board;
    private final StateStore store;
    private String newsTurn = "";

    Peers(Tenure tenure) {
        this.tenure = tenure;
        this.board = tenure.context.board();
        this.store = tenure.store;
    }

    /** Reads what the others have done, between two writes. */
    void refresh() {
        Map<String, String> stored = stored();
        if (!turn(stored).equals(turn(tenure.checkpoint()))) {
            adopt(stored, read());
        }
        if (!turn(stored).equals(newsTurn)) {
            newsTurn = turn(stored);
            store.notifications(NEWS).forEach(tenure.context.notifier()::remember);
        }
        tenure.session.rollback();
    }

    /**
     * Locks the state until the transaction ends, and brings a draft up to date with it.
     *
     * @throws StaleException if the draft rests on what is no longer so
     */
    void settle(Draft draft) {
        if (!store.renew(tenure.lease.epoch())) {
            throw Lease.superseded();
        }
        Map<String, String> known = tenure.checkpoint();
        Map<String, String> stored = stored();
        if (!turn(stored).equals(turn(known))) {
            Map<String, Entity> entities = read();
            Map<String, String> own = new LinkedHashMap<>(draft.checkpoint);
            own.entrySet().removeAll(known.entrySet());
            boolean holds = own.keySet().stream().allMatch(name -> Objects.equals(known.get(name), stored.get(name)))
                    && entities.values().stream().allMatch(entity -> agrees(entity, draft));
            if (holds) {
                draft.edited.forEach((name, edited) -> Optional.ofNullable(entities.get(name))
                        .ifPresent(now -> merge(edited, board.entity(name), now)));
                draft.checkpoint.putAll(stored);
                draft.checkpoint.putAll(own);
            }
            adopt(stored, entities);
            if (!holds) {
                throw new StaleException();
            }
        }
        draft.checkpoint.put(TURN, Long.toString(Long.parseLong(turn(stored)) + 1));
    }

    private boolean agrees(Entity now, Draft draft) {
        Entity known = board.entities.get(now.name());
        return known != null
                && known.state == now.state
                && Objects.equals(known.error, now.error)
                && Objects.equals(known.heldFor, now.heldFor)
                && (known.backlog == 0) == (now.backlog == 0)
                && (known.backlogFrom == now.backlogFrom || !draft.edited.containsKey(now.name()))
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
        edited.hadTable |= now.hadTable;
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
        tenure.adopt(checkpoint);
        board.entities.putAll(entities);
        entities.values().forEach(entity -> tenure.bindings.introduce(entity.shape));
    }

    private static String turn(Map<String, String> checkpoint) {
        return checkpoint.getOrDefault(TURN, "0");
    }
}
