package io.bactrian.catalog.jdbc;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;

/** The writes that take back what a session has done since its last commit, on a target without transactions. */
public final class UndoLog {
    private final Deque<Link.Action> compensations = new ArrayDeque<>();
    private boolean undoing;

    UndoLog() {}

    /** Call this before the write, which may fail half done. */
    public void add(Link.Action compensation) {
        if (!undoing) {
            compensations.push(compensation);
        }
    }

    public void forget() {
        compensations.clear();
    }

    /** Runs the compensations, newest first. After a failure, the next call goes on from there. */
    public void undo() throws SQLException {
        undoing = true;
        try {
            while (!compensations.isEmpty()) {
                compensations.getFirst().run();
                compensations.pop();
            }
        } finally {
            undoing = false;
        }
    }
}
