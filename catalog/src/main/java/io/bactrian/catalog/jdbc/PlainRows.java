package io.bactrian.catalog.jdbc;

import io.bactrian.ConfigurationException;
import io.bactrian.Operation;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows by plain INSERT, UPDATE, DELETE and SELECT, which any product can run. */
public final class PlainRows implements Rows {
    private static final int ROWS_PER_BATCH = 1000;

    private final Link link;

    public PlainRows(Link link) {
        this.link = link;
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return new Lookup(link, table, by, select).find(keys);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        if (batch.operation() != Operation.INSERT) {
            return change(batch);
        }
        String insert = Statements.insertInto(link.syntax(), batch) + " values ";
        String markers = Statements.markers(link.codec(), batch);
        if (link.syntax().rowsPerInsert() == 1
                || (batch.ordered() && batch.table().triggers())) {
            checkStored(
                    batch,
                    IntStream.of(run(insert + markers, batch, new BitSet())).noneMatch(count -> count == 0));
            return true;
        }
        List<List<@Nullable Object[]>> chunks =
                link.chunks(batch.rows(), link.syntax().rowsPerInsert());
        // Chunks of one size share a statement, which takes a driver long to parse.
        for (int next = 0; next < chunks.size(); ) {
            int size = chunks.get(next).size();
            try (PreparedStatement statement =
                    link.prepare(insert + String.join(", ", Collections.nCopies(size, markers)))) {
                for (; next < chunks.size() && chunks.get(next).size() == size; next++) {
                    link.bind(statement, batch.set(), chunks.get(next));
                    checkStored(batch, statement.executeUpdate() >= size);
                    link.advance();
                }
            }
        }
        return true;
    }

    /** Whether a row matches the {@code where} of a batch's first row. */
    public boolean exists(RowBatch batch) throws SQLException {
        return !select(batch, batch.rows().get(0), List.of(), true).isEmpty();
    }

    /** These columns of the rows that an update or a delete would meet, were each of its rows the first. */
    List<@Nullable Object[]> matching(RowBatch batch, List<TableColumn> select) throws SQLException {
        List<@Nullable Object[]> found = new ArrayList<>();
        if (batch.match() == Match.KEY && !batch.where().isEmpty()) {
            find(batch.table(), batch.where(), Statements.keys(batch), select).stream()
                    .filter(Objects::nonNull)
                    .forEach(found::add);
            return found;
        }
        for (@Nullable Object[] row : batch.rows()) {
            found.addAll(select(batch, row, select, false));
        }
        return found;
    }

    private List<@Nullable Object[]> select(
            RowBatch batch, @Nullable Object[] row, List<TableColumn> select, boolean first) throws SQLException {
        RowBatch one = Statements.with(batch, Collections.singletonList(row));
        BitSet nulls = nulls(one);
        String condition = condition(one, nulls);
        String query = "select 1" + link.selection("", select) + " from "
                + link.syntax().rowsOf(batch.table()) + (condition.isEmpty() ? "" : " where " + condition);
        List<@Nullable Object[]> found = new ArrayList<>();
        try (PreparedStatement statement = link.prepare(first ? link.syntax().limit(query, 1) : query)) {
            statement.setMaxRows(first ? 1 : 0);
            bind(statement, Statements.columns(batch), batch.set().size(), row, nulls);
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    found.add(link.read(result, 2, select));
                }
            }
        }
        return found;
    }

    /** Some products drop a row that they refuse, and only count one less. A trigger may do so on purpose. */
    private static void checkStored(RowBatch batch, boolean all) {
        if (!all && !batch.table().triggers()) {
            throw RefusalException.other(
                    "the target dropped a row without an error",
                    null,
                    batch.table().id());
        }
    }

    private boolean change(RowBatch batch) throws SQLException {
        BitSet nulls = nulls(batch);
        String assignments = Statements.assignments(
                link.syntax(), batch, "", i -> link.codec().marker(batch.set().get(i)));
        String sql = Statements.change(link.syntax(), batch, assignments, condition(batch, nulls));
        boolean unbounded = batch.match() == Match.ONE
                && link.syntax().oneRow(batch.operation()).isEmpty();
        boolean found = true;
        for (int count : run(sql, batch, nulls)) {
            if (count == Statement.SUCCESS_NO_INFO) {
                throw new ConfigurationException(
                        "Cannot write to " + batch.table().id() + ": the driver does not say which"
                                + " statements of a batch found a row. Switch its rewriting of batches off in the JDBC URL.");
            } else if (count > 1 && unbounded) {
                throw RefusalException.other(
                        "several rows are equal, and this target cannot change just one of them. Give the table a key",
                        null,
                        batch.table().id());
            }
            found &= count > 0;
        }
        return found;
    }

    /** The positions at which a row of the batch looks for NULL. */
    private static BitSet nulls(RowBatch batch) {
        BitSet nulls = new BitSet();
        for (@Nullable Object[] row : batch.rows()) {
            for (int i = batch.set().size(); i < row.length; i++) {
                nulls.set(i, nulls.get(i) || row[i] == null);
            }
        }
        return nulls;
    }

    private String condition(RowBatch batch, BitSet nulls) {
        StringJoiner terms = new StringJoiner(" and ");
        int position = batch.set().size();
        for (TableColumn column : batch.where()) {
            String name = link.syntax().quote(column.name());
            String equal = batch.match() == Match.ONE
                    ? link.codec().exactly(name, column)
                    : name + " = " + link.codec().marker(column);
            terms.add(nulls.get(position++) ? "(" + equal + " or (" + name + " is null and 1 = ?))" : equal);
        }
        return terms.toString();
    }

    private int[] run(String sql, RowBatch batch, BitSet nulls) throws SQLException {
        List<TableColumn> columns = Statements.columns(batch);
        try (PreparedStatement statement = link.prepare(sql)) {
            if (batch.rows().size() == 1) {
                bind(statement, columns, 0, batch.rows().get(0), nulls);
                return new int[] {statement.executeUpdate()};
            }
            IntStream.Builder counts = IntStream.builder();
            for (int start = 0; start < batch.rows().size(); start += ROWS_PER_BATCH) {
                for (@Nullable
                Object[] row : batch.rows().subList(start, Math.min(batch.rows().size(), start + ROWS_PER_BATCH))) {
                    bind(statement, columns, 0, row, nulls);
                    statement.addBatch();
                }
                IntStream.of(statement.executeBatch()).forEach(counts);
                link.advance();
            }
            return counts.build().toArray();
        }
    }

    private void bind(
            PreparedStatement statement, List<TableColumn> columns, int from, @Nullable Object[] row, BitSet nulls)
            throws SQLException {
        int index = 1;
        for (int i = from; i < columns.size(); i++) {
            link.codec().bind(statement, index++, row[i], columns.get(i));
            if (nulls.get(i)) {
                statement.setInt(index++, row[i] == null ? 1 : 0);
            }
        }
    }
}
