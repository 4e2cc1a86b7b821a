package io.bactrian.catalog.internal.vertica;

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
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;

/** Vertica 11.1 and later. A key that Bactrian creates is ENABLED. */
public final class Vertica extends AbstractDialect {
    private static final int LONG_BYTES = 1 << 20;

    /** SQLSTATE 23505 alone is also a NULL in a key, or a subquery of several rows. */
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .code(6745, DUPLICATE_KEY)
            .sqlState("40V01", OUTAGE) // deadlock
            .sqlState("55V03", OUTAGE) // lock not available
            .sqlState("53", OUTAGE) // out of resources
            .sqlState("57", OUTAGE) // cancelled, or shutting down
            .namesTable("violates constraint '[^'.]+\\.([^'.]+)\\.[^']+'")
            .namesIndex("violates constraint '[^'.]+\\.[^'.]+\\.([^']+)'")
            .build();

    private static final String ENABLED = """
            select constraint_name, column_name, 1, 0 from v_catalog.constraint_columns
            where table_schema = ? and table_name = ? and constraint_type in ('p', 'u') and is_enabled
            order by constraint_type, constraint_name, column_name
            """;

    public Vertica() {
        super(
                CatalogEntry.sql(
                                "vertica",
                                "Vertica",
                                "Only an ENABLED constraint refuses a duplicate, with error 6745.",
                                CatalogEntry.Evidence.DOCUMENTATION)
                        .withSupport(CatalogEntry.Support.PER_OBJECT),
                ERRORS,
                Syntax.standard()
                        .folding(Syntax.Folding.NONE)
                        .maxBinds(32_767)
                        .rowsPerInsert(1000) // a JDBC batch would become a COPY, which reports its errors late
                        .limit("%s limit %d")
                        .primaryKey("primary key (%s) enabled")
                        .addColumn("alter table %s add column %s")
                        .createIndex(""),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("integer", "integer", "integer", "float", "float")
                        .decimal("numeric(%d, %d)", 1024, 1024, "")
                        .text("varchar(%d)", 65_000, 4, "long varchar(" + LONG_BYTES + ")")
                        .binary("varbinary(%d)", 65_000, "long varbinary(" + LONG_BYTES + ")")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time", 6)
                        .time(Kind.TIMESTAMP, "timestamp", 6)
                        .time(Kind.INSTANT, "timestamptz", 6)
                        .limits(8000, Integer.MAX_VALUE));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.product().startsWith("Vertica");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Duplicate key values violate constraint '" + table.id() + "." + index.name()
                + "' (SQLSTATE 23505, code 6745)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec()
                .castingTimes()
                .asText(Kind.INSTANT, "cast(? as timestamptz)", "cast(%s as varchar(40))")
                .checking(Vertica::check);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .anyCase()
                .independentTables()
                .indexes(UniqueIndexes.query(ENABLED))
                .unenforced(
                        "Vertica enforces ENABLED constraints only. Run ALTER TABLE ... ALTER CONSTRAINT ... ENABLED.")
                .type("timetz", Kind.OTHER, ColumnType.UNLIMITED)
                .type(
                        "timestamptz",
                        type -> new ColumnType(Kind.INSTANT, type.size(), type.scale(), "", type.declaration()));
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        link.execute("set timezone to 'UTC'");
        return Tuning.restoredBy(() -> link.execute("set timezone to default"))
                .holding(true, Tuning.forTextOf(LONG_BYTES / 4));
    }

    private static Object check(Object value, TableColumn column) {
        if (value.equals(Long.MIN_VALUE)) {
            throw Fit.refuse(column, "the lowest integer means NULL");
        }
        return StandardCodec.lengthInBytes(value, column);
    }
}
