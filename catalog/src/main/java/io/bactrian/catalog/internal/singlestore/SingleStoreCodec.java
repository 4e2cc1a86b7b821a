package io.bactrian.catalog.internal.singlestore;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.mysql.MySqlCodec;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** MySQL's values, without {@code CONVERT ... USING} and the cast to JSON, which SingleStore's manual lacks. */
final class SingleStoreCodec implements Codec {
    private final Codec mysql = new MySqlCodec();

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return mysql.fit(value, column);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        mysql.bind(statement, index, value, column);
    }

    @Override
    public String select(String name, TableColumn column) {
        Kind kind = column.type().kind();
        return kind == Kind.CHAR || kind == Kind.TEXT ? name : mysql.select(name, column);
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        return mysql.read(result, index, column);
    }

    @Override
    public String exactly(String name, TableColumn column) {
        Kind kind = column.type().kind();
        if (kind == Kind.JSON) {
            return name + " = (? :> json)";
        } else if (column.exact()) {
            return name + " = ?";
        }
        return "cast(" + name + " as binary) = cast(" + (kind == Kind.CHAR ? "rtrim(?)" : "?") + " as binary)";
    }
}
