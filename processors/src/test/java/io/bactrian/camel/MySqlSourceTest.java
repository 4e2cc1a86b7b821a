package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The binlog of MySQL and MariaDB. Every strategy is FAIL, so that a change that comes twice or never stops its entity. */
@ResourceLock(MySqlSourceTest.BINLOG)
class MySqlSourceTest extends PipelineTestSupport {
    /**
     * For tests that purge the binlog or change the server's settings, and for those that leave a statement waiting, behind
     * which a snapshot's global lock would time out.
     */
    static final String BINLOG = "binlog";

    static final String TABLE = "create table t(id int primary key, v varchar(900))";

    private boolean maria() {
        return source.product() == Product.MARIADB;
    }

    private List<String> reloaded() {
        return pipeline().notifications().stream()
                .filter(notification -> notification.title().endsWith("is reloaded"))
                .map(notification -> notification.entity() + ": " + notification.message())
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void everyOrdinaryTableWorks(Product product) {
        databases(
                product,
                Product.POSTGRESQL,
                "create table z_fleet(id int primary key)",
                "create table a_boat(id int primary key, fleet int, foreign key (fleet) references z_fleet(id) on update cascade on delete cascade)");
        source.execute(
                "create table `Group`(`select` int auto_increment primary key, `größe` int, twice int as (`größe` * 2) virtual, hidden int invisible default 3)",
                "create table tally(n int, note varchar(9))",
                "create table coded(code varchar(9) not null unique, v text"
                        + (maria() ? " unique)" : ", index ((length(code))))"),
                "create table pair(a int, b int, primary key (a, b)) partition by hash (a) partitions 3",
                "create table old(id int primary key) engine = MyISAM",
                "insert into z_fleet values (1), (2)",
                "insert into a_boat values (1, 1), (2, 1), (3, 2)",
                "insert into `Group`(`größe`) values (1)",
                "insert into tally values (7, null), (7, null)",
                "insert into coded values ('a', 'x')",
                "insert into old values (1)");
        start(FAIL);
        source.execute(
                "insert into `Group`(`größe`) values (2)",
                "update `Group` set `größe` = 5",
                "insert into tally values (7, null)",
                "delete from tally limit 1",
                "update tally set note = 'one' limit 1",
                "update coded set code = 'A', v = 'y'",
                "insert into pair values (1, 1), (1, 2)",
                "truncate pair",
                "insert into pair values (1, 1), (1, 2)",
                "update pair set a = 2 where b = 2",
                "flush binary logs",
                "insert into old values (2)",
                "update z_fleet set id = 5 where id = 1",
                "delete from z_fleet where id = 2",
                "begin",
                "insert into z_fleet values (8)",
                "savepoint s",
                "insert into z_fleet values (9)",
                "rollback to s",
                "commit");

        expectSame(
                "select * from z_fleet order by 1",
                "select * from a_boat order by 1",
                "select * from tally order by coalesce(note, '')",
                "select * from coded",
                "select * from pair order by 1",
                "select * from old order by 1");
        expect("select * from \"Group\" order by 1", "1|5|10|3", "2|5|10|3");
        expect("select count(*) from pg_indexes where tablename = 'coded'", "1");
        assertThat(pipeline().entities()).allMatch(entity -> entity.state() == State.RUNNING);
        assertThat(reloaded()).isEmpty();
        assertThat(said("Limit on " + nameOf("old")).get(0)).contains("MyISAM");
        if (maria()) {
            assertThat(said("Limit on " + nameOf("a_boat")).get(0)).contains("cascade", "z_fleet");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anXaTransactionArrivesWhenItCommitsAndOnlyThen(Product product) throws Exception {
        databases(product, Product.POSTGRESQL, TABLE, "create table big(id int primary key, v text)");
        prepare("early", "insert into t values (1, 'prepared before the snapshot')");
        source.execute("flush binary logs");
        start(FAIL);
        prepare("undone", "insert into t values (2, 'rolled back')");
        prepare("late", "insert into t values (3, 'commits after a restart')");
        prepare(
                "large",
                IntStream.range(0, 150)
                        .mapToObj(i -> "(" + i + ", repeat('x', 60000))")
                        .collect(Collectors.joining(", ", "insert into big values ", "")));
        source.execute(
                "xa start '" + id + "'",
                "insert into t values (4, 'one phase')",
                "xa end '" + id + "'",
                "xa commit '" + id + "' one phase");
        expect("select id from t", "4");
        finish("rollback", "undone");
        finish("commit", "large");
        finish("commit", "early");
        expect("select id from t order by id", "1", "4");
        restart(() -> finish("commit", "late"));

        expectSame("select * from t order by id", "select count(*), sum(length(v)) from big");
        assertThat(reloaded()).isEmpty();
    }

    private void prepare(String name, String statement) {
        String xid = "'" + id + name + "'";
        source.execute("xa start " + xid, statement, "xa end " + xid, "xa prepare " + xid);
    }

    /** The server lets go of a prepared transaction a moment after its connection has closed. */
    private void finish(String verb, String name) {
        eventually().ignoreExceptions().untilAsserted(() -> source.execute("xa " + verb + " '" + id + name + "'"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void rowsAreReadByTheDefinitionOfTheirOwnTime(Product product) throws Exception {
        databases(product, Product.POSTGRESQL);
        source.execute(
                "create table t(id int primary key, gone int, e enum('a','b'), s varchar(9) charset latin1, u tinyint)");
        target.execute("create table t(id int primary key, gone int, e text, s text, u int)");
        start(FAIL);
        restart(() -> source.execute(
                "insert into t values (1, 1, 'b', 'é', 1)",
                "/* migration */ ALTER TABLE `t` MODIFY e enum('c','b','a','it''s') FIRST, MODIFY u tinyint unsigned",
                "insert into t(id, gone, e, s, u) values (2, 2, 'it''s', 'é', 200)",
                "alter table t modify s varchar(20)",
                "insert into t(id, e, s) values (3, 'c', 'éñ')",
                "alter table " + source.name()
                        + ".t drop gone, add j json after id, add b binary(3), add c char(2) charset utf16, add f bit(3), add unique (u)",
                "insert into t(id, j, b, c, f) values (4, '[1, 2]', 'a', 'é', 5)",
                "alter table t convert to character set latin1",
                "insert into t(id, s, c) values (5, 'ü', 'ß')"));

        expect(
                "select id, gone, e, s, u, j, b, c, f from t order by id",
                "1|1|b|é|1|NULL|NULL|NULL|NULL",
                "2|2|it's|é|200|NULL|NULL|NULL|NULL",
                "3|NULL|c|éñ|NULL|NULL|NULL|NULL|NULL",
                "4|NULL|NULL|NULL|NULL|[1, 2]|\\x610000|é|101",
                "5|NULL|NULL|ü|NULL|NULL|NULL|ß|NULL");
        assertThat(reloaded()).allMatch(reason -> reason.matches(".*(The type of|The new column|has other values).*"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void whatTheBinlogDoesNotListLeadsToAReload(Product product) {
        databases(product, Product.POSTGRESQL);
        List<String> tables = List.of("stated", "swapped", "partial", "unlogged");
        tables.forEach(table -> source.execute(
                "create table " + table + "(id int primary key, v int default 5)",
                "insert into " + table + " values (1, 1)"));
        target.execute("create table unlogged(id int primary key, v bigint)");
        start(FAIL, "tableExcludeList=.*_(new|old)");
        source.execute("set binlog_format = 'STATEMENT'", "update stated set v = 2");
        source.execute("set binlog_row_image = 'MINIMAL'", "insert into partial(id) values (2)");
        source.execute("set sql_log_bin = 0", "alter table unlogged modify v int unsigned");
        source.execute(
                "insert into unlogged values (2, 4000000000)",
                "create table swapped_new like swapped",
                "insert into swapped_new values (1, 3), (2, 3)",
                "rename table swapped to swapped_old, swapped_new to swapped",
                "delete from swapped where id = 2");

        tables.forEach(table -> expectSame("select * from " + table + " order by id"));
        tables.forEach(table ->
                assertThat(said("Entity " + nameOf(table) + " is reloaded")).isNotEmpty());
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aCompressedBinlogIsReadAndAPurgedOneIsANamedFailure(Product product) throws Exception {
        databases(product, Product.POSTGRESQL, TABLE);
        start(FAIL);
        source.execute(
                maria() ? "set global log_bin_compress = 1" : "set binlog_transaction_compression = 1",
                "insert into t values (0, repeat('a', 900))",
                "truncate t /* " + "long ".repeat(99) + "*/",
                "insert into t values (1, repeat('a', 900)), (2, repeat('b', 900))",
                "update t set v = repeat('c', 900) where id = 1",
                "delete from t where id = 2",
                maria() ? "set global log_bin_compress = 0" : "do 0");
        expectSame("select * from t");

        restart(() -> {
            source.execute("insert into t values (3, 'lost')", "flush binary logs");
            eventually().untilAsserted(() -> {
                List<String> files = source.rows("show binary logs");
                source.execute(
                        "purge binary logs to '" + files.get(files.size() - 1).split("\\|")[0] + "'");
                assertThat(source.rows("show binary logs")).hasSize(1);
            });
        });
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error())
                .contains("has been purged", "binlog_expire_logs_seconds", "bactrian remove");
    }

    /** MariaDB is known by its server id, so a new one makes it another server with the same transactions. */
    @Test
    void anotherServerIsFollowedByItsGtids() throws Exception {
        databases(Product.MARIADB, Product.POSTGRESQL, TABLE);
        start(FAIL);
        source.execute("insert into t values (1, 'before')");
        expectSame("select * from t");
        closing(() -> source.execute("set global server_id = 1"));
        restart(() -> source.execute(
                "insert into t values (2, 'meanwhile')",
                "flush binary logs",
                "set global server_id = 2, session server_id = 2",
                "insert into t values (3, 'after')"));

        expectSame("select * from t order by id");
        assertThat(said("The source has failed over")).hasSize(1);
    }

    @Test
    void theStreamWritesJsonAsTheServerDoes() {
        databases(Product.MYSQL, Product.POSTGRESQL);
        source.execute("create table t(id int auto_increment primary key, j json)");
        target.execute("create table t(id int primary key, j text)");
        start(FAIL);
        Random random = new Random(7);
        source.execute(
                "insert into t(j) values (json_array(cast('2015-01-15 23:24:25' as datetime), cast('2015-01-15' as date), cast('-100:02:03.4' as time(1)),"
                        + " current_timestamp(3), 1.10, -0.000001, x'cafe', repeat(x'00ff', if(version() like '8.%', 9, 90)), b'101', 18446744073709551615, -32769, 65535, 4294967295, true))",
                "insert into t(j) values (json_object('q\"\\\\', concat('\\b\\n\\r\\t/é🐫', char(1, 12, 31, 127 using utf8mb4)), '', json_array(json_object(), null)))",
                "insert into t(j) values (json_object('large', json_array(repeat('x', 70000), 70000, -1, 1.5e0, false)))",
                "insert into t(j) values ('[0.0, -0.0, 5e-324, 2e23, 1e14, 1e15, 1e16, 1e-14, 1e-15, 1e-16, 1234567890123456.5, 1.0]')",
                IntStream.range(0, 400)
                        .mapToObj(i -> "('[" + random.nextGaussian() * Math.pow(10, i / 8 - 25) + ", " + (i + 1) + "e"
                                + (i / 8 - 25) + "]')")
                        .collect(Collectors.joining(", ", "insert into t(j) values ", "")));

        expect("select count(*) from t", "404");
        assertThat(target.rows("select * from t")).containsExactlyInAnyOrderElementsOf(source.rows("select * from t"));
    }
}
