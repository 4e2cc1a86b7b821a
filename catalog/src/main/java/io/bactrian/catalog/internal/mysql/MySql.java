package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.CatalogEntry;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.jdbc.Fingerprint;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Tuning;
import io.bactrian.spi.Table;
import io.bactrian.spi.UniqueIndex;
import java.sql.SQLException;
import java.util.Map;

/** MySQL 8.0.17 and later, through Connector/J or MariaDB's driver. */
public final class MySql extends InnoDbDialect {
    private static final CatalogEntry ENTRY = CatalogEntry.sql(
                    "mysql", "MySQL", "Refuses a duplicate with error 1062.", CatalogEntry.Evidence.REAL_SERVER)
            .withBulkLoader("LOAD DATA");
    private static final ErrorClassifier ERRORS = MySqlDialectParts.errors()
            .codes(Verdict.OUTAGE, 3024, 3100, 3101, 3572, 4031) // timeouts, group replication's conflicts, idle
            .namesTable("for key '([^'.]+)\\.[^'.]+'$")
            .namesIndex("for key '(?:[^'.]+\\.)?([^'.]+)'$")
            .build();
    private static final String COLLATION = "utf8mb4_0900_bin";

    public MySql() {
        super(ENTRY, ERRORS, COLLATION);
    }

    @Override
    public boolean recognizes(Fingerprint server) {
        return server.is("MySQL") && !server.mentions("MariaDB", "memsql_version");
    }

    @Override
    public String duplicateError(Table table, UniqueIndex index) {
        return MySqlDialectParts.duplicateError(table.name() + "." + index.name());
    }

    @Override
    public Tuning tune(Link link) throws SQLException {
        // MySQL has no limit for idle transactions alone. So every idle connection has one, and is pinged between
        // transactions.
        return MySqlSessionSettings.tune(link, Map.of("wait_timeout", "60"), true);
    }
}
