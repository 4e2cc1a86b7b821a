package io.bactrian.catalog.jdbc;

import io.bactrian.spi.RefusalException;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** How values cross a product's driver. No value passes through the JVM's time zone. */
public interface Codec {
    /**
     * The value in the form that {@link #bind} takes.
     *
     * @throws RefusalException if the column would not hold it unchanged
     */
    default @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return value == null ? null : Fit.to(column, value);
    }

    /** The SQL that stands for a bound value. */
    default String marker(TableColumn column) {
        return "?";
    }

    void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column) throws SQLException;

    /** The SQL that selects a column for {@link #read}. */
    default String select(String name, TableColumn column) {
        return name;
    }

    /** A value in the class of its column's kind. */
    @Nullable
    Object read(ResultSet result, int index, TableColumn column) throws SQLException;

    /** A condition with one marker, which holds only for the very same value, whatever the collation. */
    default String exactly(String name, TableColumn column) {
        return name + " = " + marker(column);
    }
}
