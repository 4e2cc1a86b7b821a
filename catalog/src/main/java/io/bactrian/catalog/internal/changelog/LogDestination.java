package io.bactrian.catalog.internal.changelog;

import io.bactrian.spi.OutageException;
import java.util.Map;

/** Takes the files, messages or rows of a change log. A failure is an {@link OutageException}, and the same is sent again. */
public interface LogDestination extends AutoCloseable {
    /** Connects, unless it has. */
    void start();

    /** Returns once the destination has taken the body. The headers are those of Camel's component for it. */
    void send(Object body, Map<String, Object> headers);

    @Override
    void close();
}
