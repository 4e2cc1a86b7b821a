package io.bactrian.sources.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The hosted services are imitated by their variables. */
class BinlogRetentionTest {
    private static final String EXPIRY = "binlog_expire_logs_seconds";
    private static final Map<String, String> RDS = Map.of("basedir", "/rdsdbbin/mysql-8.0.40.R1/", EXPIRY, "2592000");

    private static String warning(Map<String, String> variables, Optional<String> hours) {
        return new BinlogRetention(variables, () -> hours).warning().orElse("");
    }

    @Test
    void zeroKeepsForEverButOnAzure() {
        assertThat(warning(Map.of(EXPIRY, "0"), Optional.empty())).isEmpty();
        assertThat(warning(Map.of(EXPIRY, "600"), Optional.empty())).contains("600 seconds", EXPIRY);
        assertThat(warning(Map.of(EXPIRY, "0", "aad_auth_only", "OFF"), Optional.empty()))
                .contains("as soon as it can", EXPIRY);
        assertThat(warning(Map.of(EXPIRY, "604800", "aad_auth_only", "OFF"), Optional.empty()))
                .isEmpty();
    }

    @Test
    void rdsGoesByItsOwnSetting() {
        assertThat(warning(RDS, Optional.of("")))
                .contains("as soon as it can", "mysql.rds_set_configuration")
                .doesNotContain(EXPIRY);
        assertThat(warning(RDS, Optional.of("2"))).contains("7200 seconds");
        assertThat(warning(RDS, Optional.of("24"))).isEmpty();
        assertThat(warning(Map.of("aurora_version", "3.08.0"), Optional.empty()))
                .contains("mysql.rds_show_configuration");
    }
}
