package io.bactrian.catalog.internal.mysql;

import io.bactrian.testkit.Server;
import org.junit.jupiter.api.Nested;

class MariaDbTest extends MySqlContract {
    @Override
    Server server() {
        return Server.mariadb();
    }

    @Override
    String driver() {
        return "mariadb";
    }

    @Nested
    class Faults extends MySqlOutages {
        @Override
        protected Server server() {
            return Server.mariadb();
        }
    }
}
