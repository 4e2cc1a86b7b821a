package io.bactrian.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The settings that a server has, wherever it runs. Tests never cut the power, so nothing waits for the disk. */
final class Settings {
    static final Map<String, String> POSTGRESQL = Map.of(
            "wal_level", "logical",
            "max_replication_slots", "200",
            "max_wal_senders", "100",
            "max_connections", "300",
            "max_prepared_transactions", "100",
            "synchronous_commit", "on",
            "fsync", "off");

    private Settings() {}

    static List<String> mysql(Product product) {
        List<String> options = new ArrayList<>(List.of(
                "--server-id=1",
                "--log-bin=binlog",
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=2",
                "--innodb-doublewrite=0",
                "--max-connections=300",
                "--local-infile=1",
                "--skip-name-resolve",
                "--character-set-server=utf8mb4"));
        options.addAll(
                product == Product.MYSQL
                        ? List.of("--mysqlx=0", "--gtid-mode=ON", "--enforce-gtid-consistency=ON")
                        : List.of("--binlog-format=ROW"));
        return options;
    }

    /** Makes the tests' user on MySQL or MariaDB. */
    static String mysqlUser() {
        return "create user '" + Server.USER + "'@'%' identified by '" + Server.PASSWORD + "';\n"
                + "grant all on *.* to '" + Server.USER + "'@'%' with grant option;\n";
    }
}
