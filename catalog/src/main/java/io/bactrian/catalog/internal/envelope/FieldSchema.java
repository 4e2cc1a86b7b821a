package io.bactrian.catalog.internal.envelope;

import io.bactrian.ColumnType;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka Connect schema, in a form that needs no Connect on the class path.
 *
 * @param type as JSON spells it: {@code int32}, {@code string}, {@code array} and so on
 * @param name the logical type's name, or empty
 * @param items the schema of an array's items
 */
public record FieldSchema(
        String type,
        String name,
        Map<String, String> parameters,
        @Nullable FieldSchema items) {
    private static final String SOURCE = "__debezium.source.column.";

    /** The source's own name for the type, in lower case, if the connector propagates it; or empty. */
    String sourceType() {
        return parameters.getOrDefault(SOURCE + "type", "").toLowerCase(Locale.ROOT);
    }

    int sourceLength() {
        return number(SOURCE + "length");
    }

    int sourceScale() {
        return number(SOURCE + "scale");
    }

    /** Debezium gives a length that has no limit as the greatest integer. */
    int number(String parameter) {
        String text = parameters.get(parameter);
        int number = text == null ? ColumnType.UNLIMITED : Integer.parseInt(text);
        return number == Integer.MAX_VALUE ? ColumnType.UNLIMITED : number;
    }
}
