package io.bactrian.catalog.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bactrian.Operation;
import io.bactrian.catalog.internal.mariadb.MariaDb;
import io.bactrian.catalog.internal.mysql.MySql;
import io.bactrian.catalog.internal.postgresql.PostgreSql;
import io.bactrian.catalog.internal.session.SessionFactory;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.testkit.Database;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import io.bactrian.testkit.Server;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchdogTest {
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private static Session open(DataSource dataSource) {
        return new SessionFactory("warehouse", dataSource, List.of(new PostgreSql(), new MariaDb(), new MySql()), null)
                .open(INTERVAL);
    }

    private static RowBatch insert(Table table) {
        return new RowBatch(
                table,
                Operation.INSERT,
                table.columns(),
                List.of(),
                List.of(),
                Match.KEY,
                false,
                List.<Object[]>of(new Object[] {1L}));
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void aDeadNetworkEndsInAnOutage(Product product) {
        try (Database database = Server.of(product).newDatabase();
                Proxy proxy = database.newProxy();
                Session session = open(database.dataSource(proxy))) {
            proxy.freeze();
            assertThatThrownBy(() -> session.describe("t"))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("stopped answering");
        }
    }

    @ParameterizedTest
    @EnumSource(Product.class)
    void aLongStatementIsNoOutage(Product product) {
        try (Database database = Server.of(product).newDatabase();
                Session session = open(database.dataSource())) {
            database.execute(
                    product == Product.POSTGRESQL
                            ? new String[] {"create table t (id int check (pg_sleep(2)::text = ''))"}
                            : new String[] {
                                "create table t (id int)",
                                "create trigger slow before insert on t for each row do sleep(2)"
                            });
            assertThat(session.write(insert(session.describe("t").orElseThrow())))
                    .isTrue();
        }
    }

    @Test
    void onMySqlOnlyASessionWithoutATransactionIsKeptAlive() {
        try (Database database = Server.mysql().newDatabase();
                Session idle = open(database.dataSource());
                Session stuck = open(database.dataSource())) {
            database.execute("create table t (id int)");
            stuck.write(insert(stuck.describe("t").orElseThrow()));
            String silent =
                    "select time >= 2 from information_schema.processlist where db = database() and command = 'Sleep' order by id";
            await().untilAsserted(() -> assertThat(database.rows(silent)).containsExactly("0", "1"));
            assertThat(idle.describe("t")).isPresent();
        }
    }
}
