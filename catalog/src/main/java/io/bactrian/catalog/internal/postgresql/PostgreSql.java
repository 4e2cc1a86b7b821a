package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.AlterStatements;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.internal.TransactionPooling;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/** PostgreSQL 12 and later. */
public final class PostgreSql extends AbstractDialect {
    private static final CatalogEntry ENTRY = CatalogEntry.sql(
                    "postgresql",
                    "PostgreSQL",
                    "Refuses a duplicate with SQLSTATE 23505.",
                    CatalogEntry.Evidence.REAL_SERVER)
            .withBulkLoader("COPY");
    private static final ErrorClassifier ERRORS = PgParts.errors().build();

    /** A row's ctid is unique within its partition only. */
    private static final String ONE = " where (tableoid, ctid) = (select tableoid, ctid from %1$s where %3$s limit 1)";

    public PostgreSql() {
        super(
                ENTRY,
                ERRORS,
                PgParts.deferring(PgParts.syntax()).oneRow("update %1$s set %2$s" + ONE, "delete from %1$s" + ONE),
                PgParts.types().family("postgresql"));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("PostgreSQL") && !server.mentions("Cockroach", "-YB-", "Redshift");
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

    @Override
    public boolean poolsTransactions(Connection connection, DataSource others) throws SQLException {
        return TransactionPooling.isBetween(connection, PgDriver.announcedProcess(connection), others::getConnection);
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        return PgSettings.tune(link);
    }

    @Override
    public Rows rows(Link link) throws SQLException {
        return new PgRows(link, true);
    }

    @Override
    public Optional<Permits> permits(Link link) {
        return Optional.of(new PgPermits(link));
    }

    @Override
    public Optional<Locks> locks(Link link) {
        return Optional.of(new PgLocks(link));
    }

    @Override
    public Optional<Branches> branches(Link link) throws SQLException {
        return Optional.of(PgBranches.of(link));
    }

    /** A column of a domain is left alone. A collation has to be said again, or the column would lose it. */
    @Override
    public Optional<AlterStatements> alterStatements(Link link) {
        return Optional.of(new PgAlterStatements(link));
    }

    @Override
    public Optional<String> widening(Link link, Table table, TableColumn column, String declaration)
            throws SQLException {
        String name = link.syntax().quote(table);
        return link
                .strings(
                        "select case when a.attcollation = t.typcollation then '' else ' collate ' || a.attcollation::regcollation::text end"
                                + " from pg_attribute a join pg_type t on t.oid = a.atttypid"
                                + " where a.attrelid = ?::regclass and a.attname = ? and t.typnamespace = 'pg_catalog'::regnamespace",
                        name,
                        column.name())
                .stream()
                .findFirst()
                .map(collation -> "alter table " + name + " alter "
                        + link.syntax().quote(column.name()) + " type " + declaration + collation);
    }
}
