package io.bactrian.catalog;

import io.bactrian.ConfigurationException;
import io.bactrian.spi.OutageException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Adds a target that is not SQL. A route names it as {@code bactrian:<id>:<address>}, with the id of its {@link #entry},
 * and needs no Camel component for it. List the class in {@code META-INF/services/io.bactrian.catalog.TargetProvider}.
 */
public interface JsonStoreProvider extends TargetProvider {
    /** The names of its own options, such as {@code password}. Any that neither it nor Bactrian knows is refused. */
    default Set<String> options() {
        return Set.of();
    }

    /**
     * Connects.
     *
     * @param address what follows the id and its colon
     * @param options those of {@link #options} that the route sets
     * @throws ConfigurationException if the address, an option or the login is wrong
     * @throws OutageException if the store cannot be reached
     */
    JsonStore open(String address, Map<String, String> options);

    /** The provider whose entry has this id, from where {@link Catalog#load} looks. */
    static Optional<JsonStoreProvider> find(String id) {
        Catalog catalog = Catalog.load();
        return catalog.find(id)
                .filter(entry -> entry.id().equals(id))
                .map(entry -> catalog.provider(id))
                .filter(JsonStoreProvider.class::isInstance)
                .map(JsonStoreProvider.class::cast);
    }
}
