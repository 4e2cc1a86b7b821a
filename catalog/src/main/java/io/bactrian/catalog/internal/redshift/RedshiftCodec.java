package io.bactrian.catalog.internal.redshift;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Values on Redshift. Bytes are selected as they are, since {@code to_hex} fails above the length of a VARCHAR. */
final class RedshiftCodec implements Codec {
    private final Codec standard = new StandardCodec()
            .castingTimes()
            .asText(Kind.BINARY, "from_hex(?)", "%s")
            .checking(StandardCodec::lengthInBytes);

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return standard.fit(value, column);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        standard.bind(statement, index, value, column);
    }

    @Override
    public String marker(TableColumn column) {
        return standard.marker(column);
    }

    @Override
    public String select(String name, TableColumn column) {
        return standard.select(name, column);
    }

    /** Redshift's driver decodes a VARBYTE. PostgreSQL's hands on the hex digits that the server sends. */
    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        return column.type().kind() == Kind.BINARY && ownDriver(result)
                ? result.getBytes(index)
                : standard.read(result, index, column);
    }

    private static boolean ownDriver(ResultSet result) throws SQLException {
        return result.getStatement()
                .getConnection()
                .getMetaData()
                .getDriverName()
                .contains("Redshift");
    }
}
