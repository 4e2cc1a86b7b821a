package io.bactrian.catalog.internal.split;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.Marks;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TwoPhase;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rows in one place and state in another. The rows are committed first, so a crash between the two commits loses
 * nothing. So that the replay is no conflict, a note of the write is committed before the rows, and is removed by the
 * state's commit. Whoever takes the lease and finds a note settles it:
 *
 * <ul>
 *   <li>Rows that are written one by one are {@linkplain Undoable taken back}.
 *   <li>Rows that are committed together are there or not, which a {@link CommitProbe} tells. If they are, the state's
 *       {@link StateEdits} are made after all.
 * </ul>
 */
final class SplitSession extends ForwardingSession {
    private static final Logger LOG = LoggerFactory.getLogger(SplitSession.class);
    private static final int WRITERS = 65;

    private final StateStores stores;
    private final CommitProbe probe;
    private final StateEdits edits = new StateEdits(this::note);
    private String pipeline = "";
    private @Nullable Side main;
    /** Commits notes while the main transaction stays open. */
    private @Nullable Side notes;

    private long epoch;
    private @Nullable String journal;
    private long entries;
    private boolean noted;
    private boolean inDoubt;

    private record Side(Session session, StateStore store) {}

    SplitSession(Session rows, StateStores stores) {
        super(rows);
        this.stores = stores;
        this.probe = new CommitProbe(rows);
    }

    @Override
    public StateStore state(String name) {
        if (!pipeline.isEmpty() && !pipeline.equals(name)) {
            throw new IllegalStateException("This session belongs to the pipeline " + pipeline);
        }
        pipeline = name;
        stores.of(name);
        return new SplitState(this, edits);
    }

    boolean stateIsAbsent() {
        return main == null && stores.absent(pipeline);
    }

    StateStore store() {
        return main().store;
    }

    private Side main() {
        if (main == null) {
            main = open();
        }
        return main;
    }

    private Side notes() {
        if (notes == null) {
            notes = open();
        }
        return notes;
    }

    private Side open() {
        Session session = stores.of(pipeline).open();
        return new Side(session, session.state(pipeline));
    }

    void enlist(long current, int writer) {
        if (rows.sink().isPresent()) {
            return;
        }
        epoch = current;
        journal = journal(writer);
        if (rows instanceof Undoable undoable && !isAtomic()) {
            undoable.logTo(entry -> {
                note(entry);
                commitNotes();
            });
        } else {
            edits.start();
        }
    }

    private boolean isAtomic() {
        return !(rows instanceof Undoable) || rows.transactional();
    }

    private static String journal(int writer) {
        return "unsettled-" + writer;
    }

    private void note(byte[] entry) {
        if (entries == 0) {
            notes().store.appendJournal(requireNonNull(journal), entries++, new byte[] {(byte) (isAtomic() ? 1 : 0)});
        }
        notes().store.appendJournal(requireNonNull(journal), entries++, entry);
    }

    private void commitNotes() {
        if (notes().store.pipeline().filter(record -> record.epoch() == epoch).isEmpty()) {
            throw new OutageException("Another process has taken the lease of this pipeline.", null);
        }
        noted = true;
        notes().session.commit();
    }

    /** Settles what earlier holders of the lease left, in the transaction that takes it. */
    void settle(long newEpoch) {
        for (int writer = 0; writer < WRITERS && rows.sink().isEmpty(); writer++) {
            List<byte[]> note = store().journal(journal(writer));
            if (note.isEmpty()) {
                continue;
            }
            List<byte[]> body = note.subList(1, note.size());
            if (note.get(0)[0] == 0 && rows instanceof Undoable undoable) {
                LOG.info("[{}] The last write was cut off. It is taken back, and written again.", pipeline);
                undoable.undo(body);
            } else if (note.get(0)[0] == 1 && probe.confirms(body.get(body.size() - 1))) {
                LOG.info("[{}] The last write reached the target but not the state, which now catches up.", pipeline);
                body.subList(0, body.size() - 1).forEach(entry -> StateEdits.replay(entry, store(), newEpoch));
            }
            store().clearJournal(journal(writer));
        }
    }

    @Override
    public boolean write(RowBatch batch) {
        watch(batch);
        return rows.write(batch);
    }

    @Override
    public boolean load(RowBatch batch) {
        watch(batch);
        return rows.load(batch);
    }

    private void watch(RowBatch batch) {
        if (journal != null && isAtomic()) {
            probe.before(batch);
        }
    }

    @Override
    public Marks marks() {
        Marks own = rows.marks();
        return new Marks() {
            @Override
            public String databaseOf(Table table) {
                return own.databaseOf(table);
            }

            @Override
            public boolean isRead() {
                return own.isRead();
            }

            @Override
            public Optional<String> obstacle() {
                return own.obstacle()
                        .or(() -> Optional.of("marks need the pipeline's state in the target. Remove stateStore"));
            }
        };
    }

    @Override
    public void commit() {
        Optional<byte[]> evidence = probe.after();
        if (evidence.isPresent()) {
            edits.flush();
            note(evidence.get());
            commitNotes();
        } else if (notes != null && !noted) {
            notes.session.rollback();
        }
        try {
            rows.commit();
        } catch (CommitUnknownException e) {
            inDoubt = true;
            throw e;
        }
        inDoubt = true;
        try {
            if (noted) {
                store().clearJournal(requireNonNull(journal));
            }
            if (main != null) {
                main.session.commit();
            }
        } catch (OutageException | RefusalException e) {
            throw new CommitUnknownException("The rows are written, but the state may not be: " + e.getMessage(), e);
        }
        inDoubt = false;
        noted = false;
        forget();
    }

    @Override
    public void rollback() {
        forget();
        rows.rollback();
        Stream.of(notes, main).filter(Objects::nonNull).forEach(side -> side.session.rollback());
        if (noted && !inDoubt) {
            // Once another process has the lease, the same rows may be its own.
            if (store().renew(epoch)) {
                List<byte[]> note = store().journal(requireNonNull(journal));
                if (rows instanceof Undoable undoable && !isAtomic() && !note.isEmpty()) {
                    undoable.undo(note.subList(1, note.size()));
                }
                store().clearJournal(journal);
            }
            main().session.commit();
            noted = false;
        }
    }

    private void forget() {
        entries = 0;
        edits.clear();
        probe.clear();
    }

    @Override
    public TwoPhase twoPhase() {
        throw new ConfigurationException(
                "commitScope GLOBAL needs the state in a SQL target itself. Use THREAD or SUBTASK"
                        + (rows instanceof Undoable || rows.sink().isPresent() ? "." : ", or remove stateStore."));
    }

    @Override
    public void close() {
        rows.close();
        Stream.of(notes, main).filter(Objects::nonNull).forEach(side -> side.session.close());
    }
}
