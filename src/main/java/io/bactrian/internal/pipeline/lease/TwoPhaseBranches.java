package io.bactrian.internal.pipeline.lease;

import io.bactrian.internal.pipeline.entity.PendingState;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.TwoPhase;
import java.util.UUID;

/**
 * The names of a pipeline's two-phase branches. The commit that moves the position also names the cycle whose branches
 * are to be committed; every other branch that a crash leaves behind is rolled back.
 */
public final class TwoPhaseBranches {
    public static final String DECIDED = "decided";

    private TwoPhaseBranches() {}

    /** What the names of one cycle's branches start with. */
    public static String cycle(LeasedState leased, long number) {
        return prefix(leased.checkpoint(DECIDED)) + leased.lease.epoch() + "_" + number + "_";
    }

    /**
     * Finishes the branches that earlier processes prepared, whatever the options are now, and goes on doing so while the
     * lease is held. One that was frozen may wake and prepare later, and that branch's locks would block every write.
     */
    public static void settle(LeasedState leased) {
        String decided = leased.checkpoint(DECIDED);
        if (!decided.isEmpty()) {
            long epoch = leased.lease.epoch();
            settle(leased.session, decided, epoch);
            leased.lease.afterEachBeat(session -> {
                try {
                    settle(session, decided, epoch);
                } catch (OutageException notYet) {
                    session.rollback();
                }
            });
        }
    }

    /** Finishes every branch of a pipeline that is being removed. */
    public static void settleAll(Session session, String decided) {
        if (!decided.isEmpty()) {
            settle(session, decided, Long.MAX_VALUE);
        }
    }

    /** It leaves later epochs alone, since this process may itself be the one that was frozen. */
    private static void settle(Session session, String decided, long epoch) {
        TwoPhase twoPhase = session.twoPhase();
        String prefix = prefix(decided);
        for (String branch : twoPhase.inDoubt(prefix)) {
            if (Long.parseLong(branch.substring(prefix.length(), branch.indexOf('_', prefix.length()))) >= epoch) {
                continue;
            }
            try {
                twoPhase.finish(branch, branch.startsWith(decided));
            } catch (RefusalException e) {
                throw new OutageException(
                        "Cannot settle the prepared transaction " + branch + " yet: " + e.getMessage(), e);
            }
        }
        session.rollback();
    }

    /**
     * Notes, before the first branch is prepared, that there may be branches. Their names hold a random mark, since
     * MySQL lists those of all its databases together, where another pipeline may have the same name.
     */
    public static void announce(LeasedState leased) {
        if (leased.checkpoint(DECIDED).isEmpty()) {
            PendingState pending = leased.pending();
            pending.checkpoint.put(
                    DECIDED,
                    "bactrian_" + UUID.randomUUID().toString().replace("-", "").substring(16) + "_none");
            leased.commit(pending);
        }
    }

    private static String prefix(String decided) {
        return decided.substring(0, decided.indexOf('_', "bactrian_".length()) + 1);
    }
}
