package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.Change;
import io.bactrian.ChangeBatch;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Snapshots of MySQL and MariaDB: their locks, and how they join the binlog. Every strategy is FAIL. */
@ResourceLock(MySqlSourceTest.BINLOG)
class MySqlSnapshotTest extends PipelineTestSupport {
    @ParameterizedTest
    @CsvSource({"MYSQL,minimal,1", "MYSQL,none,1", "MARIADB,none,4", "MYSQL,minimal,4", "MARIADB,minimal,4"})
    void anInterruptedSnapshotUnderLoadJoinsTheStreamExactly(Product product, String locking, int threads)
            throws Exception {
        databases(product, Product.POSTGRESQL);
        source.execute(
                "create table t(name varchar(9), id int, n int, primary key (name, id))",
                IntStream.range(0, 600)
                        .mapToObj(i -> "('" + "aBéZ".charAt(i % 4) + "', " + i + ", 0)")
                        .collect(Collectors.joining(", ", "insert into t values ", "")));
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> load =
                CompletableFuture.runAsync(() -> write(writing), work -> new Thread(work).start());
        AtomicInteger batches = new AtomicInteger();
        try {
            route(
                    sourceUri("snapshotFetchSize=100&snapshotLockingMode=" + locking),
                    route -> route.process(exchange -> {
                                if (batches.incrementAndGet() == 3) {
                                    throw new IllegalStateException("a step fails in the middle of the snapshot");
                                }
                            })
                            .to(targetUri(FAIL + "&applyThreads=" + threads)));
            expectPhase(Phase.STREAMING);
            restart(() -> {});
            expectPhase(Phase.STREAMING);
        } finally {
            writing.set(false);
            load.join();
        }

        expectSame("select * from t order by id");
        assertThat(entity("t").state()).isEqualTo(State.RUNNING);
        expect("select count(*) from bactrian_exceptions", "0");
    }

    /** Each table's snapshot breaks off after its first row, and all its rows change before it goes on. */
    @ParameterizedTest
    @CsvSource({"MYSQL,1", "MARIADB,1", "MYSQL,2"})
    void aSnapshotGoesOnAfterAKeyOfAnyType(Product product, int threads) {
        databases(product, product);
        Map<String, String> keys = new LinkedHashMap<>(Map.of(
                "enum('z','a','m')", "('z'), ('a'), ('m')",
                "varbinary(3)", "(x'00'), (x'0000'), (x'ff')",
                "char(2) charset latin1 collate latin1_german2_ci", "('ä'), ('af'), ('B')",
                "bigint unsigned", "(9223372036854775808), (9223372036854775809), (18446744073709551615)",
                "datetime(6)", "('0000-00-00'), ('2025-03-30 02:30'), ('2025-03-30 02:30:00.000001')",
                "time(1)", "('-10:00:00.5'), ('-9:00'), ('100:00')",
                "float", "(0.1), (0.2), (1e30)",
                "bit(9)", "(2), (10), (256)"));
        if (product == Product.MARIADB) {
            keys.keySet().removeIf(type -> !type.startsWith("char")); // the others compare as on MySQL
            keys.put(
                    "uuid",
                    "('ffffffff-0000-1000-8000-000000000000'), ('00000000-0000-1000-8000-000000000001'), ('00000001-0000-1000-8000-000000000001')");
        }
        List<String> tables = new ArrayList<>();
        keys.forEach((type, values) -> {
            String table = "t" + tables.size();
            tables.add(table);
            source.execute(
                    "set sql_mode = ''",
                    "create table " + table + "(id int default 1, k " + type
                            + ", n int default 0, primary key (id, k))",
                    "insert into " + table + "(k) values " + values);
        });
        Map<String, Integer> batches = new ConcurrentHashMap<>();
        route(
                sourceUri("snapshotFetchSize=1"),
                route -> route.process(exchange -> {
                            Change first = exchange.getMessage()
                                    .getBody(ChangeBatch.class)
                                    .changes()
                                    .get(0);
                            if (first.transaction().snapshot() && batches.merge(first.entity(), 1, Integer::sum) == 2) {
                                source.execute("set sql_mode = ''", "update " + first.entity() + " set n = n + 1");
                                throw new IllegalStateException("a step fails in the middle of the snapshot");
                            }
                        })
                        .to(targetUri(FAIL + "&applyThreads=" + threads)));

        tables.forEach(table -> expect("select count(*), sum(n) from " + table, "3|3"));
        expect("select count(*) from bactrian_exceptions", "0");
    }

