package io.bactrian.internal.pipeline.write;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.internal.pipeline.lease.LeasedState;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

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
            return table.isEmpty() || !hasRows(leased, table.get());
        } catch (RefusalException | ConfigurationException unreadable) {
            return false;
        } finally {
            leased.session.rollback();
        }
    }

    private static boolean hasRows(LeasedState leased, Table table) {
        try {
            leased.session.scan(table, List.of(), row -> {
                throw new CancellationException();
            });
            return false;
        } catch (CancellationException found) {
            return true;
        }
    }
}
