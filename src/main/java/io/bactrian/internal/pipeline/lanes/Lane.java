package io.bactrian.internal.pipeline.lanes;

import io.bactrian.Change;
import io.bactrian.internal.Ids;
import io.bactrian.internal.SharedFence;
import io.bactrian.internal.apply.Applier;
import io.bactrian.internal.apply.Hints;
import io.bactrian.internal.apply.OutcomeCounts;
import io.bactrian.internal.apply.Records;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.internal.apply.StopException;
import io.bactrian.internal.log.Piece;
import io.bactrian.internal.options.TargetOptions.CommitScope;
import io.bactrian.internal.pipeline.entity.Entity;
import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.internal.pipeline.entity.PipelineContext;
import io.bactrian.internal.pipeline.entity.RuleCache;
import io.bactrian.internal.pipeline.lease.Lease;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.Notification;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One apply thread's session. Whatever goes wrong in it is rolled back, and left to the write's own commit. */
final class Lane implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    /** What a lane has committed or prepared. */
    record Outcome(Set<TransactionPart> parts, OutcomeCounts tally, List<Notification> notifications) {}

    private final LeasedState leased;
    private final Session session;
    private final StateStore store;
    private final Hints hints = new Hints();

    Lane(LeasedState leased, int number) {
        this.leased = leased;
        this.session = leased.context.target().open();
        this.store = session.state(leased.context.name());
        store.enlist(leased.lease.epoch(), number);
    }

    /**
     * Writes each subtask in turn, and commits as the scope says.
     *
     * @param branch the name under which a GLOBAL lane prepares
     * @return an outcome for each commit that succeeded
     */
    List<Outcome> run(List<List<Piece>> subtasks, PendingState state, boolean defers, String branch) {
        CommitScope scope = leased.context.options().commitScope();
        List<List<Piece>> commits = scope == CommitScope.SUBTASK
                ? subtasks
                : List.of(subtasks.stream().flatMap(List::stream).toList());
        List<Outcome> outcomes = new ArrayList<>();
        for (List<Piece> pieces : commits) {
            attempt(() -> write(pieces, state, defers, scope == CommitScope.GLOBAL ? branch : null))
                    .ifPresent(outcomes::add);
        }
        return outcomes;
    }

    /** Writes without committing. */
    Optional<Outcome> stage(List<Piece> pieces, PendingState state, boolean defers) {
        return attempt(() -> apply(pieces, state, defers));
    }

    /** Commits what was staged, with the entities that a state has edited. */
    Optional<Outcome> commit(Outcome staged, PendingState state) {
        return attempt(() -> {
            store.save(state.edited.values().stream().map(Entity::toRecord).toList());
            return commit(staged);
        });
    }

    private Optional<Outcome> attempt(Supplier<Outcome> work) {
        try {
            return Optional.of(work.get());
        } catch (CommitUnknownException e) {
            throw e;
        } catch (StopException | ReplayException | RefusalException | OutageException e) {
            LOG.debug("A lane leaves its work to the serial write", e);
            session.rollback();
            return Optional.empty();
        } finally {
            leased.context.warnOfLoader(hints);
        }
    }

    private Outcome write(List<Piece> pieces, PendingState state, boolean defers, @Nullable String branch) {
        if (branch != null) {
            session.twoPhase().begin(branch);
        }
        Outcome outcome = apply(pieces, state, defers);
        if (branch != null) {
            session.twoPhase().prepare();
            return outcome;
        }
        store.appendJournal(Lanes.JOURNAL, Ids.next(), TransactionPart.encode(outcome.parts));
        return commit(outcome);
    }

    private Outcome apply(List<Piece> pieces, PendingState state, boolean defers) {
        PipelineContext context = leased.context;
        if (defers) {
            session.defer();
        }
        hints.forgetAttempts();
        Applier applier = new Applier(
                context.target().name(),
                session,
                leased.bindings,
                Records.in(store),
                hints,
                context.limits().chunk());
        Set<TransactionPart> parts = new HashSet<>();
        for (Piece piece : pieces) {
            RuleCache rules = new RuleCache(state, context.options(), piece);
            for (Change change : piece.changes()) {
                applier.add(change, piece.sequence(), rules.of(change.entity()));
                parts.add(TransactionPart.of(change));
            }
        }
        applier.flush();
        if (applier.releasedUnforeseen()) {
            throw new OutageException("An overwritten row gave up a unique value, which another lane may need.", null);
        }
        PendingState pending = leased.pending();
        pending.warn(applier.tally());
        return new Outcome(parts, applier.tally(), pending.notifications);
    }

    private Outcome commit(Outcome outcome) {
        if (!outcome.notifications.isEmpty()) {
            store.publish(outcome.notifications);
        }
        if (!holdsLease()) {
            throw Lease.superseded();
        }
        session.commit();
        outcome.notifications.forEach(leased.context.notifier()::deliver);
        return new Outcome(outcome.parts, outcome.tally, List.of());
    }

    /** Processes that share a lease take turns to commit. */
    private boolean holdsLease() {
        if (!leased.lease.shared() && store instanceof SharedFence fence) {
            return fence.fence(leased.lease.epoch());
        }
        return store.renew(leased.lease.epoch());
    }

    void rollback() {
        session.rollback();
    }

    Optional<String> blocker() {
        return session.blocker();
    }

    void finish(String branch, boolean commit) {
        session.twoPhase().finish(branch, commit);
    }

    @Override
    public void close() {
        session.close();
    }
}
