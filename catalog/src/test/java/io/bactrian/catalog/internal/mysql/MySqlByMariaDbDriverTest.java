package io.bactrian.catalog.internal.mysql;

import io.bactrian.testkit.Server;

/** With the other driver, which is set to count changed rows only. */
class MySqlByMariaDbDriverTest extends MySqlContract {
    @Override
    Server server() {
        return Server.mysql();
    }

    @Override
    String driver() {
        return "mariadb";
    }

    @Override
    String options() {
        return "&useAffectedRows=true";
    }
}
