package io.bactrian.camel.internal.exchange.sql;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.camel.internal.exchange.sql.Insert.Source;
import io.bactrian.camel.internal.exchange.sql.UserSql.Call;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the user's insert into the update that sets what it would have set, by the same expressions. */
final class Updates {
    private Updates() {}

    /** Nothing if the statement does not show the key, or has nothing to set. */
    static Optional<Call> of(Insert insert, Change change, RowBatch batch, UnaryOperator<String> quote) {
        boolean moves = !Collections.disjoint(batch.set(), batch.where());
        Row old = moves ? change.before() : change.after();
        if (old == null || change.after() == null || batch.match() == RowBatch.Match.ONE) {
            return Optional.empty();
        }
        List<@Nullable TableColumn> columns = StatementRows.columns(insert, batch.table());
        List<@Nullable Object> now = StatementRows.call(change.after()).values();
        List<@Nullable Object> values = new ArrayList<>();
        StringJoiner set = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            TableColumn column = columns.get(i);
            Insert.Value value = insert.values().get(i);
            List<@Nullable Object> own = now.subList(value.from(), value.to());
            if (column != null
                    && column.access() == TableColumn.Access.WRITABLE
                    && value.source() != Source.GENERATED
                    && (moves || !batch.where().contains(column))
                    && !own.contains(Row.ABSENT)) {
                set.add(quote.apply(column.name()) + " = " + value.text());
                values.addAll(own);
            }
        }
        List<@Nullable Object> then = StatementRows.call(old).values();
        StringJoiner where = new StringJoiner(" and ");
        for (TableColumn column : batch.where()) {
            int position = columns.indexOf(column);
            if (position < 0 || insert.values().get(position).source() == Source.GENERATED) {
                return Optional.empty();
            }
            Insert.Value value = insert.values().get(position);
            where.add(quote.apply(column.name()) + " = " + value.text());
            values.addAll(then.subList(value.from(), value.to()));
        }
        return set.length() == 0 || where.length() == 0 || values.contains(Row.ABSENT)
                ? Optional.empty()
                : Optional.of(new Call("update " + insert.tableText() + " set " + set + " where " + where, values));
    }
}
