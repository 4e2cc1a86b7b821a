package io.bactrian.camel.internal.exchange.mongodb;

import io.bactrian.Change;
import io.bactrian.Column;
import io.bactrian.Operation;
import io.bactrian.camel.internal.exchange.rows.PassingSession;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A MongoDB session that behaves as the stock insert does. Its notes are the documents that it inserted. */
final class MongoSession extends PassingSession<Change> {
    private final boolean documents;
    private List<Column> columns = List.of();
    private List<String> key = List.of();

    /** {@code documents}: whether its rows are {@link MongoRows}. */
    MongoSession(Session rows, boolean documents) {
        super(rows);
        this.documents = documents;
    }

    @Override
    public boolean expect(String name, List<Column> expected, List<String> keyColumns) {
        columns = expected;
        key = keyColumns;
        return super.expect(name, expected, keyColumns);
    }

    /** MongoDB makes a collection at its first insert, and no index. */
    @Override
    public Optional<Table> describe(String name) {
        return rows.describe(name).or(() -> {
            rows.create(name, columns, List.of());
            rows.expect(name, columns, key);
            return rows.describe(name);
        });
    }

    @Override
    public boolean write(RowBatch batch) {
        if (!documents || batch.operation() == Operation.UPDATE) {
            return rows.write(documents ? keepingId(batch) : batch);
        }
        boolean written = rows.write(batch);
        batch.origins().stream().filter(Objects::nonNull).forEach(this::note);
        return written;
    }

    /** A document that is overwritten by another key keeps its {@code _id}. */
    private static RowBatch keepingId(RowBatch batch) {
        int id = batch.set().stream().map(TableColumn::name).toList().indexOf(MongoRows.ID);
        if (id < 0) {
            return batch;
        }
        List<TableColumn> set = new ArrayList<>(batch.set());
        set.remove(id);
        List<@Nullable Object[]> values = new ArrayList<>();
        for (@Nullable Object[] row : batch.rows()) {
            @Nullable Object[] rest = Arrays.copyOf(row, row.length - 1);
            System.arraycopy(row, id + 1, rest, id, rest.length - id);
            values.add(rest);
        }
        return new RowBatch(
                batch.table(),
                Operation.UPDATE,
                set,
                batch.reset(),
                batch.where(),
                batch.match(),
                batch.ordered(),
                values);
    }
}
