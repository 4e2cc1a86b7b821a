package io.bactrian.internal.audit;

import io.bactrian.Column;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares rows as a target would hold them, and reads back the rows of exception records. */
final class Images {
    static final Transaction OPERATOR = new Transaction("operator", "", 0, false);

    private Images() {}

    /** The columns among these that both rows know, and in which they differ. */
    static List<String> differing(Session session, Table table, int[] columns, Image one, Image other) {
        List<String> names = new ArrayList<>(0);
        for (int position : columns) {
            if (one.knows(position)
                    && other.knows(position)
                    && !Objects.deepEquals(one.get(position), other.get(position))) {
                TableColumn column = table.columns().get(position);
                if (!Objects.equals(
                        Values.identity(comparable(session, column, one.get(position))),
                        Values.identity(comparable(session, column, other.get(position))))) {
                    names.add(column.name());
                }
            }
        }
        return names;
    }

    static @Nullable Object comparable(Session session, TableColumn column, @Nullable Object value) {
        return value == null || value == Row.ABSENT ? null : session.comparable(column, value);
    }

    static int[] all(Table table) {
        return IntStream.range(0, table.columns().size()).toArray();
    }

    /** A record's row, whose values are as JSON gives them back. Columns that the table no longer has are left out. */
    static Image recorded(Table table, @Nullable Map<String, Object> row) {
        Object[] values = new Object[table.columns().size()];
        Arrays.fill(values, Row.ABSENT);
        if (row != null) {
            row.forEach((name, value) -> {
                int position = table.indexOf(name);
                if (position >= 0) {
                    values[position] = value instanceof String text
                            ? Values.parse(
                                    text, table.columns().get(position).type().kind())
                            : Values.normalize(value);
                }
            });
        }
        return Image.of(table, all(table), values);
    }

    /** The shape of rows of a binding's entity that have these columns of the target's table. */
    static Shape shape(Binding binding, int[] columns) {
        List<Column> own = Arrays.stream(columns)
                .mapToObj(binding.table().columns()::get)
                .map(column -> new Column(column.name(), column.type()))
                .toList();
        return new Shape(
                binding.shape().schema(),
                binding.shape().table(),
                own,
                binding.key().list().stream().map(TableColumn::name).toList());
    }

    /** The columns that should hold what the source's do. */
    static int[] copied(Binding binding) {
        BitSet columns = (BitSet) binding.carried().bits().clone();
        columns.andNot(binding.computed());
        columns.andNot(binding.generated());
        return columns.stream().toArray();
    }
}
