package io.bactrian.catalog.internal.informix;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.ConfigurationException;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.ErrorClassifier.Signal;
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
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Informix 12.10 and later, in a database with logging. */
public final class Informix extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .reading(Informix::signal)
            .codes(DUPLICATE_KEY, -268, -239, -100)
            .codes(OUTAGE, -243, -244, -245, -246, -263, -378) // a row or a page is locked
            .codes(OUTAGE, -107, -113, -131, -134, -143, -154) // ISAM: locked, out of disk or locks, deadlock, timeout
            .codes(OUTAGE, -908, -25580, -25582, -27002, -79716, -79730) // no connection
            .namesIndex("Unique constraint \\((?:[^.)]+\\.)?([^)]+)\\)")
            .build();

    private static final ErrorClassifier OUTERMOST =
            ErrorClassifier.classifier().build();

    /** These say only that a delete, an insert or an update failed. An ISAM error behind them says why. */
    private static final Set<Integer> VAGUE = Set.of(-240, -271, -346);

    private static final String ONE = " where rowid in (select min(rowid) from %1$s where %3$s)";
    private static final String FRACTION = "datetime year to fraction";

    public Informix() {
        super(
                CatalogEntry.sql(
                        "informix",
                        "Informix",
                        "Refuses a duplicate with error -268 or -239.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                ERRORS,
                Syntax.standard()
                        .folding(Syntax.Folding.LOWER)
                        .limit("%s")
                        .withoutLikeOnLongText()
                        .createTable("create table %s (%s) lock mode row")
                        .addColumn("alter table %s add (%s)")
                        .oneRow("update %1$s set %2$s" + ONE, "delete from %1$s" + ONE),
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers(
                                "integer",
                                "bigint",
                                "bigint",
                                "smallfloat",
                                "float") // each type's lowest value means NULL
                        .decimal("decimal(%d, %d)", 32, 32, "")
                        .text("lvarchar(%d)", 32_000, 4, "text")
                        .binary("byte", 0, "byte")
                        .type(Kind.DATE, "date")
                        .time(Kind.TIMESTAMP, FRACTION + "(5)", 5)
                        .time(Kind.INSTANT, FRACTION + "(5)", 5)
                        .limits(380, 30_000)); // for pages of 2 KB
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.product().contains("Informix") || server.product().startsWith("IDS/");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Unique constraint (" + index.name() + ") violated (SQLSTATE 23000, code -268)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec()
                .asText(
                        Kind.DATE,
                        "date(cast(? as datetime year to day))",
                        "cast(extend(%s, year to day) as varchar(10))")
                .asText(Kind.TIME, "cast(? as datetime hour to second)", "cast(%s as varchar(14))")
                .asText(
                        Kind.TIMESTAMP,
                        "cast(? as " + FRACTION + "(5))",
                        "cast(extend(%s, year to fraction(5)) as varchar(25))")
                .setting("text", Informix::setText)
                .checking(Informix::check);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .schemaQuery("select user from systables where tabid = 1")
                .identity("select c.colname from syscolumns c join systables t on t.tabid = c.tabid"
                        + " where t.owner = ? and t.tabname = ? and mod(c.coltype, 256) in (6, 18, 53)") // the serials
                .triggers(
                        "select 1 from systriggers g join systables t on t.tabid = g.tabid where t.owner = ? and t.tabname = ?")
                .type(
                        "decimal",
                        type -> type.scale() > type.size()
                                ? new ColumnType(Kind.DECIMAL, type.size(), ColumnType.UNLIMITED, "", "decimal")
                                : type)
                .type("boolean", Kind.BOOLEAN, ColumnType.UNLIMITED)
                .type("datetime hour to second", Kind.TIME, 0)
                .type("datetime year to second", Kind.TIMESTAMP, 0)
                .type(FRACTION, Informix::fraction)
                .type("text", MetadataDescriber::unlimited)
                .type("byte", MetadataDescriber::unlimited);
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        if (!link.strings("select \"tabid\" from systables where tabid = 1").contains("1")) {
            throw new ConfigurationException(
                    "Cannot write to Informix: it reads quoted names as text. Add DELIMIDENT=y to the JDBC URL.");
        } else if (!link.connection().getMetaData().supportsTransactions()) {
            throw new ConfigurationException(
                    "Cannot write to Informix: the database has no transactions. Switch its logging on.");
        }
        link.execute("set lock mode to wait 60");
        return Tuning.restoredBy(() -> link.execute("set lock mode to not wait"));
    }

    private static Optional<Signal> signal(Throwable error) {
        if (!(error instanceof SQLException chain)) {
            return Optional.empty();
        }
        return OUTERMOST.signal(chain).map(outer -> VAGUE.contains(outer.code()) ? explained(outer, chain) : outer);
    }

    private static Signal explained(Signal outer, SQLException chain) {
        for (Throwable each : chain) {
            if (each instanceof SQLException isam && isam.getErrorCode() <= -100 && isam.getErrorCode() > -200) {
                return new Signal(outer.state(), isam.getErrorCode(), outer.text() + " " + isam.getMessage());
            }
        }
        return outer;
    }

    /** In an update the driver does not know a column's type, and only a stream is sent as TEXT. */
    private static void setText(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof String text) {
            statement.setCharacterStream(index, new StringReader(text), text.length());
        } else {
            statement.setNull(index, Types.LONGVARCHAR);
        }
    }

    private static ColumnType fraction(ColumnType type) {
        String digits = type.declaration().replaceAll("\\D", "");
        return new ColumnType(
                Kind.TIMESTAMP,
                ColumnType.UNLIMITED,
                digits.isEmpty() ? 3 : Integer.parseInt(digits),
                "",
                type.declaration());
    }

    private static Object check(Object value, TableColumn column) {
        String declaration = column.type().declaration();
        if (declaration.contains("serial") && value.equals(0L)) {
            throw Fit.refuse(column, "a serial column makes a value up for 0");
        } else if (value.equals(Long.MIN_VALUE)) {
            throw Fit.refuse(column, "Informix keeps that number for NULL");
        } else if (declaration.startsWith("datetime")
                && !declaration.matches("datetime (year to (second|fraction.*)|hour to second)")) {
            throw Fit.refuse(column, declaration + " may cut it");
        }
        return StandardCodec.lengthInBytes(value, column); // the server cuts text silently
    }
}
