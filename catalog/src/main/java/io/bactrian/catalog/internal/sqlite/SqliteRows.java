package io.bactrian.catalog.internal.sqlite;

import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.PlainRows;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plain rows, but for the keyword DEFAULT, which SQLite's updates lack: the default is worked out first, and bound. */
final class SqliteRows implements Rows {
    private final Link link;
    private final PlainRows plain;

    SqliteRows(Link link) {
        this.link = link;
        this.plain = new PlainRows(link);
    }

    @Override
    public List<@Nullable Object @Nullable []> find(
            Table table, List<TableColumn> by, List<@Nullable Object[]> keys, List<TableColumn> select)
            throws SQLException {
        return plain.find(table, by, keys, select);
    }

    @Override
    public boolean write(RowBatch batch) throws SQLException {
        if (batch.reset().isEmpty()) {
            return plain.write(batch);
        }
        List<String> defaults = new ArrayList<>();
        for (TableColumn column : batch.reset()) {
            defaults.addAll(link.strings(
                    "select coalesce(dflt_value, 'null') from pragma_table_xinfo(?) where name = ?",
                    batch.table().name(),
                    column.name()));
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (@Nullable Object[] row : batch.rows()) {
            @Nullable
            Object[] values = link.query(
                            "select " + String.join(", ", defaults), found -> link.read(found, 1, batch.reset()))
                    .get(0);
            rows.add(Stream.concat(Stream.of(values), Stream.of(row)).toArray());
        }
        List<TableColumn> set =
                Stream.concat(batch.reset().stream(), batch.set().stream()).toList();
        return plain.write(new RowBatch(
                batch.table(), batch.operation(), set, List.of(), batch.where(), batch.match(), batch.ordered(), rows));
    }
}
