package io.bactrian.internal.audit;

import static java.util.Objects.requireNonNull;

import io.bactrian.Change;
import io.bactrian.internal.Values;
import io.bactrian.internal.mapping.Binding;
import io.bactrian.internal.mapping.Image;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a target's table that belong to some entities: all of them, or those that their constants mark. */
final class Scope {
    private final Session session;
    private final Binding binding;
    private final Image constants;
    private final int[] copied;
    private final int[] identity;
    private final String name;
    private final Digest whole;

    Scope(Session session, Binding binding) {
        this.session = session;
        this.binding = binding;
        this.constants = requireNonNull(binding.before(Change.truncate(binding.shape(), Images.OPERATOR), null));
        this.copied = Images.copied(binding);
        this.identity = binding.key().isEmpty() ? copied : binding.key().positions();
        this.name = name(binding);
        this.whole = Digest.of(Collections.singletonList(name));
    }

    /** Equal for the bindings of one scope. */
    static String name(Binding binding) {
        return binding.table().id() + new TreeMap<>(binding.options().constants());
    }

    Binding binding() {
        return binding;
    }

    /** The columns that tell one row from another: the key's, or without a key all that are copied. */
    int[] identity() {
        return identity;
    }

    /** The columns that hold what the source's do. */
    int[] copied() {
        return copied;
    }

    Digest digest(Image row) {
        List<@Nullable Object> values = comparable(row, identity);
        if (values.size() == 1 && Values.identity(values.get(0)) instanceof Long number) {
            return whole.with(number);
        }
        values.add(name);
        return Digest.of(values);
    }

    /** A row's copied values, in the form in which they are compared. */
    List<@Nullable Object> values(Image row) {
        return comparable(row, copied);
    }

    /** A negative number that stands for a row's {@link #values}. */
    static long content(List<@Nullable Object> values) {
        return Digest.of(values).low() | Long.MIN_VALUE;
    }

    private List<@Nullable Object> comparable(Image row, int[] columns) {
        List<@Nullable Object> values = new ArrayList<>(columns.length + 1);
        for (int column : columns) {
            values.add(Images.comparable(session, binding.table().columns().get(column), row.get(column)));
        }
        return values;
    }

    /** Stands for all its rows at once. */
    Digest whole() {
        return whole;
    }

    /** Reads the identity of each row that is not marked as deleted. The consumer must not use the session. */
    void scan(Consumer<Image> rows) {
        scan(identity, rows);
    }

    /** The same, with more columns. */
    void scan(int[] more, Consumer<Image> rows) {
        Table table = binding.table();
        BitSet wanted = binding.softDeletes().columns();
        wanted.or(binding.constants().bits());
        Arrays.stream(identity).forEach(wanted::set);
        Arrays.stream(more).forEach(wanted::set);
        int[] select = wanted.stream().toArray();
        session.scan(table, wanted.stream().mapToObj(table.columns()::get).toList(), values -> {
            Image row = Image.of(table, select, values);
            if (!binding.softDeletes().marks(row)
                    && Images.differing(session, table, binding.constants().positions(), row, constants)
                            .isEmpty()) {
                rows.accept(row);
            }
        });
        session.rollback();
    }
}
