package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.bactrian.InsertConflictStrategy;
import io.bactrian.Operation;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.catalog.internal.connection.Digests;
import io.bactrian.internal.apply.Count;
import io.bactrian.internal.apply.Rules;
import io.bactrian.internal.source.Phase;
import io.bactrian.spi.EntityRecord.State;
import io.bactrian.spi.RowBatch;
import io.bactrian.spi.Session;
import io.bactrian.spi.Table;
import io.bactrian.spi.Target;
import io.bactrian.testkit.Product;
import io.bactrian.testkit.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Missing rows, apply modes, computed columns, shared tables and threads, on real targets. */
class ModesTest extends PipelineTestSupport {
    private static final String CUSTOMER =
            "select id, name, case when updated is null then 'no' else 'yes' end, case when created > '2020-01-02' then 'new' else 'old' end from customer order by id";

    /** The source holds 1 to 4, the target 1, 3 and 5. Then 5 is inserted, 2 and 3 are updated, and 4 is deleted. */
    private void mismatched(Product product, String options) {
        databases(product, "create table customer(id int primary key, name varchar(9))");
        source.execute("insert into customer select g, 'old' from generate_series(1, 4) g");
        target.execute(
                "alter table customer add updated timestamp null, add created timestamp default now()",
                "insert into customer values (1, 'old', null, '2020-01-01'), (3, 'old', null, '2020-01-01'), (5, 'old', null, '2020-01-01')");
        start(options + "&onUpdate.updated=${date:now:yyyy-MM-dd HH:mm:ss}", "snapshotMode=no_data");
        source.execute(
                "insert into customer values (5, 'five')",
                "update customer set name = 'two' where id = 2",
                "delete from customer where id = 4",
                "update customer set name = 'three' where id = 3");
    }

    @Test
    void conflictsCanBeLoggedAndLeft() {
        mismatched(Product.POSTGRESQL, SKIP + "&updateMissingStrategy=SKIP&deleteMissingStrategy=SKIP");
        expect(CUSTOMER, "1|old|no|old", "3|three|yes|old", "5|old|no|old");
        expect(
                "select kind, resolution, row_key::jsonb ->> 'id', upper(left(statement, 6)), error ~ '23505', error = '0 rows affected' from bactrian_exceptions order by id",
                "insert_exists|SKIPPED|5|INSERT|t|f",
                "update_missing|SKIPPED|2|UPDATE|f|t",
                "delete_missing|SKIPPED|4|DELETE|f|t");
        assertThat(said("Missing rows skipped on public.customer").get(0)).contains("bactrian_exceptions");
    }

    @ParameterizedTest
    @EnumSource
    void transactionalMergesInPlace(Product product) {
        mismatched(product, "applyMode=TRANSACTIONAL");
        expect(CUSTOMER, "1|old|no|old", "2|two|yes|new", "3|three|yes|old", "5|five|no|old");
        eventually().until(() -> entity("customer").counts().get(Count.MISSING) == 1);
    }

    @ParameterizedTest
    @EnumSource
    void batchOptimizedInsertsChangedRowsAnew(Product product) {
        mismatched(product, "applyMode=BATCH_OPTIMIZED");
        expect(CUSTOMER, "1|old|no|old", "2|two|yes|new", "3|three|yes|new", "5|five|no|new");
        source.execute(
                "delete from customer where id = 1; insert into customer values (1, 'x'); delete from customer where id = 1");
        expect("select id from customer order by id", "2", "3", "5");
    }

    @Test
    void batchOptimizedIsRefusedForAParent() {
        databases(
                "create table parent(id int primary key)",
                "create table child(id int primary key, parent int references parent)");
        assertThat(refusal(() -> start("applyMode=BATCH_OPTIMIZED")))
                .contains("public.child", "entity.public.parent.applyMode=TRANSACTIONAL");
    }

    @ParameterizedTest
    @EnumSource
    void bulkObeysSkipAndFail(Product product) {
        databases(product, "create table t(id int primary key, v varchar(9))");
        target.execute("insert into t values (500, 'local'), (3000, 'local')");
        start(SKIP + "&applyMode=BULK");
        source.execute(
                "insert into t select g, 'new' from generate_series(1, 2000) g",
                "update t set v = 'newer' where id <= 100",
                "delete from t where id > 1900");
        expect("select v, count(*) from t group by v order by v", "local|2", "new|1799", "newer|100");
        assertThat(said("Duplicate rows skipped").get(0)).contains("keys={id=500}");
        pipeline().strategy("public.t", InsertConflictStrategy.FAIL);
        source.execute("insert into t select g, 'new' from generate_series(2001, 4000) g");
        expectStop("t", "{id=3000}");
        expect("select count(*) from t", "1901");
    }

