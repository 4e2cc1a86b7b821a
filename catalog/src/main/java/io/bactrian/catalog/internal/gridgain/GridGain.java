package io.bactrian.catalog.internal.gridgain;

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
import io.bactrian.catalog.jdbc.FixedKeyRows;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.StandardCodec;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UndoRows;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.util.Optional;
import java.util.UUID;

/** GridGain 8 and Apache Ignite 2, through the thin driver. They have no transactions over JDBC. */
public final class GridGain extends AbstractDialect {
    /** SQLSTATE 23000 alone is also a value that is too long. */
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .code(4001, DUPLICATE_KEY)
            .code(1, "^Failed to INSERT some keys because they are already in cache", DUPLICATE_KEY)
            .code(4002, OUTAGE) // another writer changed the row
            .code(1, "cluster is (inactive|in read-only mode)|partition data has been lost|[Nn]ode is stopping", OUTAGE)
            .code(4011, OUTAGE) // the cluster is read-only
            .build();

    public GridGain() {
        super(
                new CatalogEntry(
                        "gridgain",
                        "GridGain",
                        CatalogEntry.Support.SUPPORTED,
                        "Refuses a duplicate primary key with code 4001.",
                        false,
                        "jdbc",
                        "",
                        CatalogEntry.Evidence.EMULATOR),
                ERRORS,
                Syntax.standard().limit("%s limit %d").filler("bactrian_unused boolean"),
                // Its dates and times go through the server's time zone, and are therefore created as text.
                TypeTable.types()
                        .type(Kind.BOOLEAN, "boolean")
                        .numbers("smallint", "int", "bigint", "real", "double")
                        .decimal("decimal(%d, %d)", 1000, 1000, "")
                        .text("varchar(%d)", 1_000_000, 2, "varchar")
                        .binary("varbinary(%d)", 1_000_000, "varbinary"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("Apache Ignite", "GridGain") && server.version().matches("[28]\\..*");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Failed to INSERT some keys because they are already in cache (SQLSTATE 23000, code 4001)";
    }

    @Override
    public Codec codec() {
        return new StandardCodec().castingTimes().binding(GridGain::inOwnClass);
    }

    /** An update or a delete by key misses a key that is of another Java class than its value. */
    private static Optional<Object> inOwnClass(Object value, TableColumn column) {
        if (value instanceof Long number && column.type().kind() == Kind.INTEGER) {
            return Optional.of(number.intValue());
        } else if (value instanceof Long number && column.type().kind() == Kind.SMALLINT) {
            return Optional.of(
                    column.type().declaration().equals("tinyint") && number == number.byteValue()
                            ? (Object) number.byteValue()
                            : (Object) number.shortValue());
        }
        return Optional.of(value).filter(UUID.class::isInstance);
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber()
                .independentTables()
                .indexes(UniqueIndexes::primaryKey)
                .type("float", Kind.REAL, ColumnType.UNLIMITED)
                .type("uuid", Kind.UUID, ColumnType.UNLIMITED)
                .type("other", Kind.UUID, ColumnType.UNLIMITED) // as the driver calls it
                .type(
                        "binary",
                        type -> new ColumnType(Kind.BINARY, type.size(), ColumnType.UNLIMITED, "", "varbinary"));
    }

    @Override
    public Tuning tune(Link link) {
        return Tuning.UNICODE;
    }

    @Override
    public Rows rows(Link link) {
        return new FixedKeyRows(link, new UndoRows(link));
    }
}
