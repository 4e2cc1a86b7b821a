package io.bactrian.catalog.internal.mysql;

import io.bactrian.testkit.Server;

/** With the other driver, which is set to rewrite batches and to count changed rows only. */
class MariaDbByConnectorJTest extends MySqlContract {
    @Override
    Server server() {
        return Server.mariadb();
    }

    @Override
    String driver() {
        return "mysql";
    }

    @Override
    String options() {
        return "&useAffectedRows=true&rewriteBatchedStatements=true";
    }
}
