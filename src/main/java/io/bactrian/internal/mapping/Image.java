package io.bactrian.internal.mapping;

import io.bactrian.Change;
import io.bactrian.Row;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of a row, by the positions of the target table's columns. The rest is {@link Row#ABSENT}. */
public final class Image {
    private final @Nullable Object[] values;
    private @Nullable Change origin;

    private Image(@Nullable Object[] values) {
        this.values = values;
    }

    /** A row of which nothing is known yet. */
    public static Image unknown(Table table) {
        Object[] values = new Object[table.columns().size()];
        Arrays.fill(values, Row.ABSENT);
        return new Image(values);
    }

    /** A row of which these columns have these values. */
    public static Image of(Table table, int[] columns, @Nullable Object[] values) {
        Image image = unknown(table);
        for (int i = 0; i < columns.length; i++) {
            image.values[columns[i]] = values[i];
        }
        return image;
    }

    /** The change that sets these values, if one does. */
    public @Nullable Change origin() {
        return origin;
    }

    Image from(@Nullable Change change) {
        origin = change;
        return this;
    }

    public @Nullable Object get(int column) {
        return values[column];
    }

    void set(int column, @Nullable Object value) {
        values[column] = value;
    }

    public boolean knows(int column) {
        return values[column] != Row.ABSENT;
    }

    public boolean knows(int[] columns) {
        for (int column : columns) {
            if (!knows(column)) {
                return false;
            }
        }
        return true;
    }

    public BitSet known() {
        BitSet known = new BitSet(values.length);
        for (int i = 0; i < values.length; i++) {
            if (knows(i)) {
                known.set(i);
            }
        }
        return known;
    }

    public Object[] values(int[] columns) {
        Object[] chosen = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            chosen[i] = values[columns[i]];
        }
        return chosen;
    }

    /** This row with nothing known but these columns. */
    public Image only(Table table, int[] columns) {
        return of(table, columns, values(columns));
    }

    /** This row after an update that sets what {@code newer} knows. */
    public Image merge(Image newer) {
        Object[] merged = values.clone();
        for (int i = 0; i < merged.length; i++) {
            if (newer.knows(i)) {
                merged[i] = newer.values[i];
            }
        }
        return new Image(merged).from(newer.origin);
    }

    /** Whether an update to {@code newer} certainly leaves these columns as they are. */
    public boolean keeps(Image newer, int[] columns) {
        for (int column : columns) {
            if (newer.knows(column)
                    && !Objects.equals(Values.identity(values[column]), Values.identity(newer.values[column]))) {
                return false;
            }
        }
        return true;
    }

    /** The known values by their columns' names, read-only. */
    public Map<String, Object> toMap(Table table) {
        return new NamedValues(table.columns(), values);
    }
}
