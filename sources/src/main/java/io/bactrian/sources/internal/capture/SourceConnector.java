package io.bactrian.sources.internal.capture;

import io.bactrian.ConfigurationException;
import io.bactrian.Shape;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import io.bactrian.spi.OutageException;
import java.util.List;

/** The source of one pipeline, not yet connected. */
public interface SourceConnector {
    DebeziumOptions options();

    /** Whether the include and exclude options select a table, which need not exist. */
    default boolean selects(Shape table) {
        return options().columnMappers() == null || options().selects(table.schema(), table.table());
    }

    /** What the snapshot locks and promises under these options. It needs no connection. */
    List<Finding> terms();

    /**
     * Connects.
     *
     * @throws OutageException if the server is out of reach
     * @throws ConfigurationException if it refuses the login
     */
    SourceDatabase connect();
}
