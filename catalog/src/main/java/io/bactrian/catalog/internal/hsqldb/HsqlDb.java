package io.bactrian.catalog.internal.hsqldb;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.internal.h2.JsonArrays;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** HyperSQL 2.7. */
public final class HsqlDb extends AbstractDialect {
    private static final String UTC = "interval '0:00' hour to minute";
    private static final String TEXT = "cast(? as varchar(40))";

    public HsqlDb() {
        super(
                CatalogEntry.sql(
                        "hsqldb",
                        "HSQLDB",
                        "Refuses a duplicate with SQLSTATE 23505.",
                        CatalogEntry.Evidence.REAL_SERVER),
                ErrorClassifier.classifier()
                        .sqlState("23505", DUPLICATE_KEY)
                        .namesTable("table: \"?(.+?)\"?$")
                        .build(),
                Syntax.standard()
                        // The driver forgets a savepoint once it has gone back to it, and SQL's own does not.
                        .savepoints(Syntax.Savepoints.NESTED)
                        .overriding("overriding system value")
                        .oneRow("update %s set %s where %s limit 1", "delete from %1$s where %3$s limit 1"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("smallint", "integer", "bigint", "double", "double")
                        .decimal("decimal(%d, %d)", 1000, 1000, "")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time(9)", 9)
                        .time(Kind.TIMESTAMP, "timestamp(9)", 9)
                        .time(Kind.INSTANT, "timestamp(9) with time zone", 9)
                        .type(Kind.UUID, "uuid")
                        .text("varchar(%d)", 1_000_000, 2, "varchar(1000000000)")
                        .binary("varbinary(%d)", 1_000_000, "varbinary(1000000000)"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("HSQL Database Engine");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "integrity constraint violation: unique constraint or index violation; " + index.name()
                + " (SQLSTATE 23505)";
    }

    @Override
    public Codec codec() {
        String text = "cast(%s as varchar(40))";
        return new StandardCodec()
                .asText(Kind.DATE, "cast(" + TEXT + " as date)", text)
                .asText(
                        Kind.TIME,
                        "cast(" + TEXT + " as time(9))",
                        "repeat('0', case when hour(%1$s) < 10 then 1 else 0 end) || cast(%1$s as varchar(40))")
                .asText(Kind.TIMESTAMP, "cast(" + TEXT + " as timestamp(9))", text)
                .asText(
                        Kind.INSTANT,
                        "cast(" + TEXT + " || '+00:00' as timestamp(9) with time zone)",
                        "cast(cast(%s at time zone " + UTC + " as timestamp(9)) as varchar(40))")
                .binding(JsonArrays::items);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .columns(HsqlDb::columns)
                .indexes((link, schema, table) -> UniqueIndexes.reported(link, schema, table).stream()
                        // NULLs never collide, and an index has neither expressions nor a predicate.
                        .map(index -> new UniqueIndex(index.name(), index.columns(), true, false))
                        .toList())
                .triggers(
                        "select 1 from information_schema.triggers where event_object_schema = ? and event_object_table = ?");
    }

    /** The driver gives no time's fraction, which a write would then cut. */
    private static List<TableColumn> columns(Link link, String schema, String table) throws SQLException {
        return link.query("""
                select column_name, lower(data_type), coalesce(character_maximum_length, numeric_precision, -1),
                    coalesce(datetime_precision, numeric_scale, -1), is_generated, identity_generation
                from information_schema.columns where table_schema = ? and table_name = ? order by ordinal_position
                """, HsqlDb::column, schema, table);
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String declaration = row.getString(2);
        Kind kind =
                switch (declaration) {
                    case "boolean" -> Kind.BOOLEAN;
                    case "tinyint", "smallint" -> Kind.SMALLINT;
                    case "integer" -> Kind.INTEGER;
                    case "bigint" -> Kind.BIGINT;
                    case "decimal", "numeric" -> Kind.DECIMAL;
                    case "double precision", "double" -> Kind.DOUBLE;
                    case "character" -> Kind.CHAR;
                    case "character varying", "character large object" -> Kind.TEXT;
                    case "binary", "binary varying", "varbinary", "binary large object" -> Kind.BINARY;
                    case "date" -> Kind.DATE;
                    case "time" -> Kind.TIME;
                    case "timestamp" -> Kind.TIMESTAMP;
                    case "timestamp with time zone" -> Kind.INSTANT;
                    case "uuid" -> Kind.UUID;
                    default -> Kind.OTHER;
                };
        boolean text = kind == Kind.CHAR || kind == Kind.TEXT;
        int size = text || kind == Kind.BINARY || kind == Kind.DECIMAL
                ? (int) Math.min(row.getLong(3), Integer.MAX_VALUE)
                : ColumnType.UNLIMITED;
        TableColumn.Access access = "ALWAYS".equals(row.getString(5))
                ? TableColumn.Access.GENERATED
                : "ALWAYS".equals(row.getString(6)) ? TableColumn.Access.INSERT_ONLY : TableColumn.Access.WRITABLE;
        return new TableColumn(
                row.getString(1),
                new ColumnType(kind, size, row.getInt(4), "", declaration),
                access,
                !text && kind != Kind.OTHER);
    }
}
