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
import io.bactrian.internal.options.EntityOptions.ApplyMode;
import io.bactrian.internal.order.Scheduler;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** The resource that stands for whatever triggers touch. */
    private static final Object TRIGGERS = new Object();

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
    private final OutcomeCounts tally = new OutcomeCounts();
    private final List<Step> chunk = new ArrayList<>();
    private final Set<String> contested = new HashSet<>();
    private final Map<RowWrite.Form, String> statements = new HashMap<>();
    private final IdentityHashMap<UniqueIndex, String> duplicateErrors = new IdentityHashMap<>();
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
        this.steps = new Steps(bindings);
    }

    @Override
    public void add(Change change, long sequence, Rules rules) {
        boolean truncating = change.operation() == Operation.TRUNCATE;
        if (!truncating && (chunk.size() >= chunkSize || weight > CHUNK_BYTES)) {
            flush();
        }
        chunk.add(steps.next(change, sequence, rules));
        weight += Piece.weight(change);
        if (truncating) {
            truncateChildrenFirst(sequence);
        }
    }

    /** One TRUNCATE of several tables reaches us as several changes, in any order. */
    private void truncateChildrenFirst(long sequence) {
        int from = chunk.size();
        while (from > 0
                && chunk.get(from - 1).sequence() == sequence
                && chunk.get(from - 1).change().operation() == Operation.TRUNCATE) {
            from--;
        }
        List<Step> run = chunk.subList(from, chunk.size());
        Collections.reverse(run);
        List<Step> ordered =
                bindings.relations().parentsFirst(run, step -> step.table().id());
        Collections.reverse(ordered);
        Collections.copy(run, ordered);
    }

    @Override
    public void flush() {
        if (chunk.isEmpty()) {
            return;
        }
        boolean assumes = chunk.stream()
                .anyMatch(step -> !mustLookUp(step) && !step.binding().key().isEmpty());
        if (!assumes || attempt(0, chunk.size(), Mode.ASSUME, 0) != null) {
            settle(0, chunk.size());
        }
        chunk.forEach(step -> hints.contested.remove(step.entity()));
        hints.contested.addAll(contested);
        contested.clear();
        chunk.clear();
        weight = 0;
        chunks++;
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
        if (failure instanceof Failure.Missed && step.table().triggers()) {
            failure = attempt(at, at + 1, Mode.UNCHECKED, 0);
        }
        if (failure == null) {
            return;
        }
        StepOutcome verdict = new Diagnosis(session).of(step, failure);
        if (verdict.stops() && !step.rules().discard()) {
            throw verdict.stop(target, record(verdict, Instant.now()));
        }
        keep(List.of(verdict.stops() ? verdict.discarded() : verdict));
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
        Planner planner;
        try {
            planner = plan(chunk.subList(from, to), mode);
            write(planner.ops(), mode != Mode.UNCHECKED, to - from > 1);
        } catch (Failure.Signal signal) {
            if (signal.failure instanceof Failure.Missed || signal.failure instanceof Failure.Refused) {
                hints.failed.put(attempt, signal.failure);
                takeBack();
                hints.failed.remove(attempt);
            }
            return signal.failure;
        } catch (LoaderException e) {
            hints.loaderFailure = String.valueOf(e.getMessage());
            takeBack();
            return attempt(from, to, mode, round);
        }
        planner.countInto(tally);
        contested.addAll(planner.contested());
        releasedUnforeseen |= planner.releasesUnforeseen();
        keep(planner.verdicts());
        return null;
    }

    private void takeBack() {
        if (!session.savepoints()) {
            throw new ReplayException();
        }
        session.rollbackToSavepoint();
    }

    private Planner plan(List<Step> range, Mode mode) {
        Map<Binding, List<Step>> toSurvey = new LinkedHashMap<>();
        Set<String> tables = new HashSet<>();
        range.stream()
                .filter(step -> mode != Mode.ASSUME || mustLookUp(step))
                .forEach(step -> tables.add(step.table().id()));
        range.stream()
                .filter(step -> tables.contains(step.table().id()))
                .forEach(step -> toSurvey.computeIfAbsent(step.binding(), unused -> new ArrayList<>())
                        .add(step));
        LookedUpRows lookedUp = new LookedUpRows(session);
        try {
            toSurvey.forEach((binding, own) -> lookedUp.add(binding, own, range.size() == 1, records));
        } catch (RefusalException refusal) {
            throw new Failure.Signal(new Failure.Refused(null, refusal));
        }
        Planner planner = new Planner(lookedUp, mode != Mode.ROW_MISSING);
        range.forEach(planner::plan);
        return planner;
    }

    /** Whether a write's success would not prove the assumptions behind it, or they are likely to be wrong. */
    private boolean mustLookUp(Step step) {
        Binding binding = step.binding();
        UniqueIndex key = binding.constraints().keyIndex();
        // Knowing the old values of unique columns lets updates that keep them share a statement.
        boolean needsOldValues =
                step.before() != null && !binding.constraints().uniques().isEmpty();
        return needsOldValues
                || !binding.key().exact()
                || (key != null && key.deferrable())
                || NetChanges.applies(binding)
                || binding.options().protectSkipped()
                || !session.transactional()
                || hints.contested.contains(step.entity());
    }

    private void write(List<RowWrite> ops, boolean checked, boolean mayLoad) {
        Scheduler<RowWrite.Form, RowWrite> scheduler = new Scheduler<>();
        for (RowWrite op : NetChanges.of(ops)) {
            scheduler.add(op.form(), keepsOrder(op.form()), op, footprint -> {
                op.binding().constraints().touch(footprint, op.before(), op.after());
                if (op.binding().table().triggers()) {
                    footprint.claim(TRIGGERS);
                }
            });
        }
        for (Scheduler.Group<RowWrite.Form, RowWrite> group : scheduler.groups()) {
            RowWrite first = group.items().get(0);
            boolean inserts = group.kind().operation() == Operation.INSERT;
            RowBatch batch = RowWrite.batch(group.items(), !inserts && (group.ordered() || keepsOrder(group.kind())));
            boolean loads = mayLoad
                    && !batch.ordered()
                    && first.binding().options().applyMode() == ApplyMode.BULK
                    && hints.loaderFailure == null;
            try {
                if (!(loads ? session.load(batch) : session.write(batch))
                        && checked
                        && group.kind().mustMatch()) {
                    throw new Failure.Signal(new Failure.Missed(first));
                }
            } catch (RefusalException refusal) {
                throw new Failure.Signal(new Failure.Refused(first, refusal));
            }
        }
    }

    private static boolean keepsOrder(RowWrite.Form form) {
        return form.operation() == Operation.INSERT || form.match() != RowBatch.Match.KEY;
    }

    private void keep(List<StepOutcome> verdicts) {
        if (!verdicts.isEmpty()) {
            Instant now = Instant.now();
            List<ExceptionRecord> kept = new ArrayList<>(verdicts.size());
            for (StepOutcome verdict : verdicts) {
                kept.add(record(verdict, now));
            }
            records.add(kept);
            verdicts.forEach(tally::note);
            tally.approximate = session.mayMeetOwnRows();
        }
    }

    private ExceptionRecord record(StepOutcome verdict, Instant now) {
        Step step = verdict.step();
        Table table = step.table();
        RowWrite op = verdict.op();
        Transaction transaction = step.change().transaction();
        Image incoming = step.change().after() == null ? null : step.after();
        return new ExceptionRecord(
                Ids.next(),
                step.entity(),
                now,
                verdict.kind(),
                verdict.resolution(),
                step.key(),
                incoming == null ? null : incoming.toMap(table),
                verdict.existing() == null ? null : verdict.existing().toMap(table),
                op == null
                        ? ""
                        : statements.computeIfAbsent(
                                op.form(), unused -> session.statement(RowWrite.batch(List.of(op), true))),
                verdict.error() != null
                        ? verdict.error()
                        : duplicateErrors.computeIfAbsent(
                                requireNonNull(verdict.index()), index -> session.duplicateError(table, index)),
                transaction.id(),
                transaction.position());
    }
}
