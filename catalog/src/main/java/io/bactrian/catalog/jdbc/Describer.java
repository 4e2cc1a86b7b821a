package io.bactrian.catalog.jdbc;

import io.bactrian.spi.Reactions;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads what a table is. */
public interface Describer {
    /** The schema of a name that has none; empty if there is no such schema. */
    default String defaultSchema(Link link) throws SQLException {
        return Objects.requireNonNullElse(link.connection().getSchema(), "");
    }

    /**
     * The table of exactly this name.
     *
     * @throws RefusalException if it cannot be written safely
     */
    Optional<Table> describe(Link link, String schema, String name) throws SQLException;

    /** See {@link Reactions#triggers}. */
    default Optional<List<Reactions.Trigger>> triggers(Link link, Table table) throws SQLException {
        return Reactions.NONE.triggers(table);
    }
}
