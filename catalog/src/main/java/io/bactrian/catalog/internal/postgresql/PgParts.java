package io.bactrian.catalog.internal.postgresql;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.UniqueIndex;

/** What the products that speak PostgreSQL's dialect have in common. Each adds its own lines. */
public final class PgParts {
    private PgParts() {}

    public static ErrorClassifier.Builder errors() {
        return ErrorClassifier.classifier()
                .sqlState("23505", DUPLICATE_KEY)
                .sqlState("40P01", OUTAGE) // deadlock
                .sqlState("55P03", OUTAGE) // lock timeout
                .sqlState("25006", OUTAGE) // read-only standby
                .sqlState("25P03", OUTAGE) // idle in a transaction for too long
                .sqlState("25P04", OUTAGE) // transaction timeout
                .sqlState("53", OUTAGE) // out of disk, memory or connections
                .sqlState("57", OUTAGE) // cancelled, or shutting down
                .sqlState("58", OUTAGE) // I/O error
                .namesIndex("unique constraint \"([^\"]+)\"")
                .namesTrigger("PL/\\w+ function ");
    }

    public static Syntax syntax() {
        return Syntax.standard()
                .folding(Syntax.Folding.LOWER)
                .maxBinds(32767)
                .rowsPerInsert(1000)
                .savepoints(Syntax.Savepoints.NESTED)
                .limit("%s limit %d")
                .overriding("overriding system value");
    }

    public static Syntax deferring(Syntax syntax) {
        return syntax.deferring(
                "set constraints all deferred", "set constraints all immediate; set constraints all deferred");
    }

    public static TypeTable types() {
        return TypeTable.types()
                .type(Kind.BOOLEAN, "boolean")
                .numbers("smallint", "integer", "bigint", "real", "double precision")
                .decimal("numeric(%d, %d)", 1000, 1000, "numeric")
                .text("varchar(%d)", 10_485_760, 1, "text")
                .binary("bytea", 0, "bytea")
                .type(Kind.BITS, "varbit")
                .type(Kind.DATE, "date")
                .time(Kind.TIME, "time", 6)
                .time(Kind.TIMESTAMP, "timestamp", 6)
                .time(Kind.INSTANT, "timestamptz", 6)
                .type(Kind.UUID, "uuid")
                .type(Kind.JSON, "json");
    }

    public static String duplicateError(UniqueIndex index) {
        return "ERROR: duplicate key value violates unique constraint \"" + index.name() + "\" (SQLSTATE 23505)";
    }
}
