package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.UrlDataSource;
import org.junit.jupiter.api.Nested;

/** The contract, and what is MySQL's own, on one server through one driver. */
abstract class MySqlContract extends Contract {
    abstract Server server();

    /** The URL's scheme. */
    abstract String driver();

    String options() {
        return "";
    }

    @Override
    protected Subject subject() {
        Database database = server().newDatabase();
        String url = database.jdbcUrl().replaceFirst(":\\w+:", ":" + driver() + ":") + "&allowLoadLocalInfile=true"
                + options();
        return Subject.of(server().toString(), database, new UrlDataSource(url, database.user(), database.password()));
    }

    @Nested
    class Types extends MySqlTypeCases {
        @Override
        protected Subject subject() {
            return MySqlContract.this.subject();
        }
    }

    @Nested
    class OwnTables extends MySqlTableCases {
        @Override
        protected Subject subject() {
            return MySqlContract.this.subject();
        }
    }
}
