package io.bactrian.internal.mapping;

import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some columns of a table, such as those of an index, whose values make a {@link Key}. */
public final class Columns {
    private final String scope;
    private final int[] positions;
    private final List<TableColumn> list;
    private final BitSet bits = new BitSet();
    private final boolean exact;

    /** Keys of equal scope are comparable: both ends of a foreign key have the same. */
    public Columns(String scope, Table table, int[] positions) {
        this.scope = scope;
        this.positions = positions;
        this.list = Arrays.stream(positions).mapToObj(table.columns()::get).toList();
        this.exact = list.stream().allMatch(TableColumn::exact);
        Arrays.stream(positions).forEach(bits::set);
    }

    /** The named columns; those that the table lacks are left out. */
    static Columns named(String scope, Table table, Collection<String> names) {
        return new Columns(
                scope,
                table,
                names.stream()
                        .mapToInt(table::indexOf)
                        .filter(position -> position >= 0)
                        .distinct()
                        .toArray());
    }

    public int[] positions() {
        return positions;
    }

    public List<TableColumn> list() {
        return list;
    }

    public boolean isEmpty() {
        return positions.length == 0;
    }

    /** Whether the target tells apart all values that differ. */
    public boolean exact() {
        return exact;
    }

    /** The positions as a set, which the caller leaves as it is. */
    public BitSet bits() {
        return bits;
    }

    public boolean within(Columns others) {
        return others.list.containsAll(list);
    }

    /** Null if there are no columns, or the row has NULL or no value in one. */
    public @Nullable Key key(@Nullable Image row) {
        return row == null || isEmpty() ? null : Key.of(scope, row, positions);
    }

    /** As {@link #key}, but equal for rows that the target may call equal. */
    public @Nullable Key likeness(@Nullable Image row) {
        Key key = key(row);
        return key == null || exact ? key : key.folded();
    }

    public Map<String, Object> toMap(Image row) {
        return new NamedValues(list, row.values(positions));
    }
}
