package io.bactrian.catalog.internal.ase;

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
import io.bactrian.catalog.jdbc.IdentityInsertRows;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Set;

/** SAP Adaptive Server Enterprise 15.7 and later, through jConnect or jTDS. */
public final class Ase extends AbstractDialect {
    /** By code alone, since the SQLSTATE depends on the driver. */
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .code(2601, DUPLICATE_KEY)
            .codes(OUTAGE, 1205, 12205) // deadlock, lock timeout
            .codes(OUTAGE, 701, 1105, 1204, 3906, 6002) // out of memory, space or locks; read-only; shutdown
            .sqlState("JZ006", OUTAGE) // I/O error
            .sqlState("JZ0C0", OUTAGE) // closed
            .sqlState("JZ0C1", OUTAGE)
            .namesTable("in object '([^']+)'")
            .namesIndex("unique index '([^']+)'")
            .build();

    private static final String TABLE =
            "id in (select o.id from sysobjects o where user_name(o.uid) = ? and o.name = ?)";
    private static final String DATE = "str_replace(convert(char(10), %1$s, 102), '.', '-')";
    private static final String TIME =
            "convert(char(8), %1$s, 108) + '.' + right('00000' + convert(varchar(6), datepart(us, %1$s)), 6)";
    /** ASE joins NULL as if it were empty text. */
    private static final String UNLESS_NULL = "case when %1$s is not null then ";

    /** A {@code datetime} counts in 1/300 of a second, which it shows as milliseconds that end in these. */
    private static final Set<Integer> TICKS = Set.of(0, 3, 6);

    public Ase() {
        super(
                CatalogEntry.sql(
                        "ase", "SAP ASE", "Refuses a duplicate with error 2601.", CatalogEntry.Evidence.DOCUMENTATION),
                ERRORS,
                Syntax.standard()
                        .folding(Syntax.Folding.NONE)
                        .maxBinds(250)
                        .limit("%s")
                        .nullable(" null")
                        .lengthOfText("datalength(%s)")
                        .createTable("create table %s (%s) lock datarows")
                        .ddlOutsideTransactions()
                        .oneRow("update top 1 %s set %s where %s", "delete top 1 from %1$s where %3$s"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "tinyint") // a bit takes no NULL
                        .numbers("smallint", "int", "bigint", "real", "double precision")
                        .decimal("decimal(%d, %d)", 38, 38, "")
                        .text("univarchar(%d)", 900, 2, "unitext")
                        .binary("varbinary(%d)", 255, "image")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "bigtime", 6)
                        .time(Kind.TIMESTAMP, "bigdatetime", 6)
                        .time(Kind.INSTANT, "bigdatetime", 6)
                        // For pages of 2 KB. Declared lengths may add up to more than a row holds, and these count
                        // two units for each character. With less, the state's indexed text would be unitext.
                        .limits(590, 2200));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Adaptive Server Enterprise", "ASE", "Sybase SQL Server", "SQL Server");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Attempt to insert duplicate key row in object '" + table.name() + "' with unique index '" + index.name()
                + "' (code 2601)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec()
                .asText(Kind.DATE, "?", DATE)
                .asText(Kind.TIME, "?", UNLESS_NULL + TIME + " end")
                .asText(Kind.TIMESTAMP, "?", UNLESS_NULL + DATE + " + ' ' + " + TIME + " end")
                .checking(Ase::check);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .schemaQuery("select user_name()")
                .identity("select name from syscolumns where status & 128 = 128 and " + TABLE)
                .dropsDuplicates("select name from sysindexes where status & 1 = 1 and " + TABLE)
                .triggers("select 1 from sysobjects where (instrig <> 0 or updtrig <> 0 or deltrig <> 0) and " + TABLE)
                .type("bigdatetime", Kind.TIMESTAMP, 6)
                .type("bigtime", Kind.TIME, 6)
                .type("datetime", Kind.TIMESTAMP, 3)
                .type("time", Kind.TIME, 3)
                .type("smalldatetime", Kind.TIMESTAMP, 0)
                .type("univarchar", Kind.TEXT, ColumnType.UNLIMITED)
                .type("unitext", type -> ColumnType.of(Kind.TEXT));
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        link.execute("set quoted_identifier on");
        link.execute("set string_rtruncation on");
        link.execute("set textsize 2147483647");
        return Tuning.restoredBy(() -> link.execute("set string_rtruncation off"));
    }

    @Override
    public Rows rows(Link link) {
        return new IdentityInsertRows(link);
    }

    private static Object check(Object value, TableColumn column) {
        String declaration = column.type().declaration();
        if (value.equals("") || (value instanceof byte[] none && none.length == 0)) {
            throw Fit.refuse(column, "ASE holds no empty value");
        } else if (declaration.endsWith("varchar") && value instanceof String text && text.endsWith(" ")) {
            throw Fit.refuse(column, "ASE cuts trailing spaces off");
        } else if (declaration.equals("varbinary") && value instanceof byte[] bytes && bytes[bytes.length - 1] == 0) {
            throw Fit.refuse(column, "ASE cuts trailing zeros off");
        } else if ((declaration.equals("datetime") || declaration.equals("time"))
                && value instanceof TemporalAccessor time
                && !TICKS.contains(time.get(ChronoField.MILLI_OF_SECOND) % 10)) {
            throw Fit.refuse(column, "ASE would round its milliseconds to end in 0, 3 or 6");
        }
        return StandardCodec.wholeMinutes(value, column);
    }
}
