package io.bactrian.camel.internal.endpoints;

import io.bactrian.internal.options.TargetOptions;
import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * Makes the target that some stock endpoints stand for. Factories are found by {@link ServiceLoader}, so each must load
 * without its client library.
 */
public interface TargetFactory {
    /** The schemes that it takes. With none, it takes those that no other factory does. */
    Set<String> schemes();

    /** The names of the options that only its targets have. */
    default Set<String> settings() {
        return Set.of();
    }

    /**
     * For a target that has no Camel component: the names of the options that take the place of a stock endpoint's.
     * {@link TargetRequest#options} holds them as they were written.
     */
    default Optional<Set<String>> optionsWithoutComponent() {
        return Optional.empty();
    }

    /** Refuses the options that its targets cannot honour. */
    default void check(String scheme, TargetOptions options) {}

    /** The table that the stock endpoint names, if it does. It stands in for the option {@code table}. */
    default Optional<String> table(String uri, Map<String, Object> options) {
        return Optional.empty();
    }

    /** Connects to nothing. A target that is a Camel service or closeable is stopped with its producer. */
    Target open(TargetRequest request);
}
