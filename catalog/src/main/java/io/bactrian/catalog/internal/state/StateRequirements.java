package io.bactrian.catalog.internal.state;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Link;
import java.sql.SQLException;

/** A dialect whose servers can hold a pipeline's state only with certain settings. */
public interface StateRequirements {
    /**
     * Runs in a transaction, before the state is used.
     *
     * @throws ConfigurationException if this server lacks such a setting
     */
    void checkForState(Link link) throws SQLException;
}
