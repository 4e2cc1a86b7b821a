package io.bactrian.catalog.internal.snowflake;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.List;

/** Snowflake. A table that Bactrian creates with a key is a hybrid table. */
public final class Snowflake extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            // The driver's own internal error has the same code.
            .when(error -> error.code() == 200001 && error.state().equals("22000"), DUPLICATE_KEY)
            .codes(OUTAGE, 604, 625, 630) // cancelled, lock timeout, statement timeout
            .codes(OUTAGE, 200015, 390111, 390114) // network error, session or token expired
            .build();

    private static final String FORMAT = "'YYYY-MM-DD HH24:MI:SS.FF9'";

    private static final String UTC = "to_timestamp_tz(? || ' +00:00')";

    public Snowflake() {
        super(
                CatalogEntry.sql(
                                "snowflake",
                                "Snowflake",
                                "Only a hybrid table enforces its key, with error 200001.",
                                CatalogEntry.Evidence.DOCUMENTATION)
                        .withSupport(CatalogEntry.Support.PER_OBJECT),
                ERRORS,
                Syntax.standard()
                        .maxBinds(16_000)
                        .rowsPerInsert(1000)
                        .limit("%s limit %d")
                        .createKeyedTable("create hybrid table %s (%s)")
                        .addColumn("alter table %s add column %s")
                        .createIndex(""),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("number(5)", "number(10)", "number(19)", "double", "double")
                        .decimal("number(%d, %d)", 38, 37, "")
                        .text("varchar(%d)", 16_777_216, 1, "varchar")
                        .binary("binary(%d)", 8_388_608, "binary")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time(9)", 9)
                        .time(Kind.TIMESTAMP, "timestamp_ntz(9)", 9)
                        .time(Kind.INSTANT, "timestamp_ltz(9)", 9));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Snowflake");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "A primary key already exists (SQLSTATE 22000, code 200001)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec()
                .asText(Kind.DATE, "to_date(?)", "to_char(%s, 'YYYY-MM-DD')")
                .asText(Kind.TIME, "to_time(?)", "to_char(%s, 'HH24:MI:SS.FF9')")
                .asText(Kind.TIMESTAMP, "to_timestamp_ntz(?)", "to_char(%s, " + FORMAT + ")")
                .asText(
                        Kind.INSTANT,
                        "cast(" + UTC + " as timestamp_ltz(9))", // that type takes no TIMESTAMP_TZ without a cast
                        "to_char(convert_timezone('UTC', %s), " + FORMAT + ")")
                .marking("timestamp_tz", UTC);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .indexes(Snowflake::enforced)
                .unenforced(
                        "Snowflake enforces keys on hybrid tables only. Create it with CREATE HYBRID TABLE and a primary key.")
                .triggers("select 1 where ? is null and ? is null") // it has none
                .type("number", type -> retyped(type, Kind.DECIMAL, "number")) // the driver calls 38 digits a BIGINT
                .type("binary", type -> retyped(type, Kind.BINARY, "varbinary")) // it does not pad
                .type("timestampltz", type -> retyped(type, Kind.INSTANT, "timestamp_ltz"))
                .type("timestamptz", type -> retyped(type, Kind.INSTANT, "timestamp_tz"));
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        // From Java 16 on, the driver reads its default format, Arrow, only with --add-opens.
        link.execute("alter session set read_latest_writes = true, jdbc_query_result_format = 'JSON'");
        return Tuning.restoredBy(() -> link.execute("alter session unset read_latest_writes, jdbc_query_result_format"))
                .holding(true, 16L << 20);
    }

    /** Its manual counts ALTER SESSION among the DDL statements, which commit. */
    @Override
    public boolean tunesInTransaction() {
        return false;
    }

    private static List<UniqueIndex> enforced(Link link, String schema, String table) throws SQLException {
        String hybrid = "select is_hybrid from information_schema.tables where table_schema = ? and table_name = ?";
        return link.strings(hybrid, schema, table).contains("YES")
                ? UniqueIndexes.primaryKey(link, schema, table)
                : List.of();
    }

    private static ColumnType retyped(ColumnType type, Kind kind, String declaration) {
        return new ColumnType(kind, type.size(), type.scale(), "", declaration);
    }
}
