package io.bactrian.sim;

import io.bactrian.Column;
import io.bactrian.Operation;
import io.bactrian.internal.InsertedRows;
import io.bactrian.internal.PassingValues;
import io.bactrian.spi.CommitUnknownException;
import io.bactrian.spi.LoaderException;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TwoPhase;
import io.bactrian.spi.UniqueIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A session of a {@link SimTarget}. It shuffles a batch that is not ordered, as a real server is free to. */
final class SimSession implements Session, TwoPhase, PassingValues {
    private final SimTarget target;
    private final List<Consumer<Store>> writes = new ArrayList<>();
    private Store view;
    private Store saved;
    private int savedWrites;
    private String branch;
    private boolean lost;

    SimSession(SimTarget target) {
        this.target = target;
    }

    Store read() {
        lost |= target.fails();
        if (lost) {
            throw new OutageException("connection lost", null);
        }
        if (view == null) {
            view = target.snapshot();
        }
        return view;
    }

    void change(Consumer<Store> write) {
        write.accept(read());
        writes.add(write);
    }

    @Override
    public Optional<Table> describe(String name) {
        return Optional.of(read().db.describe(name));
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        throw new AssertionError("every table exists");
    }

    @Override
    public void addColumn(Table table, Column column) {
        throw new AssertionError("every column exists");
    }

    @Override
    public List<Object[]> find(Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        target.statements.incrementAndGet();
        Db db = read().db;
        List<Object[]> found = new ArrayList<>();
        for (Object[] key : keys) {
            found.add(db.where(table.name(), values(by, key, 0)).stream()
                    .findFirst()
                    .map(row -> select.stream()
                            .map(column -> row.get(column.name()))
                            .toArray())
                    .orElse(null));
        }
        return found;
    }

    private static Map<String, Object> values(List<TableColumn> columns, Object[] row, int from) {
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            values.put(columns.get(i).name(), row[from + i]);
        }
        return values;
    }

    @Override
    public boolean write(RowBatch batch) {
        target.statements.incrementAndGet();
        target.unplannedInserts.addAndGet(batch.rows() instanceof InsertedRows ? 1 : 0);
        List<Object[]> rows = new ArrayList<>(batch.rows());
        if (!batch.ordered() && batch.operation() != Operation.INSERT) {
            Collections.shuffle(rows, target.dice);
        }
        boolean found = write(read().db, batch, rows);
        writes.add(store -> {
            if (write(store.db, batch, rows) != found) {
                throw new IllegalStateException("a row came or went under " + batch.operation() + " of "
                        + batch.table().name());
            }
        });
        return found;
    }

    private static boolean write(Db db, RowBatch batch, List<Object[]> rows) {
        String table = batch.table().name();
        boolean found = true;
        for (Object[] row : rows) {
            Map<String, Object> set = values(batch.set(), row, 0);
            batch.reset().forEach(column -> set.put(column.name(), 0L));
            if (batch.operation() == Operation.INSERT) {
                db.insert(table, set);
                continue;
            }
            List<Map<String, Object>> matches =
                    db.where(table, values(batch.where(), row, batch.set().size()));
            found &= !matches.isEmpty();
            matches.stream()
                    .limit(batch.match() == RowBatch.Match.ONE ? 1 : Long.MAX_VALUE)
                    .forEach(match -> {
                        if (batch.operation() == Operation.UPDATE) {
                            db.update(table, match, set);
                        } else {
                            db.delete(table, match);
                        }
                    });
        }
        return found;
    }

    @Override
    public boolean load(RowBatch batch) {
        if (target.dice.nextInt(4) == 0) {
            throw new LoaderException("the loader is off", null);
        }
        return write(batch);
    }

    @Override
    public String statement(RowBatch batch) {
        return batch.operation() + " " + batch.table().name();
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "duplicate on " + index.name();
    }

    @Override
    public Reactions reactions() {
        return new SimReactions(this, target);
    }

    /** It leaves triggers, indexes and foreign keys to the applier, which knows them. */
    @Override
    public Map<String, Test> unwatched(Collection<Table> tables) {
        Test test = (column, value) -> {
            target.passingValues.incrementAndGet();
            return !Objects.equals(value, Db.REFUSED);
        };
        return target.watched ? Map.of() : tables.stream().collect(Collectors.toMap(Table::id, table -> test));
    }

    @Override
    public boolean savepoints() {
        return target.savepoints;
    }

    @Override
    public void savepoint() {
        saved = read().copy();
        savedWrites = writes.size();
    }

    @Override
    public void rollbackToSavepoint() {
        read();
        view = saved.copy();
        writes.subList(savedWrites, writes.size()).clear();
    }

    @Override
    public void commit() {
        read();
        target.commit(List.copyOf(writes));
        rollback();
        if (target.fails()) {
            lost = true;
            throw new CommitUnknownException("connection lost in the commit", null);
        }
    }

    @Override
    public void rollback() {
        if (lost) {
            throw new OutageException("connection lost", null);
        }
        view = null;
        writes.clear();
    }

    @Override
    public StateStore state(String pipeline) {
        return new SimState(this, target);
    }

    @Override
    public TwoPhase twoPhase() {
        return this;
    }

    @Override
    public void begin(String name) {
        branch = name;
    }

    @Override
    public void prepare() {
        read();
        synchronized (target) {
            target.prepared.put(branch, List.copyOf(writes));
        }
        rollback();
        read();
        rollback();
    }

    @Override
    public void finish(String name, boolean commit) {
        read();
        rollback();
        synchronized (target) {
            List<Consumer<Store>> branchWrites = target.prepared.remove(name);
            if (commit) {
                target.commit(branchWrites);
                target.laneCommits.incrementAndGet();
            }
        }
    }

    @Override
    public List<String> inDoubt(String prefix) {
        synchronized (target) {
            return target.prepared.keySet().stream()
                    .filter(name -> name.startsWith(prefix))
                    .toList();
        }
    }

    @Override
    public void close() {
        lost = true;
    }
}
