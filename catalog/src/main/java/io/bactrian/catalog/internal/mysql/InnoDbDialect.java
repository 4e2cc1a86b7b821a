package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.AlterStatements;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.Optional;

/** What MySQL and MariaDB do alike. */
public abstract class InnoDbDialect extends AbstractDialect {
    /** @param collation one that holds every character and tells all texts apart */
    protected InnoDbDialect(CatalogEntry entry, ErrorClassifier errors, String collation) {
        super(
                entry,
                errors,
                MySqlDialectParts.innoDb(collation),
                MySqlDialectParts.types(" character set utf8mb4 collate " + collation));
    }

    @Override
    public Codec codec() {
        return new MySqlCodec();
    }

    @Override
    public Describer describer() {
        return new MySqlDescriber();
    }

    @Override
    public Rows rows(Link link) throws SQLException {
        return new MySqlRows(link);
    }

    @Override
    public Optional<Permits> permits(Link link) {
        return Optional.of(new MySqlPermits(link));
    }

    @Override
    public Optional<Locks> locks(Link link) {
        return Optional.of(new MySqlLocks(link));
    }

    @Override
    public Optional<Branches> branches(Link link) throws SQLException {
        return Optional.of(MySqlBranches.of(link));
    }

    @Override
    public Optional<AlterStatements> alterStatements(Link link) {
        return Optional.of(new MySqlAlterStatements(link));
    }

    @Override
    public Optional<String> widening(Link link, Table table, TableColumn column, String declaration)
            throws SQLException {
        return MySqlDialectParts.widening(link, table, column, declaration);
    }
}
