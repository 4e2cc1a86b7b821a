package io.bactrian.sources.internal.capture;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.internal.source.Alteration;
import io.bactrian.spi.OutageException;
import java.util.List;
import java.util.Optional;

/** The steps of a route between a pipeline's two ends. */
public interface RouteSteps {
    /**
     * Sends changes down the route as one exchange, and returns those that reached the target, as they reached it.
     *
     * @throws OutageException if the exchange failed
     */
    List<Change> pass(List<Change> changes);

    /** Throws a {@link ConfigurationException} if changes have reached the target outside of their exchange. */
    void check();

    /** Why an entity has to stop at an alteration, after which these steps would let hidden values through. */
    default Optional<String> objection(Alteration alteration) {
        return Optional.empty();
    }
}
