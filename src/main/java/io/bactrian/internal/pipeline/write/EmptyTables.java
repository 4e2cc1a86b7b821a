package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.RefusalException;

/** Finds out whether an entity starts on a table without rows, which {@code staleRows=AUTO} goes by. */
final class EmptyTables {
    private EmptyTables() {}

    /** A table that does not exist is empty, and one that cannot be read is not. */
    static boolean test(LeasedState leased, Shape shape) {
        if (leased.session.sink().isPresent()) {
            return true;
        }
        try {
            // A store without a schema describes only the columns that it was told of, which may be none yet.
            return leased.bindings
                    .table(shape)
                    .map(table -> !table.columns().isEmpty() && leased.session.isEmpty(table))
                    .orElseGet(() -> leased.bindings.unusable(shape).isEmpty());
        } catch (RefusalException | ConfigurationException unreadable) {
            return false;
        } finally {
            leased.session.rollback();
        }
    }
}
