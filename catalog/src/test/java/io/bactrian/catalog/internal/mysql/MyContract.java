package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import io.bactrian.testkit.UrlDataSource;
import org.junit.jupiter.api.Nested;

/** The contract, and what is MySQL's own, on one server through one driver. */
abstract class MyContract extends Contract {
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
    class Types extends MyTypeCases {
        @Override
        protected Subject subject() {
            return MyContract.this.subject();
        }
    }

    @Nested
    class OwnTables extends MyTableCases {
        @Override
        protected Subject subject() {
            return MyContract.this.subject();
        }
    }
}
