package io.bactrian.catalog.internal.sqlserver;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.TableColumn.Access;
import java.sql.ResultSet;
import java.sql.SQLException;

/** SQL Server's tables, from its catalog views. */
final class SqlServerTables {
    private static final String TABLE = " = object_id(quotename(?) + '.' + quotename(?))";

    private static final String COLUMNS = """
            select c.name, coalesce(type_name(c.system_type_id), type_name(c.user_type_id)), c.max_length, c.precision, c.scale,
                   c.is_identity, c.is_computed, cast(collationproperty(c.collation_name, 'CodePage') as int),
                   columnproperty(c.object_id, c.name, 'GeneratedAlwaysType'), c.collation_name
            from sys.columns c where c.object_id""" + TABLE + " order by c.column_id";

    /** NULLs count as equal. */
    private static final String INDEXES = """
            select i.name, c.name, case when i.has_filter = 0 and c.is_nullable = 0 then 1 else 0 end, 0
            from sys.indexes i
            join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id and k.key_ordinal > 0
            join sys.columns c on c.object_id = k.object_id and c.column_id = k.column_id
            where i.is_unique = 1 and i.is_disabled = 0 and i.object_id""" + TABLE + " order by i.is_primary_key desc, i.index_id, k.key_ordinal";

    private SqlServerTables() {}

    static Describer describer() {
        return new MetadataDescriber()
                .anyCase()
                .columns((link, schema, table) -> link.query(COLUMNS, SqlServerTables::column, schema, table))
                .indexes(UniqueIndexes.query(INDEXES))
                .triggerNames("select name from sys.triggers where is_disabled = 0 and parent_id" + TABLE)
                .dropsDuplicates("select name from sys.indexes where ignore_dup_key = 1 and object_id" + TABLE);
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString(2);
        int bytes = row.getInt(3);
        Kind kind = kind(name);
        int size =
                switch (name) {
                    case "char", "varchar", "binary", "varbinary" -> bytes;
                    case "nchar", "nvarchar" -> bytes < 0 ? ColumnType.UNLIMITED : bytes / 2;
                    default -> kind == Kind.DECIMAL ? row.getInt(4) : ColumnType.UNLIMITED;
                };
        int scale = row.getInt(5);
        boolean generated = row.getBoolean(7) || row.getInt(9) != 0 || name.equals("timestamp");
        Access access = row.getBoolean(6) ? Access.INSERT_ONLY : generated ? Access.GENERATED : Access.WRITABLE;
        String declaration = name.matches("char|varchar|text")
                ? SqlServerCodec.declaration(name, row.getInt(8), row.getString(10))
                : name;
        // Every collation ignores trailing spaces.
        return new TableColumn(
                row.getString(1),
                new ColumnType(kind, size, scale, "", declaration),
                access,
                kind != Kind.CHAR && kind != Kind.TEXT && kind != Kind.OTHER);
    }

    private static Kind kind(String name) {
        return switch (name) {
            case "bit" -> Kind.BOOLEAN;
            case "tinyint", "smallint" -> Kind.SMALLINT;
            case "int" -> Kind.INTEGER;
            case "bigint" -> Kind.BIGINT;
            case "decimal", "numeric", "money", "smallmoney" -> Kind.DECIMAL;
            case "real" -> Kind.REAL;
            case "float" -> Kind.DOUBLE;
            case "char", "nchar" -> Kind.CHAR;
            case "varchar", "nvarchar", "text", "ntext" -> Kind.TEXT;
            case "binary", "varbinary", "image", "timestamp" -> Kind.BINARY;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "datetime", "datetime2", "smalldatetime" -> Kind.TIMESTAMP;
            case "datetimeoffset" -> Kind.INSTANT;
            case "uniqueidentifier" -> Kind.UUID;
            default -> Kind.OTHER;
        };
    }
}
