package io.bactrian.spi;

import io.bactrian.ConfigurationException;

/** Where a pipeline writes. */
public interface Target {
    /** The name that messages call it by, such as the name of its {@code DataSource}. */
    String name();

    /**
     * Opens a session with no transaction under way. Sessions are independent of each other.
     *
     * @throws OutageException if the target cannot be reached
     * @throws ConfigurationException if it refuses the login, or is no product that Bactrian can write to
     */
    Session open();
}
