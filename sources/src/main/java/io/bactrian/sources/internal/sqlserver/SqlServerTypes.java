package io.bactrian.sources.internal.sqlserver;

import static io.bactrian.ColumnType.UNLIMITED;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.util.Optional;

/** SQL Server's types, as {@code sys.columns} describes them. */
final class SqlServerTypes {
    private SqlServerTypes() {}

    /**
     * Nothing for a type that Debezium does not carry.
     *
     * @param bytes -1 for {@code max}
     */
    static Optional<ColumnType> of(String name, int bytes, int precision, int scale) {
        int pairs = bytes < 0 ? UNLIMITED : bytes / 2;
        return Optional.ofNullable(
                switch (name) {
                    case "bit" -> ColumnType.of(Kind.BOOLEAN);
                    case "tinyint", "smallint" -> ColumnType.of(Kind.SMALLINT);
                    case "int" -> ColumnType.of(Kind.INTEGER);
                    case "bigint" -> ColumnType.of(Kind.BIGINT);
                    case "decimal", "numeric", "money", "smallmoney" -> ColumnType.of(Kind.DECIMAL, precision, scale);
                    case "real" -> ColumnType.of(Kind.REAL);
                    case "float" -> ColumnType.of(Kind.DOUBLE);
                    case "char" -> ColumnType.of(Kind.CHAR, bytes, UNLIMITED);
                    case "nchar" -> ColumnType.of(Kind.CHAR, pairs, UNLIMITED);
                    case "varchar" -> ColumnType.of(Kind.TEXT, bytes, UNLIMITED);
                    case "nvarchar" -> ColumnType.of(Kind.TEXT, pairs, UNLIMITED);
                    case "text", "ntext", "xml" -> ColumnType.of(Kind.TEXT);
                    case "binary", "varbinary", "timestamp" -> ColumnType.of(Kind.BINARY, bytes, UNLIMITED);
                    case "image" -> ColumnType.of(Kind.BINARY);
                    case "uniqueidentifier" -> ColumnType.of(Kind.UUID);
                    case "date" -> ColumnType.of(Kind.DATE);
                    case "time" -> ColumnType.of(Kind.TIME, UNLIMITED, scale);
                    case "datetime", "smalldatetime", "datetime2" -> ColumnType.of(Kind.TIMESTAMP, UNLIMITED, scale);
                    case "datetimeoffset" -> ColumnType.of(Kind.INSTANT, UNLIMITED, scale);
                    default -> null;
                });
    }
}
