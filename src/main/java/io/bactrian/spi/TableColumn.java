package io.bactrian.spi;

import io.bactrian.ColumnType;

/**
 * A column of a target's table.
 *
 * @param exact whether two different values are always different to the target; not so under a collation that ignores
 *     case, accents or trailing spaces
 */
public record TableColumn(String name, ColumnType type, Access access, boolean exact) {
    /** Which statements may set a column. */
    public enum Access {
        WRITABLE,
        /** An identity column that takes a value on insert only. */
        INSERT_ONLY,
        /** The target computes it. */
        GENERATED
    }
}