    @Test
    void bulkFallsBackAndSaysWhy() {
        databases(Product.MARIADB, "create table t(id int primary key)");
        context.getRegistry().unbind("warehouse");
        HikariDataSource pool = closing(new HikariDataSource());
        pool.setJdbcUrl(target.jdbcUrl());
        pool.setUsername(target.user());
        pool.setPassword(target.password());
        pool.addDataSourceProperty("allowLocalInfile", "false");
        context.getRegistry().bind("warehouse", DataSource.class, pool);
        start(FAIL + "&applyMode=BULK");
        source.execute("insert into t select generate_series(1, 100)");
        expectSame("select count(*) from t");
        assertThat(said("Bulk load failed").get(0)).contains("TRANSACTIONAL").containsIgnoringCase("local");
    }

    @ParameterizedTest
    @EnumSource
    void aSoftDeletedKeyCanBeInsertedAgain(Product product) {
        databases(product, "create table t(id int primary key, v varchar(9))");
        target.execute("alter table t add op varchar(1), add gone timestamp null");
        start(FAIL + "&onInsert.op=I&onUpdate.op=U&onDelete.op=D&onDelete.gone=${date:now:yyyy-MM-dd HH:mm:ss}");
        source.execute(
                "insert into t values (1, 'a'), (2, 'b'), (3, 'c')",
                "update t set v = 'x' where id = 1",
                "delete from t where id > 1",
                "insert into t values (3, 'again')");
        expect(
                "select id, v, op, case when gone is null then 'here' else 'gone' end from t order by id",
                "1|x|U|here",
                "2|b|D|gone",
                "3|again|I|here");
    }

    @Test
    void constantsLetSourcesShareATableAndScopeTruncates() {
        databases();
        source.execute(
                "create schema eu",
                "create schema us",
                "create table eu.t(id int primary key, v text)",
                "create table us.t(id int primary key, v text)");
        start(FAIL + "&table=orders&entity.eu.t.constant.region=EU&entity.us.t.constant.region=US");
        source.execute(
                "insert into us.t values (1, 'theirs')",
                "insert into eu.t values (1, 'a'), (2, 'b')",
                "delete from eu.t where id = 1",
                "truncate eu.t",
                "insert into eu.t values (3, 'c')");
        expect("select region, id, v from orders order by id", "US|1|theirs", "EU|3|c");
    }

