package io.bactrian.catalog.internal.session;

import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.TwoPhase;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps track of a session's branch. */
final class JdbcTwoPhase implements TwoPhase {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,64}");

    private final SessionConnection channel;
    private final Branches branches;
    private final String scope;
    private String open = "";
    private String prepared = "";

    JdbcTwoPhase(SessionConnection channel, Branches branches) {
        this.channel = channel;
        this.branches = branches;
        scope = channel.aside(channel::scope);
    }

    /** Whether a branch has begun, and is not prepared. */
    boolean underWay() {
        return !open.isEmpty();
    }

    /** Whether this session's branch is prepared, and not finished. */
    boolean waiting() {
        return !prepared.isEmpty();
    }

    @Override
    public void begin(String branch) {
        check(branch);
        channel.rollback();
        channel.run(() -> branches.begin(branch, scope));
        open = branch;
    }

    @Override
    public void prepare() {
        if (!underWay()) {
            throw new IllegalStateException("No branch has begun");
        }
        channel.commit(() -> branches.prepare(open, scope));
        prepared = open;
        open = "";
    }

    void end(boolean commit) {
        String branch = open;
        if (commit) {
            channel.commit(() -> branches.end(branch, scope, true));
            open = "";
        } else {
            open = "";
            channel.rollback(() -> branches.end(branch, scope, false));
        }
    }

    @Override
    public void finish(String branch, boolean commit) {
        check(branch);
        if (!waiting()) {
            channel.rollback();
        }
        // A branch that the server does not know is finished already, unless it still belongs to its old connection.
        channel.commit(() -> {
            if (!branches.finish(branch, scope, commit)
                    && branches.prepared(scope).contains(branch)) {
                throw new OutageException("the branch " + branch + " still belongs to another connection", null);
            }
        });
        prepared = prepared.equals(branch) ? "" : prepared;
    }

    @Override
    public List<String> inDoubt(String prefix) {
        return channel.aside(() -> branches.prepared(scope)).stream()
                .filter(branch -> branch.startsWith(prefix))
                .sorted()
                .toList();
    }

    private static void check(String branch) {
        if (!NAME.matcher(branch).matches()) {
            throw new IllegalArgumentException("Not a branch's name: " + Values.oneLine(branch));
        }
    }
}
