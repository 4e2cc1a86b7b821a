package io.bactrian.catalog.internal.envelope;

import io.bactrian.Shape;
import io.bactrian.spi.Table;
import java.util.List;
import java.util.Optional;

/** Fills in what an event leaves open, from where it is going. The shapes that it is asked about have a name alone. */
public interface Destination {
    /** Knows nothing. */
    Destination UNKNOWN = new Destination() {};

    /** The key of an entity whose events come without theirs. */
    default List<String> key(Shape entity) {
        return List.of();
    }

    /** The table of an entity whose events come without a schema. Its types tell a date from a number. */
    default Optional<Table> table(Shape entity) {
        return Optional.empty();
    }
}
