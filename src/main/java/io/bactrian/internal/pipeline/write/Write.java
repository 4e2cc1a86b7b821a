package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.apply.Recipient;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.apply.Tally;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.Context;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.RuleCache;
import io.bactrian.internal.pipeline.lanes.Lanes;
import io.bactrian.internal.pipeline.lease.Peers;
import io.bactrian.internal.pipeline.lease.Tenure;
import io.bactrian.internal.source.Unreadable;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One commit on the target: rows, exception records, backlog and position together. When an entity turns out to stop,
 * it rolls everything back and starts over with that entity's changes diverted, so it needs no savepoint that outlives
 * a chunk.
 */
final class Write {
    private static final Logger LOG = LoggerFactory.getLogger(Write.class);
    private static final int RETRIES = 3;
    private static final Duration DESCRIPTION_AGE = Duration.ofSeconds(10);

    private final Tenure tenure;
    private final Fitter fitter;
    private final Origin origin;
    private final Lanes.Cycle cycle;
    private final Map<String, StopException> stops = new LinkedHashMap<>();

    /** Whether deferred constraints are checked after each source transaction, to find the one that breaks them. */
    private boolean checksEach;

    Write(Tenure tenure, Fitter fitter, Origin origin, Lanes.Cycle cycle) {
        this.tenure = tenure;
        this.fitter = fitter;
        this.origin = origin;
        this.cycle = cycle;
    }

    void run() {
        int outages = 0;
        tenure.hints.forgetAttempts();
        tenure.bindings.refreshOne(origin.changes().shapes().keySet(), DESCRIPTION_AGE);
        while (true) {
            try {
                attempt();
                return;
            } catch (StopException stop) {
                tenure.session.rollback();
                tenure.hints.forgetAttempts();
                stopped(stop);
            } catch (ReplayException replay) {
                tenure.session.rollback();
            } catch (Peers.StaleException stale) {
                // What this write ran into may have been another process's copy of the same changes.
                tenure.session.rollback();
                tenure.hints.forgetAttempts();
                stops.clear();
            } catch (RefusalException refusal) {
                tenure.session.rollback();
                if (checksEach) {
                    throw refusal;
                }
                tenure.hints.forgetAttempts();
                checksEach = true;
            } catch (OutageException outage) {
                retryInPlace(outage, ++outages);
            }
        }
    }

    /** The table may have been altered since it was described. If so, the verdict may be wrong, and is tried again. */
    private void stopped(StopException stop) {
        fitter.forget(stop.shape());
        if (stop.record().isEmpty() || !tenure.bindings.refresh(stop.shape())) {
            stops.put(stop.shape().entity(), stop);
        }
    }

    /** A deadlock leaves the session usable, and is not worth reading the source again. */
    private void retryInPlace(OutageException outage, int count) {
        if (outage instanceof CommitUnknownException
                || count > RETRIES
                || cycle.prepared()
                || !tenure.context.running().getAsBoolean()) {
            throw outage;
        }
        try {
            tenure.session.rollback();
            if (!tenure.store.renew(tenure.lease.epoch())) {
                throw outage;
            }
            tenure.session.rollback();
        } catch (OutageException stillOut) {
            throw outage;
        }
        LOG.warn(
                "[{}] The target gave up a write, which is tried again: {}",
                tenure.context.name(),
                outage.getMessage());
    }

    private void attempt() {
        Draft draft = tenure.draft();
        Admission admission = new Admission(tenure.bindings, draft, stops);
        origin.begin(draft, admission);
        admission.decide(cycle.remaining(origin.changes()));
        fitter.prepare(draft, admission, origin.changes());
        cycle.run(origin.changes(), draft, admission);

        Tally tally = apply(draft, admission);
        draft.count(tally);
        draft.warn(tally);
        List<ExceptionRecord> causes = admission.records();
        if (!causes.isEmpty()) {
            tenure.store.record(causes);
        }
        tenure.settle(draft);
        origin.finish(draft, admission);
        fitter.note(draft);
        cycle.finish(draft, origin.changes());
        tenure.commit(draft);
        cycle.committed();
        tenure.context.warnOfLoader(tenure.hints);
    }

    private Tally apply(Draft draft, Admission admission) {
        Context context = tenure.context;
        Recipient applier = tenure.recipient();
        boolean defers = tenure.bindings.anyDeferrable(origin.changes().shapes().keySet())
                && draft.edited.values().stream().noneMatch(Write::discards);
        if (defers) {
            tenure.session.defer();
        }
        Map<String, Shape> unchecked = new LinkedHashMap<>();
        long sequence = 0;
        for (Piece piece : cycle.remaining(origin.changes())) {
            context.checkRunning();
            if (checksEach && piece.sequence() != sequence) {
                check(applier, unchecked, sequence);
            }
            sequence = piece.sequence();
            List<Change> diverted = new ArrayList<>();
            RuleCache rules = new RuleCache(draft, context.options(), piece);
            for (Change change : piece.changes()) {
                if (!admission.passes(change.entity(), sequence)) {
                    diverted.add(change);
                } else if (Unreadable.is(change.shape())) {
                    applier.flush();
                    UnreadableMessages.meet(change, sequence, rules.of(change.entity()), draft, tenure.store);
                } else if (!change.shape().columns().isEmpty() || hasTable(change.shape())) {
                    applier.add(change, sequence, rules.of(change.entity()));
                    unchecked.putIfAbsent(change.entity(), change.shape());
                }
            }
            if (!diverted.isEmpty()) {
                origin.divert(draft, new Piece(sequence, piece.transaction(), diverted));
            }
        }
        if (checksEach) {
            check(applier, unchecked, sequence);
        }
        applier.flush();
        return applier.tally();
    }

    /** A truncate may tell no columns to make a table from. Where there is none, it has nothing to do. */
    private boolean hasTable(Shape shape) {
        if (tenure.bindings.table(shape).isEmpty()) {
            tenure.bindings.refresh(shape);
        }
        return tenure.session.sink().isPresent() || tenure.bindings.table(shape).isPresent();
    }

    /** A row can only be discarded if the target refuses it at once. */
    private static boolean discards(Entity entity) {
        return entity.once == Rules.Once.DISCARD && entity.backlog > 0 && entity.backlogFrom == entity.onceFor;
    }

    private void check(Recipient applier, Map<String, Shape> entities, long sequence) {
        applier.flush();
        if (entities.isEmpty()) {
            return;
        }
        try {
            tenure.session.checkDeferred();
        } catch (RefusalException refusal) {
            Shape culprit = entities.values().stream()
                    .max(Comparator.comparing(
                            shape -> suspicion(tenure.bindings.get(shape).table(), refusal)))
                    .orElseThrow();
            throw new StopException(
                    culprit,
                    sequence,
                    "Cannot write " + culprit.entity() + " on \""
                            + tenure.context.target().name() + "\": a deferred constraint refused the transaction ("
                            + refusal.getMessage() + "). Mend the cause and resume, or resume once with DISCARD.",
                    null);
        }
        entities.clear();
    }

    private static int suspicion(Table table, RefusalException refusal) {
        String named = refusal.table().orElse("");
        return table.id().equals(named)
                ? 3
                : table.foreignKeys().stream().anyMatch(link -> link.child().equals(named))
                        ? 2
                        : table.deferrable() ? 1 : 0;
    }
}
