package io.bactrian.catalog.internal.h2;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;

import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import io.bactrian.catalog.jdbc.MetadataDescriber;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.catalog.jdbc.UniqueIndexes;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Optional;

/** H2, as far as the state's tables need it. It is no target of the catalog. */
public final class H2 extends AbstractDialect {
    private static final ErrorClassifier ERRORS = ErrorClassifier.classifier()
            .sqlState("23505", DUPLICATE_KEY)
            .codes(OUTAGE, 40001, 50200, 90131) // deadlock, lock timeout, concurrent update
            .codes(OUTAGE, 90007, 90028, 90031, 90067, 90098, 90121) // closed, I/O, connection broken, shutdown
            .build();

    public H2() {
        super(
                CatalogEntry.sql("h2", "H2", "Holds the state of pipelines.", CatalogEntry.Evidence.REAL_SERVER),
                ERRORS,
                Syntax.standard().savepoints(Syntax.Savepoints.REPLACED),
                TypeTable.types()
                        .numbers("smallint", "integer", "bigint", "real", "double precision")
                        .time(Kind.INSTANT, "timestamp(9) with time zone", 9)
                        .text("varchar(%d)", 1_000_000, 2, "varchar")
                        .binary("varbinary(%d)", 1_000_000, "varbinary"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("H2");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return "Unique index or primary key violation (SQLSTATE 23505)";
    }

    @Override
    public Describer describer() {
        return new MetadataDescriber().independentTables().indexes(UniqueIndexes::primaryKey);
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        link.execute("set lock_timeout 600000");
        link.execute("set time zone 'UTC'");
        return Tuning.restoredBy(() -> link.execute("set time zone local"))
                .holding(true, Tuning.NONE.maxStatementBytes());
    }

    /** H2 does not wait for the disk when it commits, and the source must not move on before the state is there. */
    @Override
    public void afterCommit(Link link) throws SQLException {
        link.execute("checkpoint sync");
    }

    /** A lock is a temporary table that is named after its session. It counts while that session lasts. */
    @Override
    public Optional<Locks> locks(Link link) {
        return Optional.of(new Locks() {
            @Override
            public void take(long name) throws SQLException {
                link.execute("create memory global temporary table if not exists " + table(name)
                        + " (unused int) transactional");
            }

            @Override
            public boolean free(long name) throws SQLException {
                return link.strings(
                                "select 1 from information_schema.tables, information_schema.sessions where table_name = concat(?, session_id)",
                                prefix(name))
                        .isEmpty();
            }

            @Override
            public void release(long name) throws SQLException {
                link.execute("drop table if exists " + table(name));
            }

            private String prefix(long name) {
                return "bactrian_lock_" + name + "_";
            }

            private String table(long name) throws SQLException {
                return link.syntax()
                        .quote(prefix(name)
                                + link.strings("select session_id()").get(0));
            }
        });
    }
}
