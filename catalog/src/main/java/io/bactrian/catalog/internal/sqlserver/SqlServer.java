package io.bactrian.catalog.internal.sqlserver;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.IdentityInsertRows;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Optional;

/** Microsoft SQL Server and Azure SQL. It uses no savepoints, since an error in a trigger takes them away. */
public final class SqlServer extends AbstractDialect {
    private static final String EXACT = " collate Latin1_General_100_BIN2";
    private static final int NOCOUNT = 512;

    /** By code alone, since the SQLSTATE depends on the driver's settings. */
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .codes(DUPLICATE_KEY, 2627, 2601)
            .codes(OUTAGE, 1205, 1222, 3960) // deadlock, lock timeout, update conflict
            .codes(OUTAGE, 701, 1105, 1204, 9002) // out of memory, disk, locks or log
            .codes(OUTAGE, 596, 976, 3906, 6005) // killed, secondary replica, read-only, shutdown
            .codes(OUTAGE, 10928, 10929, 40197, 40501, 40613, 49918) // Azure SQL is busy or moving
            .codes(OUTAGE, 4060, 4221, 40020, 40143, 40166, 40540, 49919, 49920) // the rest that the driver retries
            .namesTable("in object '(?:[^'.]*\\.)?([^']+)'")
            .namesIndex("(?:KEY constraint|unique index) '([^']+)'")
            .build();

    public SqlServer() {
        super(
                CatalogEntry.sql(
                        "sqlserver",
                        "SQL Server",
                        "Refuses a duplicate with error 2627 or 2601.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                ERRORS,
                Syntax.standard()
                        .quotes("[", "]")
                        .folding(Syntax.Folding.NONE)
                        .limit("%s")
                        .nullable(" null")
                        .lengthOfText("datalength(%s)")
                        .oneRow("update top (1) %s set %s where %s", "delete top (1) from %1$s where %3$s"),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "bit")
                        .numbers("smallint", "int", "bigint", "real", "float")
                        .decimal("decimal(%d, %d)", 38, 38, "")
                        .text("nvarchar(%d)" + EXACT, 4000, 2, "nvarchar(max)" + EXACT)
                        .binary("varbinary(%d)", 8000, "varbinary(max)")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIME, "time(7)", 7)
                        .time(Kind.TIMESTAMP, "datetime2(7)", 7)
                        .time(Kind.INSTANT, "datetimeoffset(7)", 7)
                        .type(Kind.UUID, "uniqueidentifier")
                        .limits(900, Integer.MAX_VALUE));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Microsoft SQL Server");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Violation of constraint '" + index.name() + "'. Cannot insert duplicate key in object '" + table.id()
                + "' (code 2627)";
    }

    @Override
    public Codec codec() {
        return new SqlServerCodec();
    }

    @Override
    public Optional<Permits> permits(Link link) {
        return Optional.of(new SqlServerPermits(link));
    }

    @Override
    public Describer describer() {
        return SqlServerTables.describer();
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        if ((link.query("select @@options", row -> row.getInt(1)).get(0) & NOCOUNT) == 0) {
            return Tuning.UNICODE;
        }
        link.execute("set nocount off"); // or no update would seem to find its row
        return Tuning.restoredBy(() -> link.execute("set nocount on")).holding(true, Tuning.NONE.maxStatementBytes());
    }

    @Override
    public Rows rows(Link link) {
        return new IdentityInsertRows(link);
    }
}
