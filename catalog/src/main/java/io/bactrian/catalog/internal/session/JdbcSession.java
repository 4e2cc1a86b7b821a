package io.bactrian.catalog.internal.session;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.connection.BorrowedTransaction;
import io.bactrian.catalog.internal.connection.CheckedRows;
import io.bactrian.catalog.internal.connection.ErrorTranslator;
import io.bactrian.catalog.internal.connection.JdbcForesight;
import io.bactrian.catalog.internal.connection.JdbcTables;
import io.bactrian.catalog.internal.connection.SessionConnection;
import io.bactrian.catalog.internal.reactions.Watchers;
import io.bactrian.catalog.internal.state.JdbcStateStore;
import io.bactrian.catalog.internal.state.StateSchema;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Statements;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.internal.PassingValues;
import io.bactrian.spi.Foresight;
import io.bactrian.spi.Marks;
import io.bactrian.spi.Reactions;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.StateStore;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableEditor;
import io.bactrian.spi.TwoPhase;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session on any SQL target. */
final class JdbcSession implements SqlSession, PassingValues {
    private final SessionConnection channel;
    private final Syntax syntax;
    private final JdbcTables tables;
    private final CheckedRows rows;
    private final StateSchema schema;
    private final JdbcReactions reactions;
    private final Marks marks;
    private @Nullable JdbcTwoPhase twoPhase;

    JdbcSession(SessionConnection channel, Map<String, Table> stateTables) {
        this.channel = channel;
        syntax = channel.link().syntax();
        tables = new JdbcTables(channel.link(), channel.dialect());
        rows = new CheckedRows(channel.link(), channel.rows());
        schema = new StateSchema(channel, tables, rows, stateTables);
        reactions = new JdbcReactions(channel);
        marks = JdbcMarks.of(channel);
    }

    @Override
    public Optional<Table> describe(String name) {
        return channel.call(() -> tables.describe(name));
    }

    @Override
    public void create(String name, List<Column> columns, List<String> key) {
        channel.run(() -> tables.create(name, columns, key));
        commit();
    }

    @Override
    public void addColumn(Table table, Column column) {
        channel.run(() -> tables.addColumn(table, column));
        commit();
    }

    @Override
    public Optional<TableEditor> editor() {
        return channel.dialect()
                .alterStatements(channel.link())
                .map(statements -> new JdbcTableEditor(channel, this, tables, statements));
    }

    @Override
    public boolean widenColumn(Table table, TableColumn column, ColumnType type) {
        boolean widened = channel.call(() -> tables.widenColumn(table, column, type));
        commit();
        return widened;
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<Object[]> keys, List<TableColumn> select) {
        return channel.call(channel.tuned(() -> rows.find(table, by, keys, select)));
    }

    @Override
    public boolean isEmpty(Table table) {
        return channel.call(() -> ReadBack.isEmpty(channel.link(), table));
    }

    @Override
    public Optional<String> blocker() {
        return channel.blocker();
    }

    @Override
    public void scan(Table table, List<TableColumn> select, Consumer<@Nullable Object[]> found) {
        channel.run(() -> ReadBack.scan(channel.link(), table, select, reactions.bytes(select), found));
    }

    @Override
    public Object comparable(TableColumn column, Object value) {
        return ReadBack.comparable(channel.link().codec(), column, value);
    }

    @Override
    public boolean write(RowBatch batch) {
        return channel.call(channel.tuned(() -> rows.write(batch)), error -> refusal(error, batch));
    }

    @Override
    public boolean load(RowBatch batch) {
        return channel.call(() -> rows.load(batch), error -> refusal(error, batch));
    }

    @Override
    public <T> T run(Table table, Work<T> work) {
        return channel.call(
                () -> work.run(BorrowedTransaction.shield(channel.link().connection())),
                error -> channel.faults().translate(error, table));
    }

    @Override
    public String quote(String column) {
        return syntax.quote(column);
    }

    private RuntimeException refusal(SQLException error, RowBatch batch) {
        ErrorTranslator faults = channel.faults();
        if (batch.rows().size() == 1
                && faults.verdict(error) == Verdict.REFUSAL
                && (twoPhase == null || !twoPhase.underWay())) {
            try {
                Optional<TableColumn> column = channel.rows().blame(error, rows.fit(batch), channel::undo);
                if (column.isPresent()) {
                    String reason = Fit.refuse(column.get(), faults.text(error)).getMessage();
                    return RefusalException.other(reason, error, batch.table().id());
                }
            } catch (SQLException e) {
                error.addSuppressed(e);
            }
        }
        return faults.translate(error, batch.table());
    }

    @Override
    public String statement(RowBatch batch) {
        return Statements.show(syntax, batch);
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return channel.dialect().duplicateError(table, index);
    }

    @Override
    public Foresight foresight() {
        return new JdbcForesight(channel, tables);
    }

    @Override
    public Reactions reactions() {
        return reactions;
    }

    @Override
    public Map<String, Test> unwatched(Collection<Table> some) {
        return channel.rows() instanceof Watchers watchers ? channel.call(() -> watchers.unwatched(some)) : Map.of();
    }

    @Override
    public long size(Table table, List<TableColumn> by, List<Object[]> keys) {
        return reactions.size(table, by, keys);
    }

    @Override
    public Marks marks() {
        return marks;
    }

    @Override
    public boolean savepoints() {
        return syntax.savepoints() != Syntax.Savepoints.NONE;
    }

    @Override
    public void savepoint() {
        requireSavepoints();
        channel.savepoint();
    }

    @Override
    public void rollbackToSavepoint() {
        requireSavepoints();
        channel.rollbackToSavepoint();
    }

    private void requireSavepoints() {
        if (!savepoints()) {
            throw new IllegalStateException(channel.dialect().entry().name() + " has no savepoints");
        }
    }

    @Override
    public boolean transactional() {
        return channel.dialect().entry().transactions();
    }

    @Override
    public void defer() {
        executeUnlessEmpty(syntax.defer());
    }

    @Override
    public void checkDeferred() {
        executeUnlessEmpty(syntax.checkDeferred());
    }

    private void executeUnlessEmpty(String sql) {
        if (!sql.isEmpty()) {
            channel.run(() -> channel.link().execute(sql));
        }
    }

    @Override
    public void commit() {
        if (twoPhase != null && twoPhase.underWay()) {
            twoPhase.end(true);
        } else {
            channel.commit();
        }
    }

    @Override
    public void rollback() {
        if (twoPhase != null && twoPhase.underWay()) {
            twoPhase.end(false);
        } else if (twoPhase == null || !twoPhase.waiting()) {
            channel.rollback();
        }
    }

    @Override
    public StateStore state(String pipeline) {
        return new JdbcStateStore(channel, schema, pipeline);
    }

    @Override
    public TwoPhase twoPhase() {
        if (twoPhase == null) {
            Optional<Branches> branches = channel.aside(() -> channel.dialect().branches(channel.link()));
            if (branches.isEmpty()) {
                throw new ConfigurationException(
                        "Cannot commit in two phases on \"" + channel.target() + "\": Bactrian has no such commit for "
                                + channel.dialect().entry().name() + ". Use commitScope THREAD or SUBTASK.");
            }
            twoPhase = new JdbcTwoPhase(channel, branches.get());
        }
        return twoPhase;
    }

    @Override
    public void close() {
        channel.close(this::rollback);
    }
}
