package io.bactrian.internal.audit;

import io.bactrian.Change;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.audit.Difference.Reason;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.log.Spool;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Bindings;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.internal.pipeline.entity.Limits;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Session;
import java.util.List;
import java.util.Set;

/** Writes what mends unexplained differences, a piece at a time. */
public final class Repair {
    private static final int MOST_NOTES = 20;
    private static final Rules RULES = new Rules(
            InsertConflictStrategy.UPSERT,
            EntityOptions.UpdateMissing.INSERT,
            EntityOptions.DeleteMissing.IGNORE,
            true,
            false);

    /** How many unexplained differences were mended, and how many remain. */
    public record Outcome(long repaired, long left) {}

    private final String target;
    private final Session session;
    private final Bindings bindings;
    private final DifferenceReasons reasons;
    private final Set<String> notes;
    private final RepairedRows written;
    private long refusals;
    private long left;

    Repair(
            String target,
            Session session,
            Bindings bindings,
            DifferenceReasons reasons,
            Set<String> notes,
            RepairedRows written) {
        this.written = written;
        this.target = target;
        this.session = session;
        this.bindings = bindings;
        this.reasons = reasons;
        this.notes = notes;
    }

    /** The changes are of one shape, and are all deletes or none. */
    void write(List<Change> piece, boolean delete) {
        List<Change> mends = unexplained(piece);
        if (mends.isEmpty() || !mayWrite(mends.get(0), delete)) {
            left += mends.size();
            return;
        }
        written.prepare(bindings.get(mends.get(0).shape()));
        // The rows are from a snapshot. If the source has changed one since, the pipeline may have written a newer one.
        while (!mends.isEmpty()) {
            List<ExceptionRecord> refused = attempt(mends);
            reasons.followLog();
            List<Change> still = unexplained(mends);
            if (still.size() == mends.size()) {
                session.commit();
                written.add(mends);
                refusals += refused.size();
                refused.stream()
                        .takeWhile(record -> notes.size() < MOST_NOTES)
                        .forEach(record -> notes.add("Cannot repair " + Values.show(record.key()) + " of "
                                + record.entity() + ": " + record.error()));
                return;
            }
            session.rollback();
            mends = still;
        }
    }

    private boolean mayWrite(Change mend, boolean delete) {
        Binding binding = bindings.find(mend.shape()).orElse(null);
        if (binding == null || mend.operation() != Operation.DELETE) {
            return binding != null;
        } else if (!delete) {
            notes.add("Rows that only the target has are removed only with --delete.");
            return false;
        } else if (!binding.key().isEmpty() && binding.constraints().keyIndex() == null) {
            notes.add("No row of " + mend.entity()
                    + " is removed: its table enforces no key, so a row's twin would go with it.");
            return false;
        }
        return true;
    }

    private List<Change> unexplained(List<Change> mends) {
        return mends.stream()
                .filter(mend -> reasons.of(mend) == Reason.UNEXPLAINED)
                .toList();
    }

    private List<ExceptionRecord> attempt(List<Change> mends) {
        Hints hints = new Hints();
        while (true) {
            CollectedRecords records = new CollectedRecords();
            try {
                Applier applier = new Applier(target, session, bindings, records, hints, Limits.DEFAULT.chunk());
                mends.forEach(mend -> applier.add(mend, 0, RULES));
                applier.flush();
                return records.take().stream()
                        .filter(record -> record.resolution() == ExceptionRecord.Resolution.DISCARDED)
                        .toList();
            } catch (ReplayException e) {
                session.rollback();
            }
        }
    }

    /** Reads back what was written. A row that the source has changed since is the pipeline's to write. */
    Outcome outcome() {
        long[] differing = {0};
        try (Spool suspects = new Spool(8 << 20)) {
            written.differing(mend -> suspects.add(new Piece(0, Images.OPERATOR, List.of(mend))));
            if (suspects.changes() > 0) {
                reasons.followLog();
            }
            suspects.forEach(
                    piece -> differing[0] += unexplained(piece.changes()).size());
        }
        if (differing[0] > refusals) {
            notes.add((differing[0] - refusals)
                    + " row(s) still differ after they were written. Look for a trigger or a rule"
                    + " of the target that changes them.");
        }
        return new Outcome(written.size() - differing[0], left + differing[0]);
    }
}
