package io.bactrian.internal.pipeline;

import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Session;
import io.bactrian.spi.TwoPhase;
import java.util.UUID;

/**
 * The names of a pipeline's two-phase branches. The commit that moves the position also names the cycle whose branches
 * are to be committed; every other branch that a crash leaves behind is rolled back.
 */
final class Branches {
    static final String DECIDED = "decided";

    private Branches() {}

    /** What the names of one cycle's branches start with. */
    static String cycle(Tenure tenure, long number) {
        return prefix(tenure.checkpoint(DECIDED)) + tenure.lease.epoch() + "_" + number + "_";
    }

    /** Finishes the branches that an earlier process prepared, whatever the options are now. */
    static void settle(Session session, String decided) {
        if (decided.isEmpty()) {
            return;
        }
        TwoPhase twoPhase = session.twoPhase();
        for (String branch : twoPhase.inDoubt(prefix(decided))) {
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
    static void announce(Tenure tenure) {
        if (tenure.checkpoint(DECIDED).isEmpty()) {
            Draft draft = tenure.draft();
            draft.checkpoint.put(
                    DECIDED,
                    "bactrian_" + UUID.randomUUID().toString().replace("-", "").substring(16) + "_none");
            tenure.commit(draft);
        }
    }

    private static String prefix(String decided) {
        return decided.substring(0, decided.indexOf('_', "bactrian_".length()) + 1);
    }
}
