package io.bactrian.catalog.internal.oracle;

import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets LOB columns after the others. Oracle refuses a long VARCHAR2 that is bound after a LOB, with ORA-24816. */
record LobsLastRows(Rows rows) implements Rows {
    private static final Set<String> LOBS =
            Set.of("clob", "nclob", "blob", "long", "long raw", "xmltype", "sys.xmltype");

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return rows.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        List<TableColumn> set = batch.set().stream()
                .sorted(Comparator.comparing(
                        column -> LOBS.contains(column.type().declaration())))
                .toList();
        if (set.equals(batch.set())) {
            return rows.write(batch);
        }
        int[] from = IntStream.range(0, set.size() + batch.where().size())
                .map(i -> i < set.size() ? batch.set().indexOf(set.get(i)) : i)
                .toArray();
        List<@Nullable Object[]> values = new ArrayList<>();
        batch.rows()
                .forEach(row ->
                        values.add(IntStream.of(from).mapToObj(i -> row[i]).toArray()));
        return rows.write(new RowBatch(
                batch.table(),
                batch.operation(),
                set,
                batch.reset(),
                batch.where(),
                batch.match(),
                batch.ordered(),
                values,
                batch.origins()));
    }
}
