package io.bactrian.catalog.internal.postgresql;

import io.bactrian.catalog.contract.Contract;
import io.bactrian.catalog.contract.Outages;
import io.bactrian.catalog.contract.Subject;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.util.List;
import org.junit.jupiter.api.Nested;

class PostgreSqlTest extends Contract {
    @Override
    protected Subject subject() {
        return newSubject();
    }

    static Subject newSubject() {
        Database database = Server.postgres().newDatabase();
        return Subject.of("postgresql", database, database.dataSource());
    }

    @Nested
    class Faults extends Outages {
        @Override
        protected Server server() {
            return Server.postgres();
        }

        @Override
        protected String shortLockTimeout() {
            return "set lock_timeout = 50; set synchronous_commit = off";
        }

        @Override
        protected String readOnly() {
            return "set default_transaction_read_only = on";
        }

        @Override
        protected String settings() {
            return "select name, setting from pg_settings order by name";
        }

        @Override
        protected List<String> powerlessUser(String name, String password) {
            return List.of(
                    "revoke create on schema public from public",
                    "create user " + name + " password '" + password + "'");
        }
    }
}
