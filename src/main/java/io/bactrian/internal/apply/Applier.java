package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.Transaction;
import io.bactrian.internal.Ids;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.mapping.Image;
import io.bactrian.internal.mapping.KeyEnd;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies changes within one transaction of the target, with the result of applying them one at a time.
 *
 * <p>It first writes a chunk on the assumption that the target is as the changes expect. If the target says otherwise,
 * it takes that back, looks all the keys up, and lets the strategies decide: conflicts cost a few statements however
 * many there are. What is still refused is halved until one step is left, since only then is an error about that step.
 */
public final class Applier implements ChangeReceiver {
    private static final long CHUNK_BYTES = 12 << 20;

    /** How often one step is looked up again while another writer keeps changing its row's version. */
    private static final int RACES = 50;

    /** How much an attempt takes on trust. */
    private enum Mode {
        ASSUME,
        LOOK_UP,
        /** A keyless row is now known to be missing. */
        ROW_MISSING,
        /** The row exists, and a trigger may swallow the write. */
        UNCHECKED
    }

    private record Attempt(long chunk, int from, int to, Mode mode, int round) {}

    private final String target;
    private final Session session;
    private final Bindings bindings;
    private final Records records;
    private final Hints hints;
    private final int chunkSize;
    private final Steps steps;
    private final CascadeGuard guard;
    private final DeferredChecks checks;
    private final StatementWriter writer;
    private final OutcomeCounts tally = new OutcomeCounts();
    private final InsertRun run = new InsertRun();
    private final List<Step> chunk = new ArrayList<>();
    private final Set<String> contested = new HashSet<>();
    private final Map<RowWrite.Form, String> statements = new HashMap<>();
    private final IdentityHashMap<UniqueIndex, String> duplicateErrors = new IdentityHashMap<>();
    private LongSummaryStatistics unchecked = new LongSummaryStatistics();
    private long weight;
    private long chunks;
    private boolean releasedUnforeseen;

    /** Each shape's table must fit it already. {@code target} is the name that messages use. */
    public Applier(String target, Session session, Bindings bindings, Records records, Hints hints, int chunkSize) {
        this.target = target;
        this.session = session;
        this.bindings = bindings;
        this.records = records;
        this.hints = hints;
        this.chunkSize = chunkSize;
        this.steps = new Steps(bindings, hints);
        this.guard = new CascadeGuard(session.reactions());
        this.checks = new DeferredChecks(session.reactions());
        this.writer = new StatementWriter(session, guard, new MergedUpdates(session, chunkSize));
    }

    /** Lets some orphans pass. */
    public void tolerate(Tolerance tolerance) {
        checks.tolerate(tolerance);
    }

    @Override
    public void add(Change change, long sequence, Rules rules) {
        List<String> origins = change.transaction().origins();
        if (!origins.isEmpty()
                && bindings.get(change.shape()).direction().returns(origins)
                && session.marks().isRead()) {
            return;
        }
        boolean truncating = change.operation() == Operation.TRUNCATE;
        if (!truncating && (run.size() + chunk.size() >= chunkSize || weight > CHUNK_BYTES)) {
            writeChunk();
            checks.condense();
        }
        unchecked.accept(sequence);
        weight += Piece.weight(change);
        if (chunk.isEmpty() && joinsRun(change, sequence, rules)) {
            return;
        }
        run.dissolve(steps, chunk);
        chunk.add(steps.next(change, sequence, rules));
        if (truncating) {
            truncateChildrenFirst(sequence);
        }
    }

    private boolean joinsRun(Change change, long sequence, Rules rules) {
        Binding binding = bindings.get(change.shape());
        return session.savepoints()
                && steps.isFresh(sequence)
                && !mustLookUp(binding, rules)
                && run.add(binding, change, sequence, rules);
    }

    /** One TRUNCATE of several tables reaches us as several changes, in any order. */
    private void truncateChildrenFirst(long sequence) {
        int from = chunk.size();
        while (from > 0
                && chunk.get(from - 1).sequence() == sequence
                && chunk.get(from - 1).change().operation() == Operation.TRUNCATE) {
            from--;
        }
        List<Step> truncates = chunk.subList(from, chunk.size());
        Collections.reverse(truncates);
        List<Step> ordered = bindings.relations()
                .parentsFirst(truncates, step -> step.table().id());
        Collections.reverse(ordered);
        Collections.copy(truncates, ordered);
    }

