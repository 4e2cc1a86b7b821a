package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.util.Optional;

/** Finds out whether an entity starts on a table without rows, which {@code staleRows=AUTO} goes by. */
final class EmptyTables {
    private EmptyTables() {}

    /** A table that does not exist is empty, and one that cannot be read is not. */
    static boolean test(LeasedState leased, Shape shape) {
        if (leased.session.sink().isPresent()) {
            return true;
        }
        try {
            Optional<Table> table =
                    leased.session.describe(leased.bindings.options(shape).tableFor(shape));
            return table.isEmpty() || leased.session.isEmpty(table.get());
        } catch (RefusalException | ConfigurationException unreadable) {
            return false;
        } finally {
            leased.session.rollback();
        }
    }
}
