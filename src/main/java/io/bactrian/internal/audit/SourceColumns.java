package io.bactrian.internal.audit;

import io.bactrian.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a source tells an {@link Inspection} about a table's columns, beyond its shape. Columns have the source's names. */
public interface SourceColumns {
    /** For a source that tells nothing. */
    SourceColumns NONE = new SourceColumns() {};

    /** Each column's type as it was declared, such as {@code tinyint(1)} or {@code enum('S','L')}. */
    default Map<String, String> declarations(Shape table) {
        return Map.of();
    }

    /**
     * Reads the table for dates that are no day from the year 1 to 9999, such as {@code 0000-00-00} or {@code infinity}.
     *
     * @return for each column that has some, the lowest and the highest as text; nothing if the search took too long
     */
    default Optional<Map<String, List<String>>> oddDates(Shape table) {
        return Optional.of(Map.of());
    }
}
