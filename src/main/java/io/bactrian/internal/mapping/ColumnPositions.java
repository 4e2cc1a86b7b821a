package io.bactrian.internal.mapping;

import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Where each column of a shape is in a table. */
final class ColumnPositions {
    private static final Set<Kind> NUMBERS =
            EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.REAL, Kind.DOUBLE);

    private final int[] positions;

    /** The bit strings that go to a column of numbers, which would take their ones and zeros for decimal digits. */
    private final int[] binaryNumbers;

    ColumnPositions(Shape shape, Table table) {
        this.positions = shape.columns().stream()
                .mapToInt(column -> table.indexOf(column.name()))
                .toArray();
        this.binaryNumbers = IntStream.range(0, positions.length)
                .filter(i -> positions[i] >= 0
                        && shape.columns().get(i).type().kind() == Kind.BITS
                        && NUMBERS.contains(
                                table.columns().get(positions[i]).type().kind()))
                .toArray();
    }

    /** The table's position for one of the shape's, or -1. */
    int inTable(int position) {
        return positions[position];
    }

    /** Whether {@link #copy} changes some values. */
    boolean converts() {
        return binaryNumbers.length > 0;
    }

    void copy(Row row, Image image) {
        for (int i = 0; i < positions.length; i++) {
            if (positions[i] >= 0) {
                image.set(positions[i], row.value(i));
            }
        }
        for (int i : binaryNumbers) {
            if (row.value(i) instanceof String bits && bits.matches("[01]+")) {
                image.set(positions[i], Values.identity(new BigDecimal(new BigInteger(bits, 2))));
            }
        }
    }
}
