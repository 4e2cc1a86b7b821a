package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.apply.Count;
import io.bactrian.testkit.Product;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The row with the higher {@code versionColumn} wins. */
class VersionColumnTest extends PipelineTestSupport {
    private static final String TABLE = "create table t(id int primary key, v varchar(9), version int)";

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, TRANSACTIONAL, INCOMING, new",
        "POSTGRESQL, BATCH_OPTIMIZED, EXISTING, old",
        "MARIADB, BULK, INCOMING, new"
    })
    void theNewerRowWinsAndTheLoserIsRecorded(Product product, String mode, String ties, String tied) {
        databases(product, TABLE);
        target.execute("insert into t values (1, 'old', 5), (2, 'old', 5), (3, 'old', 5), (4, 'old', null),"
                + " (5, 'old', 1), (6, 'same', 5)");
        start("versionColumn=version&applyMode=" + mode + "&onEqualVersion=" + ties);
        source.execute(
                "begin",
                "insert into t values (1, 'new', 4), (2, 'new', 6), (3, 'new', 5), (4, 'new', 0), (5, 'new', null),"
                        + " (6, 'same', 5), (7, 'new', 1)",
                "update t set v = 'newer', version = 7 where id in (1, 7)",
                "update t set v = 'older', version = 2 where id in (1, 2)",
                "commit");

        expect(
                "select * from t order by id",
                "1|newer|7",
                "2|new|6",
                "3|" + tied + "|5",
                "4|new|0",
                "5|old|1",
                "6|same|5",
                "7|newer|7");
        int lost = ties.equals("INCOMING") ? 4 : 5;
        expect("select count(*) from bactrian_exceptions where resolution = 'SKIPPED'", Integer.toString(lost));
        eventually().untilAsserted(() -> assertThat(entity("t").counts()).containsEntry(Count.SKIPPED, (long) lost));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aWriterThatOvertakesTheLookUpStillWins(Product product) throws Exception {
        databases(product, TABLE);
        source.execute("insert into t values (1, 'first', 1), (2, 'first', 1)");
        start("versionColumn=version");
        try (Connection other = target.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("update t set v = 'local', version = 9 where id = 1");
            source.execute("update t set v = 'remote', version = 2");
            expect(
                    product == Product.POSTGRESQL
                            ? "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
                            : "select count(*) from information_schema.processlist where db = database() and info like 'update%'",
                    "1");
            other.commit();
        }

        expect("select * from t order by id", "1|local|9", "2|remote|2");
    }

    @Test
    void aTableWithoutTheColumnStops() {
        databases("create table t(id int primary key)");
        start("versionColumn=version");
        source.execute("insert into t values (1)");

        expectStop("t", "versionColumn", "version");
    }
}
