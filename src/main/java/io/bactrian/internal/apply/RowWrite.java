package io.bactrian.internal.apply;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.Operation;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One row for one statement: what is left of a step once the strategy has decided.
 *
 * @param before what the target's row is known to hold, which identifies it; null for an insert
 * @param after what to set; null for a delete
 * @param whole whether {@code after} has every column of the source's row
 * @param step the step that it comes from, where foreign keys, triggers or its origins need to know
 */
record RowWrite(
        Binding binding,
        Form form,
        @Nullable Image before,
        @Nullable Image after,
        boolean whole,
        @Nullable Step step) {

    private RowWrite(Binding binding, Form form, @Nullable Image before, @Nullable Image after, boolean whole) {
        this(binding, form, before, after, whole, null);
    }

    /**
     * All that rows must have in common to share a statement.
     *
     * @param mustMatch whether the plan was wrong if the statement finds no row
     * @param suspended whether it runs with the target's foreign keys and triggers off
     * @param origins the databases that its rows had come through before the source
     */
    record Form(
            String table,
            Operation operation,
            BitSet set,
            BitSet reset,
            BitSet where,
            RowBatch.Match match,
            boolean mustMatch,
            boolean suspended,
            List<String> origins) {

        Form(
                String table,
                Operation operation,
                BitSet set,
                BitSet reset,
                BitSet where,
                RowBatch.Match match,
                boolean mustMatch) {
            this(table, operation, set, reset, where, match, mustMatch, false, List.of());
        }
    }

    private static final BitSet NONE = new BitSet();

    static RowWrite insert(Binding binding, Image row) {
        BitSet set = row.known();
        set.andNot(binding.generated());
        return new RowWrite(
                binding,
                new Form(binding.table().id(), Operation.INSERT, set, NONE, NONE, RowBatch.Match.KEY, false),
                null,
                row,
                true);
    }

    /** {@code revives}: the row was soft-deleted, and loses its marks. */
    static RowWrite update(Binding binding, Image before, Image after, boolean whole, boolean revives) {
        BitSet set = after.known();
        BitSet where = where(binding, before);
        BitSet reset = revives ? binding.softDeletes().columns() : NONE;
        if (revives) {
            reset.andNot(set);
        }
        set.andNot(binding.generated());
        if (before.keeps(after, binding.key().positions())) {
            set.andNot(binding.key().bits());
        }
        Image matched = before;
        for (int column : binding.insertOnly()) {
            // It cannot be set, so the update applies only to a row that already has this value.
            if (set.get(column) && !binding.key().bits().get(column)) {
                set.clear(column);
                where.set(column);
                matched = matched.merge(after.only(binding.table(), new int[] {column}));
            }
        }
        return new RowWrite(
                binding,
                new Form(binding.table().id(), Operation.UPDATE, set, reset, where, match(binding), true),
                matched,
                after,
                whole);
    }

    static RowWrite delete(Binding binding, Image before) {
        return new RowWrite(
                binding,
                new Form(
                        binding.table().id(),
                        Operation.DELETE,
                        NONE,
                        NONE,
                        where(binding, before),
                        match(binding),
                        true),
                before,
                null,
                false);
    }

    /** Removes all the entity's rows, or with {@code marks} soft-deletes them. */
    static RowWrite truncate(Binding binding, Image scope, @Nullable Image marks) {
        Form form = new Form(
                binding.table().id(),
                marks == null ? Operation.DELETE : Operation.UPDATE,
                marks == null ? NONE : marks.known(),
                NONE,
                binding.constants().bits(),
                RowBatch.Match.ALL,
                false);
        return new RowWrite(binding, form, scope, marks, false);
    }

    /** Writes nothing, and reads a row as the writes before it have left it. */
    static RowWrite read(Binding binding, Image row) {
        return update(binding, row, row.only(binding.table(), binding.key().positions()), false, false);
    }

    /** This row, as a part of what a step writes. */
    RowWrite of(@Nullable Step cause) {
        if (cause == null
                || (!cause.suspended()
                        && cause.linkage() == null
                        && cause.origins().isEmpty())) {
            return this;
        }
        return new RowWrite(
                binding,
                new Form(
                        form.table,
                        form.operation,
                        form.set,
                        form.reset,
                        form.where,
                        form.match,
                        form.mustMatch,
                        cause.suspended(),
                        cause.origins()),
                before,
                after,
                whole,
                cause);
    }

    /** This update, for the row only while one of its columns still holds what {@code before} says. */
    RowWrite provided(int column) {
        BitSet where = (BitSet) form.where.clone();
        where.set(column);
        RowBatch.Match match = requireNonNull(before).get(column) == null ? RowBatch.Match.ONE : form.match;
        return new RowWrite(
                binding,
                new Form(form.table, form.operation, form.set, form.reset, where, match, form.mustMatch),
                before,
                after,
                whole);
    }

    /** This row, with no complaint if the statement does not find it. */
    RowWrite lenient() {
        return new RowWrite(
                binding,
                new Form(form.table, form.operation, form.set, form.reset, form.where, form.match, false),
                before,
                after,
                whole);
    }

    /** An update of a table whose every column is in the key has nothing to do. */
    boolean idle() {
        return form.operation == Operation.UPDATE && form.set.isEmpty() && form.reset.isEmpty();
    }

    private static BitSet where(Binding binding, Image before) {
        if (!binding.key().isEmpty()) {
            return (BitSet) binding.key().bits().clone();
        }
        BitSet where = before.known();
        where.andNot(binding.computed());
        return where;
    }

    private static RowBatch.Match match(Binding binding) {
        UniqueIndex index = binding.constraints().keyIndex();
        return binding.key().isEmpty()
                ? RowBatch.Match.ONE
                : index != null && index.plain() ? RowBatch.Match.KEY : RowBatch.Match.ALL;
    }

    /** A view, since few targets ask. */
    private static final class Origins extends AbstractList<@Nullable Change> {
        private final List<RowWrite> ops;

        Origins(List<RowWrite> ops) {
            this.ops = ops;
        }

        @Override
        public @Nullable Change get(int index) {
            Image after = ops.get(index).after;
            return after == null ? null : after.origin();
        }

        @Override
        public int size() {
            return ops.size();
        }
    }

    /** The batch that writes these rows, which all have one form. */
    static RowBatch batch(List<RowWrite> ops, boolean ordered) {
        Form form = ops.get(0).form;
        Table table = ops.get(0).binding.table();
        int[] set = form.set.stream().toArray();
        int[] where = form.where.stream().toArray();
        List<@Nullable Object[]> rows = new ArrayList<>(ops.size());
        for (RowWrite op : ops) {
            Object[] row = new Object[set.length + where.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = i < set.length
                        ? requireNonNull(op.after).get(set[i])
                        : requireNonNull(op.before).get(where[i - set.length]);
            }
            rows.add(row);
        }
        Function<BitSet, List<TableColumn>> columns =
                bits -> bits.stream().mapToObj(table.columns()::get).toList();
        return new RowBatch(
                table,
                form.operation,
                columns.apply(form.set),
                columns.apply(form.reset),
                columns.apply(form.where),
                form.match,
                ordered,
                rows,
                new Origins(ops));
    }
}
