package io.bactrian.camel.internal.source;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.OutageException;

/** The source of one pipeline, not yet connected. */
public interface SourceConnector {
    DebeziumOptions options();

    /**
     * Connects.
     *
     * @throws OutageException if the server is out of reach
     * @throws ConfigurationException if it refuses the login
     */
    SourceDatabase connect();
}
