package io.bactrian.catalog.internal.mysql;

import io.bactrian.testkit.Server;
import org.junit.jupiter.api.Nested;

class MySqlTest extends MySqlContract {
    @Override
    Server server() {
        return Server.mysql();
    }

    @Override
    String driver() {
        return "mysql";
    }

    @Nested
    class Faults extends MySqlOutages {
        @Override
        protected Server server() {
            return Server.mysql();
        }
    }
}
