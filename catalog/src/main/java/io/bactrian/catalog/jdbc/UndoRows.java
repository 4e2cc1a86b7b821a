package io.bactrian.catalog.jdbc;

import static java.util.Objects.requireNonNull;

import io.bactrian.Operation;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plain rows on a target without transactions. Before each write it reads what the write will replace, and notes in the
 * {@link UndoLog} how to put that back. Every table has a primary key, and no update changes it.
 */
public final class UndoRows implements Rows {
    private final Link link;
    private final PlainRows plain;

    public UndoRows(Link link) {
        this.link = link;
        plain = new PlainRows(link);
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return plain.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        Table table = batch.table();
        List<TableColumn> key = Statements.primaryKey(table);
        if (batch.operation() == Operation.INSERT) {
            return insert(batch, key);
        } else if (batch.operation() == Operation.UPDATE) {
            List<TableColumn> changed =
                    Stream.concat(batch.set().stream(), batch.reset().stream()).toList();
            List<@Nullable Object[]> old =
                    images(batch, Stream.concat(changed.stream(), key.stream()).toList());
            link.undoLog().add(() -> write(table, Operation.UPDATE, changed, key, old));
        } else {
            List<TableColumn> all = table.columns();
            List<@Nullable Object[]> old = images(batch, all);
            link.undoLog().add(() -> write(table, Operation.INSERT, all, List.of(), absent(table, key, all, old)));
        }
        return plain.write(batch);
    }

    private boolean insert(RowBatch batch, List<TableColumn> key) throws SQLException {
        if (!batch.set().containsAll(key)) {
            throw RefusalException.other(
                    "an insert must set the whole primary key on this target",
                    null,
                    batch.table().id());
        }
        List<@Nullable Object[]> fresh = absent(batch.table(), key, batch.set(), batch.rows());
        AtomicBoolean done = new AtomicBoolean();
        link.undoLog().add(() -> {
            List<@Nullable Object[]> own = done.get() ? fresh : stored(batch, key, fresh);
            write(batch.table(), Operation.DELETE, List.of(), key, Statements.project(own, batch.set(), key));
        });
        done.set(plain.write(batch));
        return true;
    }

    /** After a failed insert, a key that holds other values was taken by someone else. */
    private List<@Nullable Object[]> stored(RowBatch batch, List<TableColumn> key, List<@Nullable Object[]> rows)
            throws SQLException {
        List<@Nullable Object @Nullable []> now = lookUp(batch.table(), key, batch.set(), rows, batch.set());
        return IntStream.range(0, rows.size())
                .filter(i -> now.get(i) != null
                        && Statements.identity(requireNonNull(now.get(i))).equals(Statements.identity(rows.get(i))))
                .mapToObj(rows::get)
                .toList();
    }

    private List<@Nullable Object[]> absent(
            Table table, List<TableColumn> key, List<TableColumn> columns, List<@Nullable Object[]> rows)
            throws SQLException {
        List<@Nullable Object @Nullable []> found = lookUp(table, key, columns, rows, List.of());
        return IntStream.range(0, rows.size())
                .filter(i -> found.get(i) == null)
                .mapToObj(rows::get)
                .toList();
    }

    private List<@Nullable Object @Nullable []> lookUp(
            Table table,
            List<TableColumn> key,
            List<TableColumn> columns,
            List<@Nullable Object[]> rows,
            List<TableColumn> select)
            throws SQLException {
        return rows.isEmpty() ? List.of() : plain.find(table, key, Statements.project(rows, columns, key), select);
    }

    private List<@Nullable Object[]> images(RowBatch batch, List<TableColumn> select) throws SQLException {
        Map<List<?>, @Nullable Object[]> distinct = new LinkedHashMap<>();
        plain.matching(batch, select).forEach(row -> distinct.put(Statements.identity(row), row));
        return List.copyOf(distinct.values());
    }

    private void write(
            Table table,
            Operation operation,
            List<TableColumn> set,
            List<TableColumn> where,
            List<@Nullable Object[]> rows)
            throws SQLException {
        if (!rows.isEmpty()) {
            plain.write(new RowBatch(table, operation, set, List.of(), where, Match.KEY, false, rows));
        }
    }
}
