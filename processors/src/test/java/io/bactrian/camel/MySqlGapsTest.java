package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import io.bactrian.internal.source.SizeLimit;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.testkit.Product;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes that the binlog does not spell out. Each table ends equal, or its entity says that it may not be. */
@ResourceLock(MySqlSourceTest.BINLOG)
class MySqlGapsTest extends PipelineTestSupport {
    private static final String COLUMNS = "(id int primary key, v int)";

    private void tables(String... names) {
        for (String name : names) {
            source.execute("create table " + name + COLUMNS, "insert into " + name + " values (1, 0), (2, 0)");
        }
    }

    private void expectTables(String... names) {
        for (String name : names) {
            expectSame("select * from " + name + " order by id");
        }
    }

    private List<String> reloaded() {
        return pipeline().notifications().stream()
                .filter(notification -> notification.title().endsWith("is reloaded"))
                .map(notification -> String.valueOf(notification.entity()).replaceFirst(".*\\.", ""))
                .distinct()
                .toList();
    }

    private void expectWarning(String table, String words) {
        eventually().untilAsserted(() -> assertThat(entity(table).warning()).contains(words));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTableThatIsReplacedOrLosesAPartitionWhileThePipelineIsDownEndsEqual(Product product) throws Exception {
        databases(product, Product.POSTGRESQL);
        tables("restored", "kept", "first", "second", "spare");
        source.execute(
                "create table parted" + COLUMNS + " partition by range (id) (partition a values less than (10),"
                        + " partition b values less than (20), partition c values less than (30), partition d values less than (40))",
                "insert into parted values (5, 0), (15, 0), (25, 0), (35, 0)");
        start(FAIL);
        restart(() -> source.execute(
                "drop table restored",
                "create table if not exists restored(id int primary key, v int, w varchar(9))",
                "insert into restored values (2, 5, 'é'), (3, 5, null)",
                "create table if not exists kept(other int)",
                "insert into first values (3, 1)",
                "rename table first to x, second to first, x to second",
                "delete from second where id = 1",
                "alter table parted exchange partition a with table spare",
                "alter table parted truncate partition b",
                "alter table parted drop partition c"));
        expectTables("restored", "kept", "first", "second", "spare", "parted");
        assertThat(reloaded()).containsExactlyInAnyOrder("first", "second", "spare", "parted");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anAlterTableThatChangesValuesIsMended(Product product) throws Exception {
        databases(product, Product.POSTGRESQL);
        Map<String, List<String>> cases = Map.of(
                "reused", List.of("a int, b int", "10, 20", "drop a, rename column b to a"),
                "readded", List.of("a int", "10", "drop a;add a int"),
                "computed", List.of("b int, a int as (b * 2) stored", "10, default", "modify a int as (b * 3) stored"),
                "labels", List.of("a enum('new', 'paid')", "'new'", "modify a enum('NEW', 'paid')"),
                "required", List.of("a int", "null", "modify a int not null"),
                "narrowed", List.of("a varchar(5)", "'日'", "convert to character set latin1"),
                "cut", List.of("a varchar(5)", "'abcde'", "modify a varchar(2);modify a varchar(5)"),
                "harmless",
                        List.of(
                                "a varchar(5) charset latin1",
                                "'é'",
                                "convert to charset utf8mb4;modify a varchar(9)"));
        cases.forEach((table, parts) -> source.execute(
                "create table " + table + "(id int primary key, " + parts.get(0) + ")",
                "insert into " + table + " values (1, " + parts.get(1) + ")"));
        source.execute("create table serials(a int primary key)", "insert into serials values (0)");
        start(FAIL);
        restart(() -> {
            cases.forEach((table, parts) -> List.of(parts.get(2).split(";", -1))
                    .forEach(clause -> source.execute("set sql_mode = ''", "alter table " + table + " " + clause)));
            source.execute("alter table serials modify a int auto_increment", "update serials set a = a + 1");
        });
        cases.keySet().forEach(table -> expectSame("select a from " + table));
        expectSame("select a from serials");
        assertThat(reloaded()).doesNotContain("harmless");
    }

    @Test
    void mariaDbsOwnFormsAndItsRolledBackRowsNeedNoReload() throws Exception {
        databases(Product.MARIADB, Product.POSTGRESQL);
        tables("t", "large");
        start(FAIL);
        restart(() -> source.execute(
                "alter table t add column if not exists extra int",
                "delete from t where id = 1",
                "alter table t wait 5 add index if not exists by_v (v), algorithm = nocopy",
                "set binlog_alter_two_phase = 1, sql_mode = 'ANSI_QUOTES'",
                "set statement lock_wait_timeout = 9 for alter table \"t\" add later int",
                "begin",
                "insert into t(id) values (3)",
                "create temporary table a(x int)",
                "rollback",
                "begin",
                "insert into t(id, later) values (4, 4)",
                "savepoint `S 1`",
                "insert into t(id) values (5)",
                "create temporary table b(x int)",
                "rollback to `s 1`",
                "insert into t(id) values (6)",
                "commit"));
        expectTables("t");
        assertThat(reloaded()).isEmpty();
        source.execute(
                "alter table large add filler mediumtext",
                "begin",
                "insert into large values (3, 0, repeat('x', 2000000))",
                "create temporary table c(x int)",
                "rollback");
        assertThat(said("Entity " + nameOf("large") + " is reloaded").get(0)).contains("rolled back");
        source.execute("insert into large(id) values (4)");
        expectSame("select id from large order by id");
    }

    @Test
    void aRollbackLeavesTheRowsOfTablesWithoutTransactions() {
        databases(Product.MARIADB, Product.POSTGRESQL);
        tables("t");
        source.execute(
                "create table old" + COLUMNS + " engine = MyISAM",
                "create table aria" + COLUMNS + " engine = Aria",
                "create trigger copy after insert on t for each row insert into old values (new.id, 0)");
        start(FAIL);
        source.execute(
                "begin",
                "insert into t values (3, 0)",
                "create temporary table a(x int)",
                "savepoint s",
                "insert into aria values (1, 0)",
                "insert into t values (4, 0)",
                "rollback to s",
                "insert into old values (1, 0)",
                "rollback",
                "insert into t values (5, 0)");
        expectTables("t", "old", "aria");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aLoggedStatementMendsTheTablesThatItReaches(Product product) throws Exception {
        databases(product, Product.POSTGRESQL);
        tables("by_view", "by_trigger", "by_function", "only_read", "feed");
        source.execute(
                "create view face as select * from by_view",
                "create trigger audit after insert on feed for each row delete from by_trigger where id = 1",
                "create procedure inner_part() update by_function set v = 1",
                "create function bump() returns int deterministic begin call inner_part(); return 1; end");
        start(FAIL);
        source.execute(
                "set binlog_format = 'STATEMENT'",
                "update face set v = 1",
                "insert into feed select id + 2, v from only_read",
                "select bump()");
        expectTables("by_view", "by_trigger", "by_function", "feed");
        assertThat(reloaded()).doesNotContain("only_read");
        assertThat(entity("only_read").warning()).isNull();

        restart(() -> source.execute(
                "insert into by_trigger values (1, 7)",
                "set binlog_format = 'STATEMENT'",
                "insert into feed values (9, 0)",
                "drop trigger audit"));
        expectWarning("by_trigger", "dropped or redefined since");
    }

    /** The user may only read, so MariaDB shows neither the trigger nor the foreign keys' rules. */
    @Test
    void whatAnOrdinaryUserCannotRuleOutIsAWarning() {
        databases(
                Product.MARIADB,
                Product.POSTGRESQL,
                "create table parent(id int primary key, v int)",
                "create table covered(id int primary key, p int, foreign key (p) references parent(id) on delete cascade)");
        tables("feed", "audited");
        String user = "'" + id + "'@'%'";
        source.execute(
                "create table bare(id int primary key, p int, foreign key (p) references covered(id) on delete set null)",
                "create table strict(id int primary key, p int, foreign key (p) references parent(id))",
                "insert into parent values (1, 0), (2, 0)",
                "insert into covered values (1, 1)",
                "insert into bare values (1, 1)",
                "create trigger audit after insert on feed for each row delete from audited",
                "create user " + user + " identified by '" + source.password() + "'",
                "grant select, lock tables on " + source.name() + ".* to " + user,
                "grant replication slave, replication client on *.* to " + user);
        route(
                sourceUri("").replace("databaseUser=" + source.user(), "databaseUser=" + id),
                route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        source.execute("update parent set v = 1");
        expectTables("parent");
        assertThat(pipeline().entities()).allMatch(entity -> entity.warning() == null);

        source.execute("delete from parent where id = 1");
        expectTables("parent", "covered");
        expectWarning("bare", "may have cascaded");
        assertThat(entity("covered").warning()).isNull();
        assertThat(entity("strict").warning()).isNull();

        source.execute("set binlog_format = 'STATEMENT'", "insert into feed values (9, 0)");
        expectWarning("audited", "SHOW VIEW and TRIGGER");
    }

    @Test
    void aCascadeWhoseForeignKeyIsGoneByNowIsMended() throws Exception {
        databases(Product.MARIADB, Product.POSTGRESQL);
        tables("parent");
        source.execute(
                "create table child(id int primary key, constraint up foreign key (id) references parent(id) on delete cascade)",
                "insert into child values (1), (2)");
        start(FAIL);
        restart(() -> source.execute("delete from parent where id = 1", "alter table child drop foreign key up"));
        expectTables("parent", "child");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aBinlogThatWasResetAndHasGrownAgainIsAGap(Product product) throws Exception {
        databases(product, Product.POSTGRESQL, "create table t" + COLUMNS);
        boolean old = source.rows("select version()").get(0).matches(".*MariaDB.*|8\\.0.*");
        String reset = old ? "reset master" : "reset binary logs and gtids";
        source.execute(reset);
        String begun = source.rows("select unix_timestamp()").get(0);
        start(FAIL);
        source.execute("insert into t values (1, 0)");
        expectTables("t");
        eventually().until(() -> !source.rows("select unix_timestamp()").contains(begun));
        restart(() -> source.execute(
                reset, "insert into t values (2, 0)", "insert into t values (3, 0)", "insert into t values (4, 0)"));
        expectPhase(Phase.FAILED);
        assertThat(pipeline().status().error()).contains("was reset");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aValueThatIsTooLargeStopsOnlyItsTable(Product product) {
        databases(product, Product.POSTGRESQL, "create table mark" + COLUMNS);
        source.execute("create table docs(id int primary key, s longtext)");
        String packet = source.rows("select @@global.max_allowed_packet").get(0);
        closing(() -> source.execute("set global max_allowed_packet = " + packet));
        source.execute("set global max_allowed_packet = 1073741824");
        start(FAIL);
        // Compressed, it is small on its way. MariaDB's reader meets its size in a header, and MySQL's as it inflates.
        boolean maria = product == Product.MARIADB;
        source.execute(
                maria ? "set global log_bin_compress = 1" : "set binlog_transaction_compression = 1",
                "insert into docs values (1, repeat('x', " + (2 * SizeLimit.bytes() + (2 << 20)) + "))",
                maria ? "set global log_bin_compress = 0" : "do 0",
                "insert into mark values (1, 0)");
        expectTables("mark");
        expectStop("docs", "a row holds", "-Xmx");
        source.execute("set sql_log_bin = 0", "update docs set s = 'small'");
        resume("docs", null);
        expectTables("docs");
        expectState("docs", State.RUNNING);
    }
}
