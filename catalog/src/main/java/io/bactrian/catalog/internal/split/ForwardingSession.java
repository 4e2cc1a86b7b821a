package io.bactrian.catalog.internal.split;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.spi.ChangeSink;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Marks;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.UniqueIndex;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session that passes on all that concerns rows. */
public abstract class ForwardingSession implements Session {
    protected final Session rows;

    protected ForwardingSession(Session rows) {
        this.rows = rows;
    }

    @Override
    public Optional<Table> describe(String name) {
        return rows.describe(name);
    }

    @Override
    public boolean expect(String name, List<Column> columns, List<String> key) {
        return rows.expect(name, columns, key);
    }

    @Override
    public Optional<ChangeSink> sink() {
        return rows.sink();
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        rows.create(name, columns, key);
    }

    @Override
    public void addColumn(Table table, Column column) {
        rows.addColumn(table, column);
    }

    @Override
    public Optional<TableEditor> editor() {
        return rows.editor();
    }

    @Override
    public boolean widenColumn(Table table, TableColumn column, ColumnType type) {
        return rows.widenColumn(table, column, type);
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        return rows.find(table, by, keys, select);
    }

    @Override
    public boolean isEmpty(Table table) {
        return rows.isEmpty(table);
    }

    @Override
    public Optional<String> blocker() {
        return rows.blocker();
    }

    @Override
    public void scan(Table table, List<TableColumn> select, Consumer<@Nullable Object[]> found) {
        rows.scan(table, select, found);
    }

    @Override
    public @Nullable Object comparable(TableColumn column, Object value) {
        return rows.comparable(column, value);
    }

    @Override
    public String statement(RowBatch batch) {
        return rows.statement(batch);
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return rows.duplicateError(table, index);
    }

    @Override
    public Foresight foresight() {
        return rows.foresight();
    }

    @Override
    public Reactions reactions() {
        return rows.reactions();
    }

    @Override
    public long size(Table table, List<TableColumn> by, List<Object[]> keys) {
        return rows.size(table, by, keys);
    }

    @Override
    public Marks marks() {
        return rows.marks();
    }

    @Override
    public boolean savepoints() {
        return rows.savepoints();
    }

    @Override
    public void savepoint() {
        rows.savepoint();
    }

    @Override
    public void rollbackToSavepoint() {
        rows.rollbackToSavepoint();
    }

    @Override
    public boolean transactional() {
        return rows.transactional();
    }

    @Override
    public boolean mayMeetOwnRows() {
        return rows.mayMeetOwnRows();
    }

    @Override
    public boolean detectsLostUpdates() {
        return rows.detectsLostUpdates();
    }

    @Override
    public void defer() {
        rows.defer();
    }

    @Override
    public void checkDeferred() {
        rows.checkDeferred();
    }
}
