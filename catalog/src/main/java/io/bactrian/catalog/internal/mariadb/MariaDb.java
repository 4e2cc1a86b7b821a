package io.bactrian.catalog.internal.mariadb;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.internal.mysql.InnoDbDialect;
import io.bactrian.catalog.internal.mysql.MySqlDialectParts;
import io.bactrian.catalog.internal.mysql.MySqlSessionSettings;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Map;

/** MariaDB 10.5 and later, through its own driver or Connector/J. */
public final class MariaDb extends InnoDbDialect {
    private static final CatalogEntry ENTRY = CatalogEntry.sql(
                    "mariadb", "MariaDB", "Refuses a duplicate with error 1062.", CatalogEntry.Evidence.REAL_SERVER)
            .withBulkLoader("LOAD DATA");
    private static final ErrorClassifier ERRORS = MySqlDialectParts.errors()
            .codes(Verdict.OUTAGE, 1020, 1927, 1969) // changed since read, connection killed, statement timeout
            .namesIndex("for key '([^']+)'$")
            .build();
    private static final String COLLATION = "utf8mb4_nopad_bin";

    public MariaDb() {
        super(ENTRY, ERRORS, COLLATION);
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("MariaDB", "MySQL") && server.mentions("MariaDB");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return MySqlDialectParts.duplicateError(index.name());
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        return MySqlSessionSettings.tune(link, Map.of("idle_write_transaction_timeout", "60"), false);
    }
}
