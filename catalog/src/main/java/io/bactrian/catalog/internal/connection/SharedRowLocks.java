package io.bactrian.catalog.internal.connection;

import io.bactrian.catalog.jdbc.Rows;
import java.util.Optional;

/** The {@link Rows} of a product whose queries can lock rows against writers alone. */
public interface SharedRowLocks {
    /** What ends such a query, which waits for a writer and then sees its row. */
    Optional<String> shareClause();
}
