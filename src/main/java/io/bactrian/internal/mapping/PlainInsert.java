package io.bactrian.internal.mapping;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.InsertedRows;
import io.bactrian.internal.options.EntityOptions;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The insert of a source's rows as they are, into a table where that depends on no other table and starts nothing. If the
 * target takes it, there was nothing to decide.
 */
public final class PlainInsert {
    private final Binding binding;
    private final int[] carried;
    private final List<TableColumn> set;

    private PlainInsert(Binding binding, int[] carried, List<TableColumn> set) {
        this.binding = binding;
        this.carried = carried;
        this.set = set;
    }

    /** Null if the binding has no such insert. */
    public static @Nullable PlainInsert of(Binding binding) {
        Table table = binding.table();
        ColumnPositions layout = new ColumnPositions(binding.shape(), table);
        int[] carried = IntStream.range(0, binding.shape().columns().size())
                .filter(i -> layout.inTable(i) >= 0 && !binding.generated().get(layout.inTable(i)))
                .toArray();
        List<TableColumn> set = Arrays.stream(carried)
                .mapToObj(i -> table.columns().get(layout.inTable(i)))
                .distinct()
                .toList();
        return set.size() == carried.length && !layout.converts() && addsNothing(binding.options()) && isInert(binding)
                ? new PlainInsert(binding, carried, set)
                : null;
    }

    private static boolean addsNothing(EntityOptions options) {
        return options.constants().isEmpty()
                && options.onInsert().isEmpty()
                && options.mapping().dateFormat() == null
                && options.versionColumn() == null;
    }

    private static boolean isInert(Binding binding) {
        UniqueIndex key = binding.constraints().keyIndex();
        return !binding.table().triggers()
                && !binding.table().deferrable()
                && binding.reactions().unmet() == null
                && binding.constraints().references().isEmpty()
                && (key == null || key.plain());
    }

    public Binding binding() {
        return binding;
    }

    /** The batch for inserts that have a value for each column of the binding's shape. */
    public RowBatch batch(List<Change> inserts) {
        return new RowBatch(
                binding.table(),
                Operation.INSERT,
                set,
                List.of(),
                List.of(),
                RowBatch.Match.KEY,
                false,
                new InsertedRows(binding.shape(), carried, inserts),
                Collections.<@Nullable Change>unmodifiableList(inserts));
    }
}
