package io.bactrian.catalog.internal.mysql;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Times;
import io.bactrian.internal.Values;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.temporal.Temporal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values on MySQL and its relatives, in forms that neither driver reinterprets. */
public final class MySqlCodec implements Codec {
    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return MySqlFit.to(column, value);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        if (value == null) {
            statement.setNull(index, Types.NULL);
        } else if (value instanceof Long number) {
            statement.setLong(index, number);
        } else if (value instanceof String text) {
            statement.setString(index, text);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number);
        } else if (value instanceof Double number) {
            statement.setDouble(index, number);
        } else if (value instanceof byte[] bytes) {
            statement.setBytes(index, bytes);
        } else {
            statement.setString(index, text(value));
        }
    }

    static String text(Object value) {
        return value instanceof Temporal ? Times.text(value) : Values.text(value);
    }

    @Override
    public String select(String name, TableColumn column) {
        return switch (column.type().kind()) {
            case BOOLEAN, SMALLINT -> name + " + 0"; // the drivers would make a boolean of 2, and a date of a year
            case REAL -> name + " + 0e0"; // a float is printed with six digits only
            case BITS -> "lpad(bin(" + name + "), " + column.type().size() + ", '0')";
            case DATE, TIME, TIMESTAMP, INSTANT, UUID -> "cast(" + name + " as char)";
            // Connector/J would decode it itself, and reads some characters of latin1 and sjis differently.
            case CHAR, TEXT -> "convert(" + name + " using utf8mb4)";
            default -> name;
        };
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        Kind kind = column.type().kind();
        if (kind == Kind.BINARY) {
            return result.getBytes(index);
        }
        String text = result.getString(index);
        if (text == null) {
            return null;
        }
        return switch (kind) {
            case BOOLEAN -> text.equals("0") || text.equals("1") ? Values.parse(text, kind) : Long.valueOf(text);
            case REAL -> Double.valueOf(text).floatValue();
            case DATE, TIME, TIMESTAMP, INSTANT -> Times.parse(text, kind);
            default -> Values.parse(text, kind);
        };
    }

    @Override
    public String exactly(String name, TableColumn column) {
        if (column.type().kind() == Kind.JSON) {
            return name + " = cast(? as json)";
        } else if (column.exact()) {
            return name + " = ?";
        }
        String value = column.type().kind() == Kind.CHAR ? "rtrim(?)" : "?";
        return "cast(convert(" + name + " using utf8mb4) as binary) = cast(" + value + " as binary)";
    }
}
