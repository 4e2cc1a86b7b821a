package io.bactrian.internal.pipeline.lanes;

import io.bactrian.Change;
import io.bactrian.internal.Ids;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.Records;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.apply.Tally;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.options.TargetOptions.CommitScope;
import io.bactrian.internal.pipeline.entity.Context;
import io.bactrian.internal.pipeline.entity.Draft;
import io.bactrian.internal.pipeline.entity.RuleCache;
import io.bactrian.internal.pipeline.lease.Lease;
import io.bactrian.internal.pipeline.lease.Tenure;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One apply thread's session. Whatever goes wrong in it is rolled back, and left to the write's own commit. */
final class Lane implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    /** What a lane has committed or prepared. */
    record Outcome(Set<Part> parts, Tally tally, List<Notification> notifications) {}

    private final Tenure tenure;
    private final Session session;
    private final StateStore store;
    private final Hints hints = new Hints();

    Lane(Tenure tenure, int number) {
        this.tenure = tenure;
        this.session = tenure.context.target().open();
        this.store = session.state(tenure.context.name());
        store.enlist(tenure.lease.epoch(), number);
    }

    /**
     * Writes each subtask in turn, and commits as the scope says.
     *
     * @param branch the name under which a GLOBAL lane prepares
     * @return an outcome for each commit that succeeded
     */
    List<Outcome> run(List<List<Piece>> subtasks, Draft state, boolean defers, String branch) {
        CommitScope scope = tenure.context.options().commitScope();
        List<List<Piece>> commits = scope == CommitScope.SUBTASK
                ? subtasks
                : List.of(subtasks.stream().flatMap(List::stream).toList());
        List<Outcome> outcomes = new ArrayList<>();
        for (List<Piece> pieces : commits) {
            try {
                outcomes.add(write(pieces, state, defers, scope == CommitScope.GLOBAL ? branch : null));
            } catch (CommitUnknownException e) {
                throw e;
            } catch (StopException | ReplayException | RefusalException | OutageException e) {
                LOG.debug("A lane leaves its work to the serial write", e);
                session.rollback();
            }
        }
        tenure.context.warnOfLoader(hints);
        return outcomes;
    }

    private Outcome write(List<Piece> pieces, Draft state, boolean defers, @Nullable String branch) {
        Context context = tenure.context;
        if (branch != null) {
            session.twoPhase().begin(branch);
        }
        if (defers) {
            session.defer();
        }
        hints.forgetAttempts();
        Applier applier = new Applier(
                context.target().name(),
                session,
                tenure.bindings,
                Records.in(store),
                hints,
                context.limits().chunk());
        Set<Part> parts = new HashSet<>();
        for (Piece piece : pieces) {
            RuleCache rules = new RuleCache(state, context.options(), piece);
            for (Change change : piece.changes()) {
                applier.add(change, piece.sequence(), rules.of(change.entity()));
                parts.add(Part.of(change));
            }
        }
        applier.flush();
        if (applier.releasedUnforeseen()) {
            throw new OutageException("An overwritten row gave up a unique value, which another lane may need.", null);
        }
        Draft draft = tenure.draft();
        draft.warn(applier.tally());
        if (branch != null) {
            session.twoPhase().prepare();
            return new Outcome(parts, applier.tally(), draft.notifications);
        }
        if (!draft.notifications.isEmpty()) {
            store.publish(draft.notifications);
        }
        store.appendJournal(Lanes.JOURNAL, Ids.next(), Part.encode(parts));
        if (!store.renew(tenure.lease.epoch())) {
            throw Lease.superseded();
        }
        session.commit();
        draft.notifications.forEach(context.notifier()::deliver);
        return new Outcome(parts, applier.tally(), List.of());
    }

    void finish(String branch, boolean commit) {
        session.twoPhase().finish(branch, commit);
    }

    @Override
    public void close() {
        session.close();
    }
}