    @ParameterizedTest
    @CsvSource({"table=t, no constant", "onTruncate=FAIL, onTruncate is FAIL"})
    void aTruncateThatMayNotHappenStopsTheEntity(String options, String words) {
        databases("create table t(id int primary key)", "create table u(id int primary key)");
        start(options);
        source.execute("insert into t values (1)", "truncate t");
        expectStop("t", words);
        expect("select * from t", "1");
        resume("t", Rules.Once.DISCARD);
        source.execute("insert into t values (2)");
        expect("select * from t order by id", "1", "2");
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, THREAD, 1",
        "POSTGRESQL, SUBTASK, 2",
        "POSTGRESQL, GLOBAL, 1",
        "MARIADB, GLOBAL, 1",
        "MYSQL, GLOBAL, 1",
        "MYSQL, THREAD, 1"
    })
    void threadsKeepKeysAcrossCutConnections(Product product, String scope, int subtasks) {
        databases(
                product,
                "create table parent(id int primary key, code int unique)",
                "create table child(id int primary key, parent int, foreign key (parent) references parent(id))",
                "create table loose(id int primary key)");
        for (String table : List.of("child", "loose")) {
            target.execute("alter table " + table + " add writer bigint default ("
                    + (product == Product.POSTGRESQL ? "pg_backend_pid()" : "0") + ")");
        }
        Proxy proxy = closing(target.newProxy());
        context.getRegistry().unbind("warehouse");
        context.getRegistry().bind("warehouse", DataSource.class, target.dataSource(proxy));
        start(FAIL + "&applyThreads=3&commitScope=" + scope + "&subtasks=" + subtasks);
        for (int round = 0; round < 2; round++) {
            source.execute(
                    "do $$ begin for i in " + (round * 300 + 1) + ".." + (round * 300 + 300)
                            + " loop insert into parent values (i, i);"
                            + " insert into child select i * 3 + g, i from generate_series(0, 2) g; insert into loose values (i); commit;"
                            + " update parent set code = -i where id = i - 1; commit; update parent set code = i - 1 where id = i; commit; end loop; end $$");
            if (round == 1) {
                proxy.cut();
            }
            expectSame(
                    "select * from parent order by id",
                    "select id, parent from child order by id",
                    "select count(*) from loose");
            if (round == 0 && product == Product.POSTGRESQL && subtasks == 1) {
                assertThat(target.rows("select writer from child union select writer from loose"))
                        .hasSizeGreaterThan(1);
            }
        }
        assertThat(pipeline().entities()).allMatch(entity -> entity.state() == State.RUNNING);
        expect(product == Product.POSTGRESQL ? "select gid from pg_prepared_xacts" : "xa recover");
    }

    /** Prepared lanes hold their marks in the journal's table until the write has committed, so it must not scan there. */
    @Test
    void aWriteWithPreparedLanesWaitsForNoRowOfTheJournal() throws Exception {
        databases(Product.MYSQL, "create table t(id int primary key)");
        start(FAIL + "&applyThreads=3&commitScope=GLOBAL");
        expectPhase(Phase.STREAMING);
        try (Connection other = target.dataSource().getConnection();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("insert into bactrian_journal (pipeline_id, journal_id, id, part) values ("
                    + target.rows("select pipeline_id from bactrian_pipelines").get(0) + ", "
                    + Digests.number("lanes") + ", 1, 0)");
            long prepared = preparedBranches();

            source.execute("do $$ begin for i in 1..600 loop insert into t values (i); commit; end loop; end $$");

            expect("select count(*) from t", "600");
            assertThat(preparedBranches()).isGreaterThan(prepared);
            other.rollback();
        }
    }

    private long preparedBranches() {
        return Long.parseLong(
                target.rows("show global status like 'Com_xa_prepare'").get(0).split("\\|")[1]);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL", "MARIADB", "MYSQL"})
    @ResourceLock(MySqlSourceTest.BINLOG)
    void aBranchThatAnEarlierHolderPreparesLateIsRolledBackAndALaterHoldersIsNot(Product product) throws Exception {
        databases(product, "create table t(id int primary key, v int)");
        start(FAIL + "&applyThreads=2&commitScope=GLOBAL");
        String prefix = target.rows("select checkpoint from bactrian_pipelines")
                .get(0)
                .replaceFirst(".*\"(bactrian_[0-9a-f]{16}_).*", "$1");
        Target warehouse = JdbcTarget.of("warehouse", target.dataSource(), null);
        prepare(warehouse, prefix + "999_1_0", 2);
        try (Session session = warehouse.open()) {
            try {
                restart(() -> {});
                expectPhase(Phase.STREAMING);
                prepare(warehouse, prefix + "1_7_0", 1);
                source.execute("insert into t values (1, 1)");

                expect("select * from t", "1|1");
                assertThat(session.twoPhase().inDoubt(prefix)).containsExactly(prefix + "999_1_0");
            } finally {
                session.twoPhase()
                        .inDoubt(prefix)
                        .forEach(left -> session.twoPhase().finish(left, false));
            }
        }
    }

    private static void prepare(Target warehouse, String branch, long id) {
        try (Session session = warehouse.open()) {
            Table table = session.describe("t").orElseThrow();
            session.twoPhase().begin(branch);
            session.write(new RowBatch(
                    table,
                    Operation.INSERT,
                    table.columns(),
                    List.of(),
                    List.of(),
                    RowBatch.Match.KEY,
                    false,
                    List.<Object[]>of(new Object[] {id, -1L})));
            session.twoPhase().prepare();
        }
    }

    @Test
    void threadsWriteNothingOfAFailedTransaction() {
        databases("create table t(id int primary key)");
        target.execute("insert into t values (2000)");
        start(FAIL + "&applyThreads=4");
        source.execute(
                "do $$ begin insert into t values (0); commit; insert into t select generate_series(1, 2000); end $$");
        expectStop("t", "{id=2000}");
        expect("select id from t order by id", "0", "2000");
    }
}
