package io.bactrian.internal.pipeline.write;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.ChangeReceiver;
import io.bactrian.internal.apply.OutcomeCounts;
import io.bactrian.internal.apply.Replay;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.pipeline.entity.Admission;
import io.bactrian.internal.pipeline.entity.CommittedState;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.entity.RuleCache;
import io.bactrian.internal.pipeline.entity.StoredBehaviours;
import io.bactrian.internal.pipeline.lanes.Lanes;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.internal.pipeline.lease.SharedLeaseState;
import io.bactrian.internal.source.Alteration;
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
final class CommitAttempt {
    private static final Logger LOG = LoggerFactory.getLogger(CommitAttempt.class);
    private static final int RETRIES = 3;
    private static final Duration DESCRIPTION_AGE = Duration.ofSeconds(10);

    private final LeasedState leased;
    private final SchemaCheck schemaCheck;
    private final BatchOrigin origin;
    private final Lanes.Cycle cycle;
    private final Map<String, StopException> stops = new LinkedHashMap<>();

    /** Whether deferred constraints are checked after each source transaction, to find the one that breaks them. */
    private boolean checksEach;

    CommitAttempt(LeasedState leased, SchemaCheck schemaCheck, BatchOrigin origin, Lanes.Cycle cycle) {
        this.leased = leased;
        this.schemaCheck = schemaCheck;
        this.origin = origin;
        this.cycle = cycle;
    }

    void run() {
        int outages = 0;
        leased.hints.forgetAttempts();
        StoredBehaviours.teach(
                leased.bindings, leased.context.committed().entities.values());
        leased.bindings.refreshOne(origin.changes().shapes().keySet(), DESCRIPTION_AGE);
        while (true) {
            try {
                Replay.run(leased.session::rollback, this::attempt);
                return;
            } catch (StopException stop) {
                leased.session.rollback();
                leased.hints.forgetAttempts();
                stopped(stop);
            } catch (SharedLeaseState.StaleException stale) {
                // What this write ran into may have been another process's copy of the same changes.
                leased.session.rollback();
                leased.hints.forgetAttempts();
                stops.clear();
            } catch (RefusalException refusal) {
                leased.session.rollback();
                if (checksEach) {
                    throw refusal;
                }
                leased.hints.forgetAttempts();
                checksEach = true;
            } catch (OutageException outage) {
                retryInPlace(outage, ++outages);
            }
        }
    }

    /** The table may have been altered since it was described. If so, the stop may be wrong, and the write is tried again. */
    private void stopped(StopException stop) {
        if (stop.isProvisional() && !checksEach) {
            checksEach = true;
            return;
        }
        schemaCheck.forget(stop.shape());
        if (stop.record().isEmpty() || !leased.bindings.refresh(stop.shape())) {
            stops.put(stop.shape().entity(), schemaCheck.withStatements(stop));
        }
    }

    /** A deadlock leaves the session usable, and is not worth reading the source again. */
    private void retryInPlace(OutageException outage, int count) {
        if (outage instanceof CommitUnknownException
                || count > RETRIES
                || cycle.prepared()
                || !leased.context.running().getAsBoolean()) {
            throw outage;
        }
        try {
            leased.session.rollback();
            if (!leased.store.renew(leased.lease.epoch())) {
                throw outage;
            }
            leased.session.rollback();
        } catch (OutageException stillOut) {
            throw outage;
        }
        LOG.warn(
                "[{}] The target gave up a write, which is tried again: {}",
                leased.context.name(),
                outage.getMessage());
    }

