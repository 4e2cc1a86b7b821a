package io.bactrian.sources.internal.relational;

import io.bactrian.Row;
import io.debezium.relational.Column;
import io.debezium.relational.CustomConverterRegistry;
import io.debezium.relational.TableId;
import io.debezium.relational.ValueConverter;
import io.debezium.relational.ValueConverterProvider;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.time.ZoneId;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Runs Debezium's value converters so that their failures can be seen. The SQL Server, Oracle and Db2 connectors ignore
 * {@code event.converting.failure.handling.mode}: they send NULL for a value that they cannot convert, and zero or the
 * default for a NULL in a {@code NOT NULL} column.
 *
 * <p>Here a field is null only for SQL's NULL. Otherwise it is a list: of the value, of null if the source did not send
 * the value, or an {@link Unconverted}.
 */
public final class CheckedConverters extends CustomConverterRegistry {
    private final Supplier<ValueConverterProvider> stock;
    private final UnaryOperator<Object> correction;

    /**
     * Wraps a connector's converters.
     *
     * @param correction prepares a value of the driver or the log for its converter; gives {@link Row#ABSENT} for one
     *     that was not sent
     */
    public CheckedConverters(Supplier<ValueConverterProvider> stock, UnaryOperator<Object> correction) {
        super(List.of());
        this.stock = stock;
        this.correction = correction;
    }

    /** Stands for a value that could not be converted. The reason ends with a remedy, and does not show the value. */
    static final class Unconverted extends AbstractList<Object> {
        final String reason;

        Unconverted(String reason) {
            this.reason = reason;
        }

        @Override
        public Object get(int index) {
            throw new IndexOutOfBoundsException(index);
        }

        @Override
        public int size() {
            return 0;
        }
    }

    @Override
    public synchronized Optional<SchemaBuilder> registerConverterFor(
            TableId table, Column column, @Nullable Object defaultValue) {
        return Optional.ofNullable(stock.get().schemaBuilder(column))
                .map(value -> new ListOf(value.optional().build()).optional());
    }

    @Override
    public Optional<ValueConverter> getValueConverter(TableId table, Column column) {
        ValueConverterProvider provider = stock.get();
        // In a column that takes NULL, Oracle's converters would make NULL of an empty LOB.
        Column required = column.edit().optional(false).create();
        return Optional.ofNullable(provider.schemaBuilder(column))
                .map(value -> provider.converter(
                        required, new Field(column.name(), 0, value.optional().build())))
                .map(converter -> raw -> raw == null ? null : convert(converter, column, raw));
    }

    private List<?> convert(ValueConverter converter, Column column, Object raw) {
        String cause = "it is not of a form that Debezium knows";
        try {
            Object given = correction.apply(raw);
            if (given == Row.ABSENT) {
                return Collections.singletonList(null);
            } else if (given instanceof Date date && column.jdbcType() != Types.TIME) {
                Optional<String> doubt = DriverDates.doubt(date, ZoneId.systemDefault());
                if (doubt.isPresent()) {
                    return new Unconverted(doubt.get());
                }
            }
            Object value = converter.convert(given);
            if (value != null) {
                // Debezium compares the old key with the new one, and arrays in a list are never equal.
                return List.of(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
            }
        } catch (RuntimeException e) {
            cause = e.getClass().getSimpleName();
        }
        return new Unconverted("Debezium cannot convert this value of the type " + column.typeName() + " (" + cause
                + "). Change the value, or leave the column out with columnExcludeList");
    }

    /** A list's schema that ignores the column's default, which must never stand in for a NULL. */
    private static final class ListOf extends SchemaBuilder {
        private final Schema item;

        ListOf(Schema item) {
            super(Type.ARRAY);
            this.item = item;
        }

        @Override
        public SchemaBuilder defaultValue(@Nullable Object value) {
            return this;
        }

        @Override
        public Schema valueSchema() {
            return item;
        }

        @Override
        public Schema build() {
            return new ConnectSchema(Type.ARRAY, true, null, null, null, null, null, null, null, item);
        }
    }
}
