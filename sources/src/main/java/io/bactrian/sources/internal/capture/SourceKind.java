package io.bactrian.sources.internal.capture;

import io.bactrian.ConfigurationException;
import io.bactrian.sources.internal.debezium.DebeziumOptions;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Function;

/**
 * A kind of database that changes are read from. Kinds are found by {@link ServiceLoader}, so an implementation must load
 * without its Debezium connector on the class path.
 */
public interface SourceKind {
    /** The scheme of the stock endpoint that configures it, such as {@code debezium-postgres}. */
    String scheme();

    /**
     * Checks a route's options, and returns what makes the connector once the pipeline's name is known.
     *
     * @throws ConfigurationException if an option is wrong
     */
    Function<String, SourceConnector> prepare(DebeziumOptions options);

    static List<SourceKind> all() {
        return ServiceLoader.load(SourceKind.class, SourceKind.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }
}
