package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.Change;
import io.bactrian.Shape;
import io.bactrian.Transaction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the changes that are written for the items of one exchange. */
public interface ChangeMaker {
    /**
     * The inserts of an item that is no change.
     *
     * @throws IllegalArgumentException if it is not what this target takes
     */
    List<Change> inserts(@Nullable Object item, Transaction transaction);

    /** A key or a row of the target's, with its values as the route knows them. */
    default Map<String, Object> present(Map<String, Object> row) {
        return row;
    }

    /** Whether its rows hold fields alone, so that options may rename and filter them. */
    default boolean takesMapping() {
        return false;
    }

    /** The part of a shape that the table must have columns for. */
    default Shape columns(Shape shape) {
        return shape;
    }

    default Change adapt(Change change) {
        return change;
    }
}
