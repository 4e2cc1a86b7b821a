package io.bactrian.catalog.internal.mariadb;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.mysql.MyBranches;
import io.bactrian.catalog.internal.mysql.MyCodec;
import io.bactrian.catalog.internal.mysql.MyDescriber;
import io.bactrian.catalog.internal.mysql.MyLocks;
import io.bactrian.catalog.internal.mysql.MyParts;
import io.bactrian.catalog.internal.mysql.MyPermits;
import io.bactrian.catalog.internal.mysql.MyRows;
import io.bactrian.catalog.internal.mysql.MySettings;
import io.bactrian.catalog.jdbc.AbstractDialect;
import io.bactrian.catalog.jdbc.Branches;
import io.bactrian.catalog.jdbc.Codec;
import io.bactrian.catalog.jdbc.Describer;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Locks;
import io.bactrian.catalog.jdbc.Permits;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** MariaDB 10.5 and later, through its own driver or Connector/J. */
public final class MariaDb extends AbstractDialect {
    private static final CatalogEntry ENTRY = CatalogEntry.sql(
                    "mariadb", "MariaDB", "Refuses a duplicate with error 1062.", CatalogEntry.Evidence.REAL_SERVER)
            .withBulkLoader("LOAD DATA");
    private static final ErrorClassifier ERRORS = MyParts.errors()
            .codes(Verdict.OUTAGE, 1020, 1927, 1969) // changed since read, connection killed, statement timeout
            .namesIndex("for key '([^']+)'$")
            .build();
    private static final String COLLATION = "utf8mb4_nopad_bin";

    public MariaDb() {
        super(ENTRY, ERRORS, MyParts.innoDb(COLLATION), MyParts.types(" character set utf8mb4 collate " + COLLATION));
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("MariaDB", "MySQL") && server.mentions("MariaDB");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return MyParts.duplicateError(index.name());
    }

    @Override
    public Codec codec() {
        return new MyCodec();
    }

    @Override
    public Describer describer() {
        return new MyDescriber();
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        return MySettings.tune(link, Map.of("idle_write_transaction_timeout", "60"), false);
    }

    @Override
    public Rows rows(Link link) throws SQLException {
        return new MyRows(link);
    }

    @Override
    public Optional<Permits> permits(Link link) {
        return Optional.of(new MyPermits(link));
    }

    @Override
    public Optional<Locks> locks(Link link) {
        return Optional.of(new MyLocks(link));
    }

    @Override
    public Optional<Branches> branches(Link link) throws SQLException {
        return Optional.of(MyBranches.of(link));
    }

    @Override
    public Optional<String> widening(Link link, Table table, TableColumn column, String declaration)
            throws SQLException {
        return MyParts.widening(link, table, column, declaration);
    }
}
