package io.bactrian.catalog.internal.envelope;

import io.bactrian.ColumnType;
import java.util.List;
import java.util.stream.Collectors;

/** Lists as the text of PostgreSQL's arrays. */
public final class ArrayLiterals {
    private ArrayLiterals() {}

    /** Whether a column of this type takes such text. */
    public static boolean isArray(ColumnType type) {
        return type.kind() == ColumnType.Kind.OTHER && type.declaration().endsWith("[]");
    }

    /** A list of lists has one more dimension. */
    public static String of(List<?> items) {
        return !items.isEmpty() && items.stream().allMatch(List.class::isInstance)
                ? items.stream().map(item -> of((List<?>) item)).collect(Collectors.joining(",", "{", "}"))
                : Composites.array(items, Untyped::plain);
    }
}
