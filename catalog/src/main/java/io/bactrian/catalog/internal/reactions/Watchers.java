package io.bactrian.catalog.internal.reactions;

import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.PassingValues;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;

/** The {@link Rows} of a product that tells all that watches a table. */
public interface Watchers {
    /** See {@link PassingValues#unwatched}. */
    Map<String, PassingValues.Test> unwatched(Collection<Table> tables) throws SQLException;
}
