package io.bactrian.catalog.jdbc;

import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows on a product whose updates cannot set a primary key, and that has neither foreign keys nor triggers to tell: a
 * row whose key changes is deleted and inserted, with all its other values. So is one that gets a default back.
 */
public record FixedKeyRows(Link link, Rows rows) implements Rows {
    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return rows.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        List<TableColumn> key = Statements.primaryKey(batch.table());
        List<TableColumn> setKey = batch.set().stream().filter(key::contains).toList();
        if (batch.operation() != Operation.UPDATE
                || (setKey.isEmpty() && batch.reset().isEmpty())) {
            return rows.write(batch);
        }
        List<TableColumn> rest =
                batch.set().stream().filter(column -> !key.contains(column)).toList();
        if (keeps(batch, setKey) && !rest.isEmpty() && batch.reset().isEmpty()) {
            return rows.write(without(batch, rest));
        }
        boolean found = true;
        for (@Nullable Object[] row : batch.rows()) {
            found &= move(Statements.with(batch, Collections.singletonList(row)), key);
        }
        return found;
    }

    /** Whether every row sets these columns to the values that it is found by. */
    private static boolean keeps(RowBatch batch, List<TableColumn> columns) {
        return batch.where().containsAll(columns)
                && batch.rows().stream()
                        .allMatch(row -> columns.stream()
                                .allMatch(column -> Objects.equals(
                                        Values.identity(row[batch.set().indexOf(column)]),
                                        Values.identity(row[
                                                batch.set().size()
                                                        + batch.where().indexOf(column)]))));
    }

    private static RowBatch without(RowBatch batch, List<TableColumn> rest) {
        int first = batch.set().size();
        int[] kept = IntStream.concat(
                        rest.stream().mapToInt(batch.set()::indexOf),
                        IntStream.range(first, first + batch.where().size()))
                .toArray();
        return new RowBatch(
                batch.table(),
                Operation.UPDATE,
                rest,
                batch.reset(),
                batch.where(),
                batch.match(),
                batch.ordered(),
                Statements.project(batch.rows(), kept));
    }

    private boolean move(RowBatch one, List<TableColumn> key) throws SQLException {
        Table table = one.table();
        List<TableColumn> columns = table.columns().stream()
                .filter(column -> column.access() != TableColumn.Access.GENERATED
                        && !one.reset().contains(column))
                .toList();
        List<@Nullable Object[]> matches = new PlainRows(link).matching(one, columns);
        for (@Nullable
        Object[] old :
                one.match() == Match.ALL ? matches : matches.stream().limit(1).toList()) {
            @Nullable Object[] now = new Object[columns.size()];
            for (int i = 0; i < now.length; i++) {
                old[i] = old[i] == null ? null : link.codec().fit(old[i], columns.get(i));
                int set = one.set().indexOf(columns.get(i));
                now[i] = set < 0 ? old[i] : one.rows().get(0)[set];
            }
            List<@Nullable Object[]> oldKey = Statements.project(Collections.singletonList(old), columns, key);
            rows.write(new RowBatch(table, Operation.DELETE, List.of(), List.of(), key, Match.KEY, false, oldKey));
            rows.write(new RowBatch(
                    table,
                    Operation.INSERT,
                    columns,
                    List.of(),
                    List.of(),
                    Match.KEY,
                    false,
                    Collections.singletonList(now)));
        }
        return !matches.isEmpty();
    }
}
