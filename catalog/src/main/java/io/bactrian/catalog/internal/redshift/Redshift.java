package io.bactrian.catalog.internal.redshift;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.postgresql.PgParts;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.util.List;

/** Amazon Redshift, through its own driver or PostgreSQL's. */
public final class Redshift extends AbstractDialect {
    private static final int MAX_VARCHAR = 65_535;

    public Redshift() {
        super(
                CatalogEntry.sql(
                                "redshift",
                                "Redshift",
                                "Keys can be declared, but are not enforced.",
                                CatalogEntry.Evidence.DOCUMENTATION)
                        .withSupport(CatalogEntry.Support.NOT_APPLICABLE),
                ErrorClassifier.classifier()
                        .sqlState("40P01", Verdict.OUTAGE)
                        .sqlState("53", Verdict.OUTAGE)
                        .sqlState("57", Verdict.OUTAGE)
                        .when(
                                error -> error.text().matches("(?s)ERROR: (1023|Disk Full).*"),
                                Verdict.OUTAGE) // 1023: not serializable
                        .build(),
                PgParts.syntax()
                        .savepoints(Syntax.Savepoints.NONE)
                        .overriding("")
                        .createIndex("")
                        .addColumn("alter table %s add column %s"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("smallint", "integer", "bigint", "real", "double precision")
                        .decimal("numeric(%d, %d)", 38, 37, "")
                        .text("varchar(%d)", MAX_VARCHAR, 4, "varchar(65535)")
                        .binary("varbyte(%d)", 1_024_000, "varbyte(1024000)")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time", 6)
                        .time(Kind.TIMESTAMP, "timestamp", 6)
                        .time(Kind.INSTANT, "timestamptz", 6));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Redshift") || (server.is("PostgreSQL") && server.mentions("Redshift"));
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "a row with this key exists";
    }

    @Override
    public Codec codec() {
        return new RedshiftCodec();
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .independentTables()
                .indexes((link, schema, table) -> List.of())
                .unenforced("Redshift enforces no key.")
                .type("varbyte", Kind.BINARY, ColumnType.UNLIMITED)
                .type("binary varying", Kind.BINARY, ColumnType.UNLIMITED)
                .type("timetz", Kind.OTHER, ColumnType.UNLIMITED)
                .type("time with time zone", Kind.OTHER, ColumnType.UNLIMITED)
                .type("time", Kind.TIME, 6)
                .type("time without time zone", Kind.TIME, 6)
                .type("timestamp", Kind.TIMESTAMP, 6)
                .type("timestamp without time zone", Kind.TIMESTAMP, 6)
                .type("timestamptz", Kind.INSTANT, 6)
                .type("timestamp with time zone", Kind.INSTANT, 6);
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.NONE.holding(false, Tuning.forTextOf(MAX_VARCHAR));
    }
}
