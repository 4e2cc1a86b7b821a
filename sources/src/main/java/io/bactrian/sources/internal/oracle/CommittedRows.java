package io.bactrian.sources.internal.oracle;

import io.bactrian.Column;
import io.bactrian.ColumnType.Kind;
import io.bactrian.Row;
import io.bactrian.Shape;
import io.bactrian.internal.Values;
import io.bactrian.internal.source.UndecodableException;
import io.bactrian.sources.internal.capture.SourceSql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.SQLXML;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads single rows by key, as a commit left them. Where the undo no longer reaches back that far, it reads the present. */
final class CommittedRows {
    /**
     * The answer.
     *
     * @param row null if there is none. Its intervals are left out, since only Debezium knows how it spells them
     * @param atCommit false if it is of the present
     */
    record Found(@Nullable Row row, boolean atCommit) {}

    private final SourceSql sql;
    private List<String> expired = List.of();

    CommittedRows(SourceSql sql) {
        this.sql = sql;
    }

    /**
     * Finds the row that has another's key.
     *
     * @throws UndecodableException if the table cannot be read
     */
    Found read(Row like, String commitScn) {
        List<String> version = List.of(like.shape().entity(), commitScn);
        if (!expired.equals(version)) {
            try {
                return new Found(select(like, new BigDecimal(commitScn)), true);
            } catch (UndecodableException undoIsGoneOrTableWasAltered) {
                expired = version;
            }
        }
        return new Found(select(like, null), false);
    }

    private @Nullable Row select(Row like, @Nullable BigDecimal scn) {
        Shape shape = like.shape();
        String query = "select "
                + shape.columns().stream()
                        .map(column -> OracleServer.quote(column.name()))
                        .collect(Collectors.joining(", "))
                + " from " + OracleServer.quote(shape.schema()) + "." + OracleServer.quote(shape.table())
                + (scn == null ? "" : " as of scn ?") + " where "
                + shape.key().stream()
                        .map(column -> OracleServer.quote(column) + " = ?")
                        .collect(Collectors.joining(" and "));
        List<Object> parameters = new ArrayList<>(scn == null ? List.of() : List.of(scn));
        shape.key().forEach(column -> parameters.add(like.get(column)));
        try {
            List<Row> found = sql.query(query, result -> row(shape, result), parameters.toArray());
            return found.isEmpty() ? null : found.get(0);
        } catch (RuntimeException e) {
            if (!(e.getCause() instanceof SQLException cause) || mayPass(cause)) {
                throw e;
            }
            throw new UndecodableException(
                    Values.oneLine("Cannot read the LOBs of " + shape.entity() + ": " + SourceSql.words(cause)
                            + ". Check that the table still exists and that the user may read it, and resume."),
                    e);
        }
    }

    private static boolean mayPass(SQLException failure) {
        return failure instanceof SQLRecoverableException
                || failure instanceof SQLTransientException
                || String.valueOf(failure.getSQLState()).startsWith("08");
    }

    private static Row row(Shape shape, ResultSet result) throws SQLException {
        @Nullable Object[] values = new Object[shape.columns().size()];
        for (int i = 0; i < values.length; i++) {
            Column column = shape.columns().get(i);
            if (column.type().kind() == Kind.OTHER) {
                values[i] = Row.ABSENT;
            } else {
                Object value = value(result, i + 1, column.type().kind());
                values[i] = result.wasNull() ? null : value;
            }
        }
        return Row.of(shape, values);
    }

    private static @Nullable Object value(ResultSet result, int index, Kind kind) throws SQLException {
        if (result.getMetaData().getColumnType(index) == Types.SQLXML) {
            SQLXML xml = result.getSQLXML(index);
            return xml == null ? null : xml.getString();
        }
        return switch (kind) {
            case SMALLINT, INTEGER, BIGINT -> result.getLong(index);
            case DECIMAL -> result.getBigDecimal(index);
            case REAL -> result.getFloat(index);
            case DOUBLE -> result.getDouble(index);
            case BINARY -> result.getBytes(index);
            case TIMESTAMP -> result.getObject(index, LocalDateTime.class);
            case INSTANT -> {
                OffsetDateTime time = result.getObject(index, OffsetDateTime.class);
                yield time == null ? null : time.withOffsetSameInstant(ZoneOffset.UTC);
            }
            default -> result.getString(index);
        };
    }
}
