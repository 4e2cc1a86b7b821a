package io.bactrian.catalog.internal.derby;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.spi.TableColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * Derby's casts, batches and texts take a timestamp through the JVM's time zone, which lacks an hour each spring. The
 * function {@code timestamp} and a calendar at UTC do not.
 */
final class DerbyCodec implements Codec {
    private static final String TEXT = "cast(cast(? as varchar(40)) as ";

    private final StandardCodec standard = new StandardCodec()
            .asText(Kind.DATE, TEXT + "date)", "cast(%s as char(10))")
            .asText(Kind.TIME, TEXT + "time)", "cast(%s as char(8))")
            .asText(Kind.TIMESTAMP, "timestamp(cast(? as varchar(40)))", "%s");

    @Override
    public @Nullable Object fit(@Nullable Object value, TableColumn column) {
        return standard.fit(value, column);
    }

    @Override
    public String marker(TableColumn column) {
        return standard.marker(column);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column)
            throws SQLException {
        if (value == null) {
            // It takes a NULL only of the parameter's own type.
            statement.setNull(index, statement.getParameterMetaData().getParameterType(index));
        } else {
            standard.bind(statement, index, value, column);
        }
    }

    @Override
    public String select(String name, TableColumn column) {
        return standard.select(name, column);
    }

    @Override
    public @Nullable Object read(ResultSet result, int index, TableColumn column) throws SQLException {
        if (column.type().kind() != Kind.TIMESTAMP) {
            return standard.read(result, index, column);
        }
        Timestamp time = result.getTimestamp(index, utc());
        return time == null ? null : LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC);
    }

    /** One that is made of a ZonedDateTime has no Julian dates. */
    private static GregorianCalendar utc() {
        return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }
}
