package io.bactrian.catalog.internal.sqlite;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Fit;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.internal.Values;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.math.BigDecimal;

/** SQLite 3, through the driver {@code org.xerial:sqlite-jdbc}. Dates and times are ISO text, as its own functions read them. */
public final class Sqlite extends AbstractDialect {
    private static final int CONSTRAINT = 19;
    /** A column of numbers turns a decimal into a double, and promises this many digits of it. */
    private static final int DIGITS = 15;

    private static final String ONE = " where rowid = (select rowid from %1$s where %3$s limit 1)";

    public Sqlite() {
        super(
                CatalogEntry.sql(
                        "sqlite",
                        "SQLite",
                        "Refuses a duplicate with SQLITE_CONSTRAINT.",
                        CatalogEntry.Evidence.REAL_SERVER),
                ErrorClassifier.classifier()
                        .code(CONSTRAINT, "^\\[SQLITE_CONSTRAINT_(PRIMARYKEY|UNIQUE|ROWID)]", DUPLICATE_KEY)
                        .codes(OUTAGE, 5, 6) // busy, locked
                        .build(),
                Syntax.standard()
                        .folding(Syntax.Folding.NONE)
                        .savepoints(Syntax.Savepoints.REPLACED)
                        .limit("%s limit %d")
                        .addColumn("alter table %s add column %s")
                        .oneRow("update %1$s set %2$s" + ONE, "delete from %1$s" + ONE),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("bigint", "bigint", "bigint", "double", "double")
                        .decimal("decimal(%d, %d)", DIGITS, DIGITS, "")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time", 9)
                        .time(Kind.TIMESTAMP, "timestamp", 9)
                        .time(Kind.INSTANT, "timestamp", 9)
                        .text("varchar(%d)", 1_000_000, 1, "text")
                        .binary("blob", Integer.MAX_VALUE, "blob"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("SQLite");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "UNIQUE constraint failed: " + table.name() + "." + String.join(", ", index.columns()) + " (code "
                + CONSTRAINT + ")";
    }

    @Override
    public Codec codec() {
        return new StandardCodec().checking(Sqlite::exactNumber);
    }

    private static Object exactNumber(Object value, TableColumn column) {
        if (!(value instanceof BigDecimal number)) {
            return value;
        } else if (Values.identity(number) instanceof Long whole) {
            return whole;
        } else if (number.stripTrailingZeros().precision() > DIGITS) {
            throw Fit.refuse(column, "SQLite keeps only " + DIGITS + " digits of a decimal");
        }
        return number;
    }

    @Override
    public Describer describer() {
        return new SqliteDescriber();
    }

    @Override
    public Rows rows(Link link) {
        return new SqliteRows(link);
    }
}
