package io.bactrian.spi;

import java.util.List;

/** Two-phase commit. A branch's name is at most 64 lower-case letters, digits, and underscores. */
public interface TwoPhase {
    /** Begins the session's next transaction as a branch. {@link Session#rollback} ends one that is not prepared. */
    void begin(String branch);

    /** Makes the branch durable but not yet visible. Until it is finished, the session does nothing else. */
    void prepare();

    /** Commits or rolls back a prepared branch: this session's, or one whose session is gone. */
    void finish(String branch, boolean commit);

    /** The prepared branches in this database whose names start so. */
    List<String> inDoubt(String prefix);
}
