package io.bactrian.camel.internal.source.postgres;

import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Keeps every column as the text that {@link TextTask} delivers, and notes its type. Debezium makes it by name. */
public final class TextConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
    static final String TYPE = "oid";

    /** No text of PostgreSQL's holds a NUL, so no value is mistaken for one of these. */
    static final String NOT_SENT = "\0";

    static final String NOT_TEXT = "\0?";

    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        registration.register(
                SchemaBuilder.string().optional().parameter(TYPE, Integer.toString(column.nativeType())),
                value -> convert(value, column));
    }

    /** Debezium passes the column's default through here too, and would put the result in place of every NULL. */
    @SuppressWarnings("NullAway") // Debezium's converters return null for NULL
    private static Object convert(@Nullable Object value, RelationalColumn column) {
        if (value == null || value == column.defaultValue()) {
            return null;
        }
        return value instanceof String
                ? value
                : UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value) ? NOT_SENT : NOT_TEXT;
    }
}
