package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.catalog.internal.split.ForwardingSession;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.TwoPhase;
import java.util.ArrayList;
import java.util.List;

/** A session in front of another. It keeps notes that are taken back with the writes which they are about. */
public abstract class PassingSession<N> extends ForwardingSession {
    private final List<N> notes = new ArrayList<>();
    private List<N> committed = List.of();
    private int mark;

    public PassingSession(Session rows) {
        super(rows);
    }

    public final void note(N note) {
        notes.add(note);
    }

    /** The notes of the transaction that was committed last. */
    public final List<N> committed() {
        return committed;
    }

    @Override
    public boolean load(RowBatch batch) {
        return write(batch);
    }

    @Override
    public void savepoint() {
        super.savepoint();
        mark = notes.size();
    }

    @Override
    public void rollbackToSavepoint() {
        super.rollbackToSavepoint();
        notes.subList(mark, notes.size()).clear();
    }

    @Override
    public void commit() {
        rows.commit();
        committed = List.copyOf(notes);
        notes.clear();
        mark = 0;
    }

    @Override
    public void rollback() {
        notes.clear();
        mark = 0;
        rows.rollback();
    }

    @Override
    public StateStore state(String pipeline) {
        return rows.state(pipeline);
    }

    @Override
    public TwoPhase twoPhase() {
        return rows.twoPhase();
    }

    @Override
    public void close() {
        rows.close();
    }
}
