package io.bactrian.internal.audit;

import io.bactrian.Column;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session that reads the target and drops every write. It claims to have no transactions, so that each key is looked up. */
class DrySession implements Session {
    private final Session real;

    DrySession(Session real) {
        this.real = real;
    }

    @Override
    public Optional<Table> describe(String name) {
        return real.describe(name);
    }

    @Override
    public boolean expect(String name, List<Column> columns, List<String> key) {
        return real.expect(name, columns, key);
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {}

    @Override
    public void addColumn(Table table, Column column) {}

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        return real.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) {
        return true;
    }

    @Override
    public boolean load(RowBatch batch) {
        return true;
    }

    @Override
    public String statement(RowBatch batch) {
        return real.statement(batch);
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return real.duplicateError(table, index);
    }

    @Override
    public boolean savepoints() {
        return true;
    }

    @Override
    public void savepoint() {}

    @Override
    public void rollbackToSavepoint() {
        real.rollback();
    }

    @Override
    public boolean transactional() {
        return false;
    }

    @Override
    public void commit() {}

    @Override
    public void rollback() {
        real.rollback();
    }

    @Override
    public StateStore state(String pipeline) {
        throw new UnsupportedOperationException("A rehearsal has no state.");
    }

    @Override
    public void close() {}
}
