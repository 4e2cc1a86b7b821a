package io.bactrian.internal.mapping;

import io.bactrian.ColumnType;
import io.bactrian.internal.Values;
import io.bactrian.internal.options.ColumnExpression;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.spi.Table;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a row that {@code onDelete} columns mark as deleted. To the source that row is gone, so an insert of its key is
 * no conflict. A column tells if its expression is a literal of its own, or if no other operation sets it.
 */
public final class SoftDeletes {
    private static final Object ANY = new Object();

    private final Map<Integer, Object> marks = new HashMap<>();
    private final BitSet columns = new BitSet();

    SoftDeletes(EntityOptions options, Table table, Columns carried) {
        options.onDelete().forEach((column, expression) -> {
            int position = table.indexOf(column);
            if (position < 0) {
                return;
            }
            columns.set(position);
            List<String> others = Stream.of(
                            options.onInsert().get(column), options.onUpdate().get(column))
                    .filter(Objects::nonNull)
                    .map(ColumnExpression::text)
                    .toList();
            if (expression.literal() && !others.contains(expression.text())) {
                marks.put(
                        position,
                        Values.parse(
                                expression.text(),
                                table.columns().get(position).type().kind()));
            } else if (others.isEmpty() && !carried.bits().get(position)) {
                marks.put(position, ANY);
            }
        });
    }

    public boolean marks(Image row) {
        return !marks.isEmpty()
                && marks.entrySet().stream().allMatch(mark -> {
                    Object value = row.get(mark.getKey());
                    return mark.getValue() == ANY
                            ? value != null
                            : Objects.equals(plain(value), plain(mark.getValue()));
                });
    }

    /** MySQL's booleans are numbers, and CHAR pads. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof String text) {
            return Values.parse(text.stripTrailing(), ColumnType.Kind.BOOLEAN) instanceof Boolean flag
                    ? plain(flag)
                    : text.stripTrailing();
        }
        return value instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : Values.identity(value);
    }

    /** The columns that go back to their defaults when the key is inserted again, unless the insert sets them. */
    public BitSet columns() {
        return (BitSet) columns.clone();
    }
}
