package io.bactrian.catalog.internal.h2;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.spi.TableColumn;
import java.util.Optional;

/** A row holds a list as JSON text, and the ARRAY columns of H2 and HSQLDB take its items. */
public final class JsonArrays {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private JsonArrays() {}

    /** Nothing for a column of another type. */
    public static Optional<Object> items(Object value, TableColumn column) {
        if (column.type().kind() != Kind.OTHER
                || !column.type().declaration().endsWith("array")
                || !(value instanceof String text)) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(JSON.readValue(text, Object[].class));
        } catch (JsonProcessingException e) {
            throw Fit.refuse(column, "it is neither a list nor a JSON array");
        }
    }
}