    @Override
    public void flush() {
        writeChunk();
        List<Violation> violations = new ArrayList<>(checks.conclude());
        violations.addAll(guard.conclude());
        boolean several = unchecked.getMin() < unchecked.getMax();
        unchecked = new LongSummaryStatistics();
        if (violations.isEmpty()) {
            return;
        }
        Violation stop = violations.stream()
                .filter(violation ->
                        !violation.certain() || !violation.step().rules().discard())
                .min(Comparator.comparingLong(violation -> violation.step().number()))
                .orElse(null);
        if (stop != null) {
            StepOutcome outcome = StepOutcome.error(stop.step(), null, stop.error());
            throw outcome.stop(target, record(outcome, Instant.now())).provisional(several);
        }
        violations.forEach(violation -> hints.refused.put(violation.step().number(), violation.error()));
        hints.failed.clear();
        throw new ReplayException();
    }

    private void writeChunk() {
        if (run.size() > 0) {
            writeRun();
        } else if (chunk.isEmpty()) {
            return;
        } else if (!assumes() || attempt(0, chunk.size(), Mode.ASSUME, 0) != null) {
            settle(0, chunk.size());
        }
        chunk.forEach(step -> hints.contested.remove(step.entity()));
        hints.contested.addAll(contested);
        contested.clear();
        chunk.clear();
        weight = 0;
        chunks++;
        checks.narrow();
    }

    private boolean assumes() {
        return chunk.stream()
                .anyMatch(step -> !mustLookUp(step) && !step.binding().key().isEmpty());
    }

    /** It stands for the attempt that assumes. If the target refuses it, the inserts become steps after all. */
    private void writeRun() {
        session.savepoint();
        try {
            writer.write(run, run.size() > 1 && hints.loaderFailure == null);
        } catch (RefusalException | LoaderException e) {
            if (e instanceof LoaderException) {
                hints.loaderFailure = String.valueOf(e.getMessage());
            }
            takeBack();
            run.dissolve(steps, chunk);
            settle(0, chunk.size());
            return;
        }
        run.byForm().forEach((form, inserts) -> {
            String entity = form.binding().shape().entity();
            steps.pass(entity, inserts.size());
            tally.count(entity, Count.INSERTED, inserts.size());
        });
        run.clear();
    }

    @Override
    public OutcomeCounts tally() {
        return tally;
    }

    /** Whether an insert overwrote a row whose unique values, which the change does not name, may now be free. */
    public boolean releasedUnforeseen() {
        return releasedUnforeseen;
    }

    private void settle(int from, int to) {
        Failure failure = attempt(from, to, Mode.LOOK_UP, 0);
        if (failure != null && to - from > 1) {
            settle(from, (from + to) / 2);
            settle((from + to) / 2, to);
        } else if (failure != null) {
            settleOne(from, failure);
        }
    }

    private void settleOne(int at, Failure first) {
        Step step = chunk.get(at);
        Failure failure = first;
        if (failure instanceof Failure.Missed && step.binding().key().isEmpty()) {
            failure = attempt(at, at + 1, Mode.ROW_MISSING, 0);
        } else if (failure instanceof Failure.Missed
                || (failure instanceof Failure.Refused refused
                        && refused.refusal().isDuplicate())) {
            // Somebody else may have written the row between the look-up and the write.
            failure = attempt(at, at + 1, Mode.LOOK_UP, 1);
        }
        for (int round = 2;
                failure instanceof Failure.Missed && step.binding().version() >= 0 && round < RACES;
                round++) {
            failure = attempt(at, at + 1, Mode.LOOK_UP, round);
        }
        if (failure instanceof Failure.Missed && step.table().triggers()) {
            failure = attempt(at, at + 1, Mode.UNCHECKED, 0);
        }
        if (failure == null) {
            return;
        }
        StepOutcome outcome = new Diagnosis(session).of(step, failure);
        if (outcome.stops() && !step.rules().discard()) {
            throw outcome.stop(target, record(outcome, Instant.now()));
        }
        keep(List.of(outcome.stops() ? outcome.discarded() : outcome));
    }

