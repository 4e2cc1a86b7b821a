package io.bactrian.catalog.internal.yugabytedb;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.postgresql.PgCodec;
import io.bactrian.catalog.internal.postgresql.PgDescriber;
import io.bactrian.catalog.internal.postgresql.PgParts;
import io.bactrian.catalog.internal.postgresql.PgRows;
import io.bactrian.catalog.internal.postgresql.PgSettings;
import io.bactrian.catalog.internal.state.StateRequirements;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;

/** YugabyteDB's YSQL, in the releases that build on PostgreSQL 15. */
public final class YugabyteDb extends AbstractDialect implements StateRequirements {
    private static final String ISOLATION = "yb_get_effective_transaction_isolation_level";

    public YugabyteDb() {
        super(
                CatalogEntry.sql(
                        "yugabytedb",
                        "YugabyteDB",
                        "Refuses a duplicate with SQLSTATE 23505.",
                        CatalogEntry.Evidence.DOCUMENTATION),
                PgParts.errors()
                        .when(
                                error -> !error.state().matches("2[23]...")
                                        && error.text().matches("(?s).*(Try again|higher priority transaction).*"),
                                Verdict.OUTAGE)
                        .build(),
                PgParts.deferring(PgParts.syntax()),
                PgParts.types().family("postgresql"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.mentions("-YB-");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return PgParts.duplicateError(index);
    }

    @Override
    public Codec codec() {
        return new PgCodec();
    }

    @Override
    public Describer describer() {
        return new PgDescriber();
    }

    /** Another connection may reach another node, which knows nothing of this one's statement. */
    @Override
    public Tuning tune(Link link) throws SQLException {
        Tuning tuning = PgSettings.tune(link);
        return Tuning.restoredBy(tuning.restore()).holding(tuning.unicode(), 64L << 20);
    }

    /**
     * The lease's heartbeat updates the pipeline's row every two seconds, and each write updates that row last. Under
     * snapshot isolation, a longer write could never commit.
     */
    @Override
    public void checkForState(Link link) throws SQLException {
        if (!link.strings("select 1 from pg_proc where proname = ?", ISOLATION).isEmpty()
                && !link.strings("select " + ISOLATION + "()").contains("read committed")) {
            throw new ConfigurationException("Cannot keep a pipeline's state on YugabyteDB: this cluster runs READ"
                    + " COMMITTED as snapshot isolation, under which a write of more than two seconds never commits."
                    + " Set the flag yb_enable_read_committed_isolation=true on its YB-TServers.");
        }
    }

    /** Without COPY, which commits as it goes. */
    @Override
    public Rows rows(Link link) throws SQLException {
        return new PgRows(link, false);
    }
}