    private PendingState attempt() {
        PendingState pending = leased.pending();
        Admission admission = new Admission(leased.bindings, pending, stops);
        origin.begin(pending, admission);
        admission.decide(cycle.remaining(origin.changes()));
        leased.context
                .committed()
                .entities
                .keySet()
                .forEach(name -> StoredBehaviours.note(leased.bindings, pending, name));
        schemaCheck.prepare(pending, admission, origin.changes());
        checkTriggers(pending, admission);
        cycle.run(origin.changes(), pending, admission);

        ToleratedOrphans orphans = new ToleratedOrphans(leased, pending);
        OutcomeCounts tally = apply(pending, admission, orphans);
        pending.count(tally);
        pending.warn(tally);
        List<ExceptionRecord> causes = admission.records();
        if (!causes.isEmpty()) {
            leased.store.record(causes);
        }
        leased.settle(pending);
        origin.finish(pending, admission);
        schemaCheck.note(pending);
        orphans.check();
        cycle.finish(pending, origin.changes());
        doubtRevivedRows(pending);
        leased.commit(pending);
        cycle.committed();
        leased.context.warnOfLoader(leased.hints);
        return pending;
    }

    private void doubtRevivedRows(PendingState pending) {
        CommittedState committed = leased.context.committed();
        for (String entity : origin.changes().copied()) {
            Binding binding = committed.bindings.get(entity);
            if (binding != null) {
                ReactionCheck.doubtRevivedRows(pending, committed.entity(entity), binding);
            }
        }
    }

    private void checkTriggers(PendingState pending, Admission admission) {
        if (leased.session.sink().isEmpty()) {
            origin.changes().shapes().forEach((shape, sequence) -> {
                if (Unreadable.tellsColumns(shape) && admission.passes(shape.entity(), sequence)) {
                    leased.bindings
                            .find(shape)
                            .ifPresent(binding -> ReactionCheck.enforce(
                                    leased.context.target().name(), pending, binding, sequence));
                }
            });
        }
    }

    private OutcomeCounts apply(PendingState pending, Admission admission, ToleratedOrphans orphans) {
        PipelineContext context = leased.context;
        ChangeReceiver applier = leased.recipient();
        if (applier instanceof Applier rows) {
            rows.tolerate(orphans);
        }
        boolean defers = leased.bindings.anyDeferrable(origin.changes().shapes().keySet())
                && pending.edited.values().stream().noneMatch(CommitAttempt::discards);
        if (defers) {
            leased.session.defer();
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
            RuleCache rules = new RuleCache(pending, context.options(), piece);
            for (Change change : piece.changes()) {
                if (!admission.passes(change.entity(), sequence)) {
                    diverted.add(change);
                } else if (Unreadable.is(change.shape())) {
                    applier.flush();
                    UnreadableMessages.meet(change, sequence, rules.of(change.entity()), pending, leased.store);
                } else if (!Alteration.is(change.shape())
                        && (!change.shape().columns().isEmpty() || hasTable(change.shape()))) {
                    applier.add(change, sequence, rules.of(change.entity()));
                    unchecked.putIfAbsent(change.entity(), change.shape());
                }
            }
            if (!diverted.isEmpty()) {
                Piece left = new Piece(sequence, piece.transaction(), diverted);
                origin.divert(pending, left);
                orphans.diverted(left);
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
        if (leased.bindings.table(shape).isEmpty()) {
            leased.bindings.refresh(shape);
        }
        return leased.session.sink().isPresent() || leased.bindings.table(shape).isPresent();
    }

    /** A row can only be discarded if the target refuses it at once. */
    private static boolean discards(Entity entity) {
        return entity.once == Rules.Once.DISCARD && entity.backlog > 0 && entity.backlogFrom == entity.onceFor;
    }

    private void check(ChangeReceiver applier, Map<String, Shape> entities, long sequence) {
        applier.flush();
        if (entities.isEmpty()) {
            return;
        }
        try {
            leased.session.checkDeferred();
        } catch (RefusalException refusal) {
            Shape culprit = entities.values().stream()
                    .max(Comparator.comparing(
                            shape -> suspicion(leased.bindings.get(shape).table(), refusal)))
                    .orElseThrow();
            throw new StopException(
                    culprit,
                    sequence,
                    "Cannot write " + culprit.entity() + " on \""
                            + leased.context.target().name() + "\": a deferred constraint refused the transaction ("
                            + refusal.getMessage() + ").",
                    "Mend the cause and resume, or resume once with DISCARD.",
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