    /** Plans and writes some steps, wholly or not at all. Returns why not. */
    private @Nullable Failure attempt(int from, int to, Mode mode, int round) {
        Attempt attempt = new Attempt(chunks, from, to, mode, round);
        Failure failure = hints.failed.get(attempt);
        if (failure != null) {
            return failure;
        }
        if (session.savepoints()) {
            session.savepoint();
        }
        Plan plan = null;
        try {
            plan = plan(chunk.subList(from, to), mode);
            writer.write(plan, mode != Mode.UNCHECKED, to - from > 1 && hints.loaderFailure == null);
        } catch (Failure.Signal signal) {
            guard.end(false);
            if (plan != null || signal.failure instanceof Failure.Refused) {
                hints.failed.put(attempt, signal.failure);
                takeBack();
                hints.failed.remove(attempt);
            }
            return signal.failure;
        } catch (LoaderException e) {
            guard.end(false);
            hints.loaderFailure = String.valueOf(e.getMessage());
            takeBack();
            return attempt(from, to, mode, round);
        }
        guard.end(true);
        plan.ops().forEach(checks::note);
        contested.addAll(plan.contested());
        releasedUnforeseen |= plan.releasesUnforeseen;
        keep(plan.conclude(tally));
        return null;
    }

    private void takeBack() {
        if (!session.savepoints()) {
            throw new ReplayException();
        }
        session.rollbackToSavepoint();
    }

    private Plan plan(List<Step> range, Mode mode) {
        Map<Binding, List<Step>> byBinding = new LinkedHashMap<>();
        Set<String> tables = new HashSet<>();
        range.stream()
                .filter(step -> mode != Mode.ASSUME || mustLookUp(step))
                .forEach(step -> tables.add(step.table().id()));
        range.stream()
                .filter(step -> tables.contains(step.table().id()))
                .forEach(step -> byBinding
                        .computeIfAbsent(step.binding(), unused -> new ArrayList<>())
                        .add(step));
        LookedUpRows lookedUp = new LookedUpRows(session);
        try {
            byBinding.forEach((binding, own) -> lookedUp.add(binding, own, range.size() == 1, records));
        } catch (RefusalException refusal) {
            throw new Failure.Signal(new Failure.Refused(null, refusal));
        }
        return new Planner(lookedUp, new RowComparison(session), mode != Mode.ROW_MISSING).plan(range);
    }

    /** Whether a write's success would not prove the assumptions behind it, or they are likely to be wrong. */
    private boolean mustLookUp(Step step) {
        Binding binding = step.binding();
        // Knowing the old values of unique columns lets updates that keep them share a statement.
        boolean needsOldValues = step.before() != null
                && (!binding.constraints().uniques().isEmpty()
                        || binding.version() >= 0
                        || (step.suspended() && hidesReferences(step)));
        return needsOldValues || mustLookUp(binding, step.rules());
    }

    private boolean mustLookUp(Binding binding, Rules rules) {
        UniqueIndex key = binding.constraints().keyIndex();
        return !binding.key().exact()
                || (key != null && key.deferrable())
                || NetChanges.applies(binding)
                || binding.options().protectSkipped()
                || rules.sparesSkipped()
                || !session.transactional()
                || hints.contested.contains(binding.shape().entity());
    }

    /** Whether the key alone does not tell which references a step makes or takes away. */
    private static boolean hidesReferences(Step step) {
        Binding binding = step.binding();
        Predicate<KeyEnd> hidden = end -> !end.columns().within(binding.key());
        return binding.constraints().referrers().stream().anyMatch(hidden)
                || (step.after() != null
                        && binding.constraints().references().stream().anyMatch(hidden));
    }

    private void keep(List<StepOutcome> outcomes) {
        if (!outcomes.isEmpty()) {
            Instant now = Instant.now();
            List<ExceptionRecord> kept = new ArrayList<>(outcomes.size());
            for (StepOutcome outcome : outcomes) {
                kept.add(record(outcome, now));
            }
            records.add(kept);
            outcomes.forEach(tally::note);
            tally.approximate = session.mayMeetOwnRows();
        }
    }

    private ExceptionRecord record(StepOutcome outcome, Instant now) {
        Step step = outcome.step();
        Table table = step.table();
        RowWrite op = outcome.op();
        Transaction transaction = step.change().transaction();
        Image incoming = step.change().after() == null ? null : step.after();
        return new ExceptionRecord(
                Ids.next(),
                step.entity(),
                now,
                outcome.kind(),
                outcome.resolution(),
                step.key(),
                incoming == null ? null : incoming.toMap(table),
                outcome.existing() == null ? null : outcome.existing().toMap(table),
                op == null
                        ? ""
                        : statements.computeIfAbsent(
                                op.form(), unused -> session.statement(RowWrite.batch(List.of(op), true))),
                outcome.error() != null
                        ? outcome.error()
                        : duplicateErrors.computeIfAbsent(
                                requireNonNull(outcome.index()), index -> session.duplicateError(table, index)),
                transaction.id(),
                transaction.position());
    }
}