    private void write(AtomicBoolean writing) {
        Random random = new Random(7);
        try (Connection connection = source.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            for (int next = 600; writing.get(); next++) {
                statement.execute("insert into t values ('" + "aBéZ".charAt(next % 4) + "', " + next + ", 0)");
                statement.execute("update t set n = n + 1, name = '" + "AbÉz".charAt(random.nextInt(4))
                        + "' where id = " + random.nextInt(next));
                statement.execute("delete from t where id = " + random.nextInt(next));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Locks on both tables would hold one and wait for the other, and the server would roll the application back. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aReloadOfSeveralTablesDeadlocksNoTransactionOfTheApplication(Product product) throws Exception {
        databases(
                product,
                Product.POSTGRESQL,
                "create table a(id int primary key)",
                "create table b(id int primary key)");
        source.execute("insert into a values (1)");
        start(FAIL, "snapshotMode=always");
        Statement application = closing(source.dataSource().getConnection()).createStatement();
        application.execute("begin");
        application.execute("insert into b values (1)");

        restart(() -> target.execute("delete from a"));
        eventually()
                .until(() -> !target.rows("select id from a").isEmpty()
                        || !source.rows("select 1 from information_schema.processlist where info like 'lock tables%"
                                        + source.name() + "%'")
                                .isEmpty());
        application.execute("insert into a values (2)");
        application.execute("commit");

        expect("select id from a union all select id from b order by 1", "1", "1", "2");
    }

    @Test
    void aLockThatIsNotGrantedIsNotAskedForAgain() throws Exception {
        databases(Product.MYSQL, Product.POSTGRESQL, MySqlSourceTest.TABLE);
        Statement application = closing(source.dataSource().getConnection()).createStatement();
        application.execute("lock tables t write");
        route(sourceUri("snapshotLockTimeoutMs=2000"), route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("snapshotLockTimeoutMs", "snapshotLockingMode to none");
        application.execute("unlock tables");
        source.execute("insert into t values (1, 'a')");
        // The short timeout may also run out on another test's statement.
        eventually().until(() -> {
            if (pipeline().status().phase() == Phase.FAILED) {
                restart(() -> {});
            }
            return pipeline().status().phase() == Phase.STREAMING;
        });
        expectSame("select * from t");

        application.execute("begin");
        application.execute("insert into t values (2, 'keeps a reload from locking')");
        target.execute("delete from t");
        pipeline().reload(nameOf("t"));
        expect("select id from t", "1");
        application.execute("commit");
        expectSame("select * from t order by id");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void missingPrivilegesAreNamedAndTableLocksServeWithoutReload(Product product) {
        databases(product, Product.POSTGRESQL, MySqlSourceTest.TABLE);
        String user = "'" + id + "'@'%'";
        source.execute(
                "create user " + user + " identified by '" + source.password() + "'",
                "grant select on " + source.name() + ".* to " + user,
                "insert into t values (1, 'a')");
        String uri = sourceUri("").replace("databaseUser=" + source.user(), "databaseUser=" + id);

        assertThat(refusal(() -> route(uri, route -> route.to(targetUri(FAIL)))))
                .contains(
                        "GRANT REPLICATION SLAVE ON *.* TO " + user,
                        "GRANT REPLICATION CLIENT",
                        "snapshotLockingMode to none");

        source.execute(
                "grant replication slave, replication client on *.* to " + user,
                "grant lock tables on " + source.name() + ".* to " + user);
        route(uri, route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        source.execute("insert into t values (2, 'b')");
        expectSame("select * from t order by id");
    }
}
