package io.bactrian.sources.internal.oracle;

import static io.bactrian.ColumnType.UNLIMITED;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Oracle's types, as {@code ALL_TAB_COLS} describes them. */
final class OracleTypes {
    static final Set<String> LOBS = Set.of("CLOB", "NCLOB", "BLOB", "XMLTYPE");

    private static final int MOST_DIGITS = 38;

    private OracleTypes() {}

    /** Nothing for a type that Debezium does not carry. {@code length} counts characters, or a RAW's bytes. */
    static Optional<ColumnType> of(String declared, int length, @Nullable Integer precision, @Nullable Integer scale) {
        int digits = scale == null ? UNLIMITED : scale;
        return Optional.ofNullable(
                switch (declared.replaceAll("\\(\\d+\\)", "")) {
                    case "NUMBER" ->
                        scale == null
                                ? ColumnType.of(Kind.DECIMAL)
                                : number(precision == null ? MOST_DIGITS : precision, scale);
                    case "FLOAT" -> ColumnType.of(Kind.DECIMAL);
                    case "BINARY_FLOAT" -> ColumnType.of(Kind.REAL);
                    case "BINARY_DOUBLE" -> ColumnType.of(Kind.DOUBLE);
                    case "CHAR", "NCHAR" -> ColumnType.of(Kind.CHAR, length, UNLIMITED);
                    case "VARCHAR2", "NVARCHAR2" -> ColumnType.of(Kind.TEXT, length, UNLIMITED);
                    case "CLOB", "NCLOB", "XMLTYPE", "ROWID" -> ColumnType.of(Kind.TEXT);
                    case "RAW" -> ColumnType.of(Kind.BINARY, length, UNLIMITED);
                    case "BLOB" -> ColumnType.of(Kind.BINARY);
                    case "DATE" -> ColumnType.of(Kind.TIMESTAMP, UNLIMITED, 0);
                    case "TIMESTAMP" -> ColumnType.of(Kind.TIMESTAMP, UNLIMITED, digits);
                    case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
                        ColumnType.of(Kind.INSTANT, UNLIMITED, digits);
                    case "INTERVAL YEAR TO MONTH", "INTERVAL DAY TO SECOND" -> ColumnType.of(Kind.OTHER);
                    default -> null;
                });
    }

    /** A negative scale adds zeros, and so may one that exceeds the precision. The integers are those that Debezium sends. */
    private static ColumnType number(int precision, int scale) {
        int width = precision - scale;
        if (scale > 0) {
            return ColumnType.of(Kind.DECIMAL, Math.max(precision, scale), scale);
        }
        return width >= 19
                ? ColumnType.of(Kind.DECIMAL, width, 0)
                : ColumnType.of(width < 5 ? Kind.SMALLINT : width < 10 ? Kind.INTEGER : Kind.BIGINT);
    }
}
