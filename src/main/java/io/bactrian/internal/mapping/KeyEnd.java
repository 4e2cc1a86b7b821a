package io.bactrian.internal.mapping;

import io.bactrian.spi.ForeignKey;
import io.bactrian.spi.ForeignKey.Action;
import org.jspecify.annotations.Nullable;

/** One table's end of a foreign key. The values of both ends' columns are comparable. */
public record KeyEnd(ForeignKey key, Columns columns) {
    /** Whether a write to the parent may take away a value that children refer to. {@code after} is null for a delete. */
    public boolean isWithdrawn(@Nullable Image before, @Nullable Image after) {
        return before != null && (after == null || !before.keeps(after, columns.positions()));
    }

    public Action action(boolean deleting) {
        return deleting ? key.onDelete() : key.onUpdate();
    }
}
