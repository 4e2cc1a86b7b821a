package io.bactrian.catalog.internal.documents;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.catalog.internal.documents.DocumentStore.Edit;
import io.bactrian.catalog.internal.split.Undoable;
import io.bactrian.internal.apply.ReplayException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session on any database of documents.
 *
 * <p>Without transactions, a pipeline's writes wait in a workspace until the commit, so that a write which stops has
 * changed nothing, and each document is written once. If the server refuses one of them, which nothing then ties to a
 * change, the write starts over and sends each batch at once. What was sent is taken back by a rollback.
 */
public final class DocumentSession<D> implements Session, Undoable {
    private static final Logger LOG = LoggerFactory.getLogger(DocumentSession.class);

    private final DocumentStore<D> store;
    private final AtomicBoolean doubt;
    private final Workspace<D> workspace;
    private final UndoEntries<D> undo;
    private final Map<String, Expected> expected = new HashMap<>();
    private final List<byte[]> sent = new ArrayList<>();
    private @Nullable Consumer<byte[]> log;
    private boolean refused;
    private boolean waiting;
    private boolean failed;

    private record Expected(Map<String, TableColumn> columns, List<String> key) {}

    /** {@code doubt} is set once a write to the target may have taken effect unseen. */
    public DocumentSession(DocumentStore<D> store, AtomicBoolean doubt) {
        this.store = store;
        this.doubt = doubt;
        this.workspace = new Workspace<>(store, this::send);
        this.undo = new UndoEntries<>(store);
    }

    @Override
    public boolean expect(String name, List<Column> columns, List<String> key) {
        Expected known = expected.get(name);
        Map<String, TableColumn> all = new LinkedHashMap<>(known == null ? Map.of() : known.columns);
        columns.forEach(column -> all.put(
                column.name(), new TableColumn(column.name(), column.type(), TableColumn.Access.WRITABLE, true)));
        Expected now = new Expected(all, key);
        expected.put(name, now);
        return !now.equals(known);
    }

    @Override
    public Optional<Table> describe(String name) {
        Expected known = expected.getOrDefault(name, new Expected(Map.of(), List.of()));
        return store.describe(name, List.copyOf(known.columns.values()), known.key);
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        expect(name, columns, key);
        store.create(name, key);
    }

    @Override
    public Optional<TableEditor> editor() {
        return store.editor();
    }

    @Override
    public void addColumn(Table table, Column column) {
        expect(table.name(), List.of(column), requireNonNull(expected.get(table.name())).key);
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        return rows(table).find(by, new ArrayList<>(keys), select);
    }

    @Override
    public long size(Table table, List<TableColumn> by, List<Object[]> keys) {
        return rows(table).size(by, new ArrayList<>(keys));
    }

    @Override
    public void scan(Table table, List<TableColumn> select, Consumer<@Nullable Object[]> found) {
        rows(table).scan(select, found);
    }

    /** A collection that was described without a source's shape has no columns. */
    @Override
    public boolean isEmpty(Table table) {
        try {
            store.select(table, List.of(), List.of(), document -> {
                throw new CancellationException();
            });
            return true;
        } catch (CancellationException found) {
            return false;
        }
    }

    @Override
    public @Nullable Object comparable(TableColumn column, Object value) {
        try {
            return store.readBack(column, value);
        } catch (RefusalException e) {
            return value;
        }
    }

    @Override
    public boolean write(RowBatch batch) {
        DocumentRows<D> rows = rows(batch.table());
        failed = true;
        boolean found = rows.write(batch);
        if (log == null || refused || rows.ordered()) {
            workspace.flush();
        }
        waiting = workspace.hasChanges();
        failed = false;
        return found;
    }

    /** Every write is a bulk write already. */
    @Override
    public boolean load(RowBatch batch) {
        return write(batch);
    }

    private DocumentRows<D> rows(Table table) {
        workspace.makeRoom();
        return new DocumentRows<>(store, workspace, table);
    }

    private List<@Nullable D> send(String collection, List<Edit<D>> edits, boolean ordered) {
        try {
            if (!store.transactional()) {
                byte[] entry = undo.describe(collection, edits, ordered);
                if (log == null) {
                    sent.add(entry);
                } else {
                    log.accept(entry);
                }
            }
            return store.write(collection, edits, ordered);
        } catch (RefusalException e) {
            if (waiting) {
                refused = true;
                throw new ReplayException();
            }
            throw e;
        } catch (OutageException e) {
            doubt.compareAndSet(false, !store.transactional());
            throw e;
        }
    }

    @Override
    public String statement(RowBatch batch) {
        return batch.operation().name().toLowerCase(Locale.ROOT) + " "
                + batch.table().id() + markers(" where ", batch.where()) + markers(" set ", batch.set());
    }

    private static String markers(String word, List<TableColumn> columns) {
        return columns.isEmpty()
                ? ""
                : columns.stream().map(column -> column.name() + " = ?").collect(Collectors.joining(", ", word, ""));
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return store.duplicateError(table, index);
    }

    @Override
    public boolean savepoints() {
        return false;
    }

    @Override
    public void savepoint() {
        throw new IllegalStateException("A document store has no savepoints");
    }

    @Override
    public void rollbackToSavepoint() {
        savepoint();
    }

    @Override
    public boolean transactional() {
        return store.transactional();
    }

    @Override
    public boolean detectsLostUpdates() {
        return store.detectsLostUpdates();
    }

    @Override
    public boolean mayMeetOwnRows() {
        return doubt.get();
    }

    @Override
    public void commit() {
        if (failed) {
            throw new IllegalStateException("A transaction that has failed must be rolled back");
        }
        workspace.flush();
        workspace.clear();
        sent.clear();
        waiting = false;
        refused = false;
        store.commit();
    }

    @Override
    public void rollback() {
        workspace.clear();
        waiting = false;
        failed = false;
        store.rollback();
        undo.undo(sent);
        sent.clear();
    }

    @Override
    public void logTo(Consumer<byte[]> durable) {
        log = durable;
    }

    @Override
    public void undo(List<byte[]> entries) {
        // A session that keeps no log is settling the write of another, which may still have had edits under way.
        doubt.compareAndSet(false, log == null);
        undo.undo(entries);
    }

    @Override
    public StateStore state(String pipeline) {
        return store.state(pipeline);
    }

    @Override
    public void close() {
        try (store) {
            rollback();
        } catch (RuntimeException e) {
            LOG.warn("Cannot undo a batch that was not committed: {}", e.getMessage());
        }
    }
}
