package io.bactrian.catalog.jdbc;

import io.bactrian.Operation;
import io.bactrian.internal.Values;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plain statements that write one row. */
public final class Statements {
    private Statements() {}

    /** The columns of a batch's values, in their order. */
    public static List<TableColumn> columns(RowBatch batch) {
        return Stream.concat(batch.set().stream(), batch.where().stream()).toList();
    }

    /** The same batch with other rows. */
    public static RowBatch with(RowBatch batch, List<@Nullable Object[]> rows) {
        return new RowBatch(
                batch.table(),
                batch.operation(),
                batch.set(),
                batch.reset(),
                batch.where(),
                batch.match(),
                batch.ordered(),
                rows);
    }

    /** Whether one statement may change all of a batch's rows, and its count tells whether each was found. */
    public static boolean setBased(RowBatch batch) {
        return !batch.ordered()
                && batch.match() == Match.KEY
                && !batch.where().isEmpty()
                && batch.rows().size() > 1;
    }

    /** The statement of one row, with bare markers, for people to read. */
    public static String show(Syntax syntax, RowBatch batch) {
        if (batch.operation() == Operation.INSERT) {
            return insertInto(syntax, batch) + " values " + tuple(batch.set(), column -> "?");
        }
        List<String> terms = batch.where().stream()
                .map(column -> syntax.quote(column.name()) + " = ?")
                .toList();
        return change(syntax, batch, assignments(syntax, batch, "", i -> "?"), String.join(" and ", terms));
    }

    /** The columns of a table's first unique index, which is its primary key if it has one. */
    static List<TableColumn> primaryKey(Table table) {
        return table.uniqueIndexes().stream()
                .limit(1)
                .flatMap(index -> index.columns().stream())
                .map(name -> table.columns().get(table.indexOf(name)))
                .toList();
    }

    /** The values of some columns, from rows that hold those of {@code all}. */
    static List<@Nullable Object[]> project(
            List<@Nullable Object[]> rows, List<TableColumn> all, List<TableColumn> some) {
        return project(rows, some.stream().mapToInt(all::indexOf).toArray());
    }

    static List<@Nullable Object[]> project(List<@Nullable Object[]> rows, int[] positions) {
        List<@Nullable Object[]> projected = new ArrayList<>(rows.size());
        rows.forEach(row ->
                projected.add(IntStream.of(positions).mapToObj(i -> row[i]).toArray()));
        return projected;
    }

    /** For each row, its values of {@code where}. */
    public static List<@Nullable Object[]> keys(RowBatch batch) {
        return project(
                batch.rows(),
                IntStream.range(
                                batch.set().size(),
                                batch.set().size() + batch.where().size())
                        .toArray());
    }

    static List<?> identity(@Nullable Object[] row) {
        return Stream.of(row).map(Values::identity).toList();
    }

    static boolean setsIdentity(RowBatch batch) {
        return batch.set().stream().anyMatch(column -> column.access() == TableColumn.Access.INSERT_ONLY);
    }

    /** An insert, up to its source of rows. */
    public static String insertInto(Syntax syntax, RowBatch batch) {

        return "insert into " + syntax.quote(batch.table()) + " "
                + tuple(inserted(batch), column -> syntax.quote(column.name()))
                + (setsIdentity(batch) && !syntax.overriding().isEmpty() ? " " + syntax.overriding() : "");
    }

    /** The row of markers of an insert. */
    static String markers(Codec codec, RowBatch batch) {
        return batch.set().isEmpty() ? "(default)" : tuple(batch.set(), codec::marker);
    }

    /**
     * What an update sets. One that sets nothing still has to find its row.
     *
     * @param prefix what stands before a column's name
     * @param value the SQL of the value at each position
     */
    public static String assignments(Syntax syntax, RowBatch batch, String prefix, IntFunction<String> value) {
        StringJoiner all = new StringJoiner(", ");
        for (int i = 0; i < batch.set().size(); i++) {
            all.add(prefix + syntax.quote(batch.set().get(i).name()) + " = " + value.apply(i));
        }
        batch.reset().forEach(column -> all.add(prefix + syntax.quote(column.name()) + " = default"));
        return all.toString();
    }

    /** An update or a delete. An empty condition matches every row. */
    static String change(Syntax syntax, RowBatch batch, String assignments, String condition) {
        String table = syntax.rowsOf(batch.table());
        String one = syntax.oneRow(batch.operation());
        if (batch.match() == Match.ONE && !one.isEmpty()) {
            return Syntax.format(one, table, assignments, condition.isEmpty() ? "1 = 1" : condition);
        }
        return (batch.operation() == Operation.UPDATE
                        ? "update " + table + " set " + assignments
                        : "delete from " + table)
                + (condition.isEmpty() ? "" : " where " + condition);
    }

    private static List<TableColumn> inserted(RowBatch batch) {
        return batch.set().isEmpty() ? batch.table().columns().subList(0, 1) : batch.set();
    }

    private static String tuple(List<TableColumn> columns, Function<TableColumn, String> each) {
        return columns.stream().map(each).collect(Collectors.joining(", ", "(", ")"));
    }
}
