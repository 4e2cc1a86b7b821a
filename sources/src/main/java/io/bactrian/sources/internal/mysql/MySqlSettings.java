package io.bactrian.sources.internal.mysql;

import io.bactrian.sources.internal.capture.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a MySQL or MariaDB server and its user must be set to. */
final class MySqlSettings {

    private final MySqlConnector connector;
    private final MySqlSql sql;
    private final Map<String, String> variables;
    private final List<Finding> findings = new ArrayList<>();

    private MySqlSettings(MySqlConnector connector, MySqlSql sql) {
        this.connector = connector;
        this.sql = sql;
        this.variables = sql.show("show global variables");
    }

    static List<Finding> of(MySqlConnector connector, MySqlSql sql) {
        MySqlSettings settings = new MySqlSettings(connector, sql);
        settings.checkServer();
        settings.checkUser();
        if (settings.findings.stream().noneMatch(Finding::isError)) {
            settings.checkFilters();
        }
        return settings.findings;
    }

    /** Tells whether the binlog carries a database's rows. */
    static Predicate<String> loggedDatabases(MySqlSql sql) {
        return sql
                .<Predicate<String>>query(sql.showBinlogStatus(), row -> {
                    String only = row.getString(3);
                    List<String> listed = List.of((only.isEmpty() ? row.getString(4) : only).split(",", -1));
                    return database -> listed.contains(database) != only.isEmpty();
                })
                .stream()
                .findFirst()
                .orElse(database -> true);
    }

    /** Whether the binlog has the rows that a foreign key's cascade changes, as from MySQL 9.6 on. */
    static boolean logsCascades(MySqlSql sql) {
        return sql.show("show global variables like 'innodb_native_foreign_keys'")
                .containsValue("OFF");
    }

    /** Whether the information schema lists every view, trigger and routine of the server. */
    static boolean seesAllPrograms(MySqlSql sql) {
        String grants = String.join("\n", sql.query("show grants", row -> row.getString(1)));
        return granted(grants, "SELECT", "\\*\\.\\*")
                && granted(grants, "TRIGGER", "\\*\\.\\*")
                && !grants.contains("REVOKE ");
    }

    private void checkServer() {
        if (!is("log_bin", "ON")) {
            findings.add(Finding.error(connector.place()
                    + " writes no binlog. Set log_bin and server_id in its configuration, and restart it."));
        }
        require("binlog_format", "ROW", "its binlog holds statements and not rows");
        require("binlog_row_image", "FULL", "its binlog leaves columns out");
        require("binlog_row_value_options", "", "its binlog holds only parts of JSON values");
        if (!is("gtid_mode", "ON")) {
            findings.add(Finding.info(connector.place()
                    + " has no GTIDs, so the pipeline cannot follow a failover. For that, set gtid_mode to ON."));
        }
        BinlogRetention.of(sql, variables)
                .warning()
                .ifPresent(warning -> findings.add(Finding.warning(connector.place() + " " + warning)));
        if (is("read_only", "ON")
                && !is(
                        variables.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates",
                        "ON")) {
            findings.add(Finding.error(
                    connector.place() + " is read-only and does not log what it replicates. Set log_replica_updates"
                            + " (log_slave_updates on MariaDB), and restart it."));
        }
        if (connector.locking.name().contains("PERCONA") && !variables.containsKey("have_backup_locks")) {
            findings.add(Finding.error(connector.place()
                    + " has no backup locks, which only Percona Server has. Set snapshotLockingMode to minimal."));
        }
    }

    private void checkFilters() {
        if (sql.query(sql.showBinlogStatus(), row -> row.getString(3) + row.getString(4)).stream()
                .anyMatch(filters -> !filters.isEmpty())) {
            findings.add(
                    Finding.warning(
                            connector.place()
                                    + " filters its binlog with binlog_do_db or binlog_ignore_db. It goes by a"
                                    + " session's default database for DDL, so a TRUNCATE from another one is not logged. Remove the filter, or set verifyEvery."));
        }
    }

    private boolean is(String variable, String value) {
        return variables.getOrDefault(variable, value).equalsIgnoreCase(value);
    }

    private void require(String variable, String value, String otherwise) {
        if (!is(variable, value)) {
            findings.add(Finding.error(connector.place() + " has " + variable + "=" + variables.get(variable) + ", so "
                    + otherwise + ". Run SET GLOBAL " + variable + " = '" + value
                    + "', put that in its configuration, and let the application reconnect."));
        }
    }

    private void checkUser() {
        String grants = String.join("\n", sql.query("show grants", row -> row.getString(1)));
        String account =
                "'" + sql.value("select current_user()").replace("'", "''").replaceFirst("@([^@]*)$", "'@'$1") + "'";
        Map.of(
                        "REPLICATION SLAVE",
                        "REPLICATION (SLAVE|REPLICA)",
                        "REPLICATION CLIENT",
                        "REPLICATION CLIENT|BINLOG MONITOR|SUPER")
                .entrySet()
                .stream()
                .filter(privilege -> !granted(grants, privilege.getValue(), "\\*\\.\\*"))
                .map(Map.Entry::getKey)
                .sorted()
                .forEach(privilege ->
                        findings.add(Finding.error("The user " + connector.user() + " may not read the binlog of "
                                + connector.place() + ". Run GRANT " + privilege + " ON *.* TO " + account + ".")));
        if (grants.contains("SELECT (")) {
            findings.add(
                    Finding.warning(
                            "The user " + connector.user()
                                    + " may read only some columns of a table, and the binlog's rows"
                                    + " cannot be read without the whole definition. Grant SELECT on captured tables as a whole, and use columnExcludeList."));
        }
        if (connector.locking != MySqlConnector.Locking.NONE
                && !granted(grants, "RELOAD|FLUSH_TABLES|LOCK TABLES", "")) {
            findings.add(Finding.error(
                    "The user " + connector.user() + " may not take the snapshot's lock on " + connector.place()
                            + ". Run GRANT RELOAD ON *.* TO " + account + ", or set snapshotLockingMode to none."));
        }
    }

    private static boolean granted(String grants, String privileges, String scope) {
        return Pattern.compile("GRANT .*\\b(ALL PRIVILEGES|" + privileges + ")\\b.* ON " + scope)
                .matcher(grants)
                .find();
    }
}
