package io.bactrian;

import io.bactrian.internal.CopyLine;
import io.bactrian.internal.RowInternals;
import io.bactrian.internal.Values;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One image of a row, as a read-only map from column to value. {@link ColumnType.Kind} lists the values' classes.
 *
 * <p>A column that the source did not send is no key of the map, which is not the same as NULL. PostgreSQL leaves out a
 * large value that an update did not touch, and all but the key of a deleted row.
 */
public final class Row extends AbstractMap<String, Object> {
    /** Stands for a value that the source did not send, in {@link #of} and {@link #value}. */
    public static final Object ABSENT = Absent.ABSENT;

    private enum Absent {
        ABSENT
    }

    private static final Object[] NONE = {};

    static {
        RowInternals.grant(new RowInternals() {
            @Override
            protected Row keeping(Shape shape, CopyLine line) {
                return new Row(shape, NONE, line);
            }

            @Override
            protected @Nullable CopyLine line(Row row) {
                return row.line;
            }

            @Override
            public int weight(Row row) {
                return row.weight();
            }
        });
    }

    private final Shape shape;

    /** The values, unless it keeps a line instead. */
    private final @Nullable Object[] given;

    private final @Nullable CopyLine line;

    /** 0 until it is asked for. Two threads would work out the same. */
    private int weight;

    private Row(Shape shape, @Nullable Object[] values) {
        this(shape, values, null);
    }

    private Row(Shape shape, @Nullable Object[] given, @Nullable CopyLine line) {
        this.shape = shape;
        this.given = given;
        this.line = line;
    }

    private int weight() {
        int sum = weight;
        if (sum == 0) {
            sum = line == null ? 0 : line.weight(shape.columns().size());
            for (Object value : given) {
                sum += Values.weight(value);
            }
            weight = sum;
        }
        return sum;
    }

    private @Nullable Object[] cells() {
        return line == null ? given : line.values();
    }

    /**
     * A row with one value for each column of the shape. Values take their kind's class, so an {@code Integer} becomes a
     * {@code Long}. It may keep the array, which must not change afterwards.
     */
    @SuppressWarnings("ReferenceEquality") // the array is copied only if a value was replaced
    public static Row of(Shape shape, @Nullable Object... values) {
        if (values.length != shape.columns().size()) {
            throw new IllegalArgumentException(values.length + " values do not fit " + shape);
        }
        @Nullable Object[] own = values;
        for (int i = 0; i < values.length; i++) {
            Object converted = converted(values[i]);
            if (converted != values[i]) {
                own = own == values ? Arrays.copyOf(values, values.length, Object[].class) : own;
                own[i] = converted;
            }
        }
        return new Row(shape, own);
    }

    private static @Nullable Object converted(@Nullable Object value) {
        try {
            return value == null || value instanceof String || value instanceof Long ? value : Values.normalize(value);
        } catch (IllegalArgumentException ofNoKind) {
            return value; // for the target to judge
        }
    }

    /** A row of which no value was sent. */
    static Row absent(Shape shape) {
        Object[] values = new Object[shape.columns().size()];
        Arrays.fill(values, ABSENT);
        return new Row(shape, values);
    }

    public Shape shape() {
        return shape;
    }

    /** The value at a position of the shape, or {@link #ABSENT}. */
    public @Nullable Object value(int position) {
        return cells()[position];
    }

    /** This row with a column set or added. The column's type follows the value, where it is of another kind. */
    public Row with(String column, @Nullable Object value) {
        Object plain = Values.normalize(value);
        int position = shape.indexOf(column);
        ColumnType known = position < 0 ? null : shape.columns().get(position).type();
        return with(
                new Column(column, known != null && Values.fits(plain, known.kind()) ? known : Values.typeOf(plain)),
                plain);
    }

    /** This row with a column of the given type set or added. */
    public Row with(Column column, @Nullable Object value) {
        Shape wider = shape.with(column);
        Object[] changed = Arrays.copyOf(cells(), wider.columns().size());
        changed[wider.indexOf(column.name())] = Values.normalize(value);
        return new Row(wider, changed);
    }

    /** This row with a column's value replaced. A value that is NULL, or was not sent, stays so. */
    public Row map(String column, UnaryOperator<Object> function) {
        Object value = get(column);
        return value == null ? this : with(column, function.apply(value));
    }

    /** This row without a column. */
    public Row without(String column) {
        int position = shape.indexOf(column);
        if (position < 0) {
            return this;
        }
        @Nullable Object[] values = cells();
        Object[] rest = Arrays.copyOf(values, values.length - 1);
        System.arraycopy(values, position + 1, rest, position, rest.length - position);
        return new Row(shape.without(column), rest);
    }

    /**
     * This row with a column under another name, if it has that column. The column keeps its type, its position and its
     * part in the key.
     *
     * @throws IllegalArgumentException if another column has the new name
     */
    public Row rename(String column, String name) {
        return shape.indexOf(column) < 0 ? this : new Row(shape.rename(column, name), given, line);
    }

    @Override
    public @Nullable Object get(@Nullable Object column) {
        int position = positionOf(column);
        return position < 0 ? null : cells()[position];
    }

    @Override
    public boolean containsKey(@Nullable Object column) {
        return positionOf(column) >= 0;
    }

    private int positionOf(@Nullable Object column) {
        int position = column instanceof String name ? shape.indexOf(name) : -1;
        return position >= 0 && cells()[position] == ABSENT ? -1 : position;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        @Nullable Object[] values = cells();
        Map<String, Object> sent = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            if (values[i] != ABSENT) {
                sent.put(shape.columns().get(i).name(), values[i]);
            }
        }
        return Collections.unmodifiableMap(sent).entrySet();
    }

    /** As for any map, except that bytes are compared by content. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Map<?, ?> map && byContent(this).equals(byContent(map));
    }

    @Override
    public int hashCode() {
        return byContent(this).hashCode();
    }

    private static Map<Object, Object> byContent(Map<?, ?> row) {
        Map<Object, Object> comparable = new HashMap<>();
        row.forEach((column, value) ->
                comparable.put(column, value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value));
        return comparable;
    }
}
