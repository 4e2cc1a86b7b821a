package io.bactrian.sources.internal.mysql;

import io.bactrian.ConfigurationException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** How long a server keeps its binlog. Amazon's and Azure's services have rules of their own, and by default keep none. */
final class BinlogRetention {
    private static final long SHORT = Duration.ofDays(1).toSeconds();

    private final Map<String, String> variables;
    private final Supplier<Optional<String>> rdsHours;

    /** {@code rdsHours} gives that setting, empty text for NULL, and nothing if the user may not read it. */
    BinlogRetention(Map<String, String> variables, Supplier<Optional<String>> rdsHours) {
        this.variables = variables;
        this.rdsHours = rdsHours;
    }

    static BinlogRetention of(MySqlSql sql, Map<String, String> variables) {
        return new BinlogRetention(variables, () -> {
            try {
                return sql
                        .query(
                                "select value from mysql.rds_configuration where name = 'binlog retention hours'",
                                row -> Objects.toString(row.getString(1), ""))
                        .stream()
                        .findFirst();
            } catch (ConfigurationException denied) {
                return Optional.empty();
            }
        });
    }

    private boolean isAmazon() {
        return variables.containsKey("aurora_version")
                || variables.getOrDefault("basedir", "").startsWith("/rdsdbbin/");
    }

    private boolean isAzure() {
        return variables.containsKey("aad_auth_only")
                || variables.getOrDefault("version", "").contains("azure");
    }

    /** How to keep the binlog for longer. */
    String remedy() {
        return isAmazon()
                ? "To keep it longer, run CALL mysql.rds_set_configuration('binlog retention hours', 168)."
                : "To keep it longer, raise binlog_expire_logs_seconds"
                        + (isAzure() ? " among the server's parameters, where 0 keeps nothing." : ".");
    }

    /** A warning that follows the server's name, if it may keep its binlog for less than a day. */
    Optional<String> warning() {
        long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
        if (isAmazon()) {
            Optional<String> hours = rdsHours.get();
            if (hours.isEmpty()) {
                return Optional.of("is on Amazon RDS, which keeps no binlog unless it is told to, and the user may not"
                        + " read mysql.rds_configuration. Look with CALL mysql.rds_show_configuration. " + remedy());
            }
            seconds = hours.get().isEmpty()
                    ? 0
                    : Duration.ofHours(Long.parseLong(hours.get())).toSeconds();
        } else if (seconds == 0 && !isAzure()) {
            return Optional.empty();
        }
        String keeps = seconds == 0
                ? "deletes a binlog file as soon as it can, so any"
                : "keeps its binlog for " + seconds + " seconds, so a longer";
        return seconds < SHORT
                ? Optional.of(keeps + " stop or snapshot may lose changes. " + remedy())
                : Optional.empty();
    }
}
