package io.bactrian.catalog.internal.hana;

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
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** SAP HANA 2 and SAP HANA Cloud. */
public final class Hana extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .code(301, DUPLICATE_KEY)
            .codes(OUTAGE, 131, 133, 138, 139, 146) // lock timeout, deadlock, not serializable, cancelled, busy
            .codes(OUTAGE, 4, 132, 142, 151) // out of memory, resources, transactions or row store
            .codes(OUTAGE, 143, 150, 153, 613, 616) // serialization, old snapshot, timeout, workload class
            .codes(OUTAGE, 145, 148, 149, 1025, 1029) // a node is restarting or out of reach
            .codes(OUTAGE, -708, -709, -813, -10108, -10709, -10807) // no connection
            .namesTable("Table\\(([^)]+)\\)")
            .namesIndex("Index\\(([^)]+)\\)")
            .build();

    /** Without a format, the session's TIMESTAMP_FORMAT decides how text is read. */
    private static final String FORMAT = "'YYYY-MM-DD HH24:MI:SS.FF7'";

    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSS", Locale.ROOT);

    public Hana() {
        super(
                CatalogEntry.sql(
                        "hana", "SAP HANA", "Refuses a duplicate with error 301.", CatalogEntry.Evidence.DOCUMENTATION),
                ERRORS,
                Syntax.standard()
                        .limit("%s limit %d")
                        .createTable("create column table %s (%s)")
                        .addColumn("alter table %s add (%s)"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("smallint", "integer", "bigint", "real", "double")
                        .decimal("decimal(%d, %d)", 38, 38, "")
                        .text("nvarchar(%d)", 5000, 2, "nclob")
                        .binary("varbinary(%d)", 5000, "blob")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time", 0)
                        .time(Kind.TIMESTAMP, "timestamp", 7)
                        .time(Kind.INSTANT, "timestamp", 7)
                        .limits(8000, Integer.MAX_VALUE));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("HDB", "SAP HANA");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "unique constraint violated: Table(" + table.name() + "), Index(" + index.name() + ") (code 301)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec()
                .asText(Kind.DATE, "to_date(?, 'YYYY-MM-DD')", "to_varchar(%s, 'YYYY-MM-DD')")
                .asText(Kind.TIME, "to_time(?, 'HH24:MI:SS')", "to_varchar(%s, 'HH24:MI:SS')")
                .asText(Kind.TIMESTAMP, "to_timestamp(?, " + FORMAT + ")", "to_varchar(%s, " + FORMAT + ")")
                .binding((value, column) -> Optional.of(value)
                        .filter(LocalDateTime.class::isInstance)
                        .map(time -> TIMESTAMP.format((LocalDateTime) time)))
                .checking(Hana::check);
    }

    private static Object check(Object value, TableColumn column) {
        if (value instanceof Double number && number != 0 && Math.abs(number) < Double.MIN_NORMAL) {
            throw Fit.refuse(column, "it is smaller than HANA's smallest DOUBLE");
        }
        return value;
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .triggerNames("select trigger_name from sys.triggers where subject_table_schema = ?"
                        + " and subject_table_name = ? and is_enabled = 'TRUE'")
                .type(
                        "smalldecimal",
                        type -> new ColumnType(Kind.DECIMAL, 16, ColumnType.UNLIMITED, "", "smalldecimal"))
                .type("seconddate", Kind.TIMESTAMP, 0)
                .type("timestamp", Kind.TIMESTAMP, 7);
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.UNICODE;
    }
}
