package io.bactrian.catalog.internal.mysql;

import io.bactrian.catalog.contract.Outages;
import java.util.List;

abstract class MySqlOutages extends Outages {
    @Override
    protected String shortLockTimeout() {
        return "set innodb_lock_wait_timeout = 1, sql_mode = 'ANSI', time_zone = '+03:00', foreign_key_checks = 0";
    }

    @Override
    protected String readOnly() {
        return "set session transaction read only";
    }

    @Override
    protected String settings() {
        return "show session variables where variable_name regexp 'mode|zone|timeout|checks|isolation|autocommit'";
    }

    @Override
    protected List<String> powerlessUser(String name, String password) {
        return List.of(
                "create user " + name + " identified by '" + password + "'",
                "grant select on " + database.name() + ".* to " + name);
    }
}
